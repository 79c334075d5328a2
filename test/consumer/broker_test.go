// Package broker_test is what another team's envtest suite looks like with the operator in it. Being in
// a module of its own, it can use nothing but the public API and the sandbox.
package broker_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	"github.com/kyma-project/kim/api"
	kimv1 "github.com/kyma-project/kim/api/v1"
)

// bin holds sandbox, manager, etcd and kube-apiserver.
const bin = "../../bin"

var kcp client.Client

func TestBroker(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(2 * time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "A broker's suite")
}

var _ = BeforeSuite(func() {
	scheme := runtime.NewScheme()
	Expect(kimv1.AddToScheme(scheme)).To(Succeed())
	env := &envtest.Environment{CRDs: api.CRDs(), BinaryAssetsDirectory: bin, UseExistingCluster: new(false), ControlPlaneStartTimeout: 2 * time.Minute}
	config, err := env.Start()
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(env.Stop)
	kcp, err = client.New(config, client.Options{Scheme: scheme})
	Expect(err).NotTo(HaveOccurred())

	dir := GinkgoT().TempDir()
	kubeconfig, ready := filepath.Join(dir, "kubeconfig"), filepath.Join(dir, "ready.json")
	Expect(os.WriteFile(kubeconfig, env.KubeConfig, 0o600)).To(Succeed())
	sandbox, err := gexec.Start(exec.Command(bin+"/sandbox", "--kcp-kubeconfig", kubeconfig, "--ready-file", ready), GinkgoWriter, GinkgoWriter)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { Eventually(sandbox.Terminate()).Should(gexec.Exit(0)) })
	Eventually(func() string {
		Expect(sandbox).NotTo(gexec.Exit())
		return ready
	}).Should(BeARegularFile())
})

var _ = It("sees a cluster take its time, fail, recover and go", func(ctx SpecContext) {
	rt := &kimv1.Runtime{}
	text, err := os.ReadFile("../../config/samples/runtime-aws.yaml")
	Expect(err).NotTo(HaveOccurred())
	Expect(yaml.UnmarshalStrict(text, rt)).To(Succeed())
	get := func() (*kimv1.Runtime, error) { return rt, kcp.Get(ctx, client.ObjectKeyFromObject(rt), rt) }
	annotate := func(annotations string) {
		Expect(kcp.Patch(ctx, rt, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"annotations":{`+annotations+`}}}`)))).To(Succeed())
	}

	By("staying Pending while the gardenlet is slow")
	rt.Annotations = map[string]string{"sandbox.kyma-project.io/delay": "1h"}
	Expect(kcp.Create(ctx, rt)).To(Succeed())
	Eventually(get).Should(HaveField("Status.ShootLastOperation", And(Not(BeNil()), HaveField("State", BeEquivalentTo("Processing")))))
	Consistently(get).Should(HaveField("Status.State", kimv1.StatePending))

	By("failing with the code that was asked for")
	annotate(`"sandbox.kyma-project.io/delay":null, "sandbox.kyma-project.io/fail":"ERR_INFRA_UNAUTHORIZED"`)
	Eventually(get).Should(HaveField("Status.State", kimv1.StateFailed))
	Expect(rt.Verdict().Message).To(ContainSubstring("ERR_INFRA_UNAUTHORIZED"))

	By("becoming Ready on a retry")
	annotate(`"sandbox.kyma-project.io/fail":null, "` + kimv1.AnnotationForce + `":"true"`)
	Eventually(get).Should(HaveField("Status.State", kimv1.StateReady))

	Expect(kcp.Delete(ctx, rt)).To(Succeed())
	Eventually(func() error { return kcp.Get(ctx, client.ObjectKeyFromObject(rt), rt) }).Should(MatchError(apierrors.IsNotFound, "NotFound"))
})
