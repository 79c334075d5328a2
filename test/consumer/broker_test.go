// Package broker_test is another team's envtest suite with the operator in it. It runs the sandbox as a
// program from the PATH and imports nothing of the operator, so the team's go.mod stays as it is.
package broker_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"
)

var (
	kcp        client.Client
	kubeconfig string
)

func TestBroker(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(3 * time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "A broker's suite")
}

var _ = BeforeSuite(func() {
	env := &envtest.Environment{UseExistingCluster: new(false), ControlPlaneStartTimeout: 2 * time.Minute}
	config, err := env.Start()
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(env.Stop)
	kcp, err = client.New(config, client.Options{})
	Expect(err).NotTo(HaveOccurred())
	kubeconfig = filepath.Join(GinkgoT().TempDir(), "kubeconfig")
	Expect(os.WriteFile(kubeconfig, env.KubeConfig, 0o600)).To(Succeed())
})

// startSandbox attaches one to the suite's API server until the spec ends.
func startSandbox(flags ...string) *gexec.Session {
	GinkgoHelper()
	sandbox, err := gexec.Start(exec.Command("sandbox", append([]string{"--kcp-kubeconfig", kubeconfig}, flags...)...), GinkgoWriter, GinkgoWriter)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { Eventually(sandbox.Terminate()).Should(gexec.Exit()) })
	return sandbox
}

var _ = It("sees a cluster take its time, fail, recover and go", func(ctx SpecContext) {
	ready := filepath.Join(GinkgoT().TempDir(), "ready.json")
	sandbox := startSandbox("--ready-file", ready, "--garden-objects", "testdata/garden")
	Eventually(func() string {
		Expect(sandbox).NotTo(gexec.Exit())
		return ready
	}).Should(BeARegularFile())

	// A team with Go types of its own for Runtimes uses those.
	rt := &unstructured.Unstructured{}
	text, err := os.ReadFile("testdata/runtime.yaml")
	Expect(err).NotTo(HaveOccurred())
	Expect(yaml.Unmarshal(text, rt)).To(Succeed())
	status := func() (any, error) {
		err := kcp.Get(ctx, client.ObjectKeyFromObject(rt), rt)
		return rt.Object["status"], err
	}
	annotate := func(annotations string) {
		Expect(kcp.Patch(ctx, rt, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"annotations":{`+annotations+`}}}`)))).To(Succeed())
	}

	By("staying Pending while the gardenlet is slow")
	rt.SetAnnotations(map[string]string{"sandbox.kyma-project.io/delay": "1h"})
	Expect(kcp.Create(ctx, rt)).To(Succeed())
	Eventually(status).Should(HaveKeyWithValue("shootLastOperation", HaveKeyWithValue("state", "Processing")))
	Consistently(status).Should(HaveKeyWithValue("state", "Pending"))

	By("failing with the code that was asked for")
	annotate(`"sandbox.kyma-project.io/delay":null, "sandbox.kyma-project.io/fail":"ERR_INFRA_UNAUTHORIZED"`)
	Eventually(status).Should(HaveKeyWithValue("state", "Failed"))
	Expect(status()).To(HaveKeyWithValue("conditions", ContainElement(HaveKeyWithValue("message", ContainSubstring("ERR_INFRA_UNAUTHORIZED")))))

	By("becoming Ready on a retry")
	annotate(`"sandbox.kyma-project.io/fail":null, "operator.kyma-project.io/force-patch-reconciliation":"true"`)
	Eventually(status).Should(HaveKeyWithValue("state", "Ready"))

	Expect(kcp.Delete(ctx, rt)).To(Succeed())
	Eventually(func() error { return kcp.Get(ctx, client.ObjectKeyFromObject(rt), rt) }).Should(MatchError(apierrors.IsNotFound, "NotFound"))
	Eventually(sandbox.Terminate()).Should(gexec.Exit(0))
})

var _ = It("is told which of its objects the garden refuses", func() {
	dir := GinkgoT().TempDir()
	for name, text := range map[string]string{
		"field.yaml": "{apiVersion: core.gardener.cloud/v1beta1, kind: CloudProfile, metadata: {name: aws}, spec: {machines: []}}",
		"kind.yaml":  "{apiVersion: core.gardener.cloud/v1beta1, kind: Sead, metadata: {name: north}}",
	} {
		Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)).To(Succeed())
	}
	sandbox := startSandbox("--garden-objects", dir)
	Eventually(sandbox).Should(gexec.Exit(1))
	Expect(sandbox.Err).To(gbytes.Say(`field.yaml: the garden refuses the CloudProfile aws: .*spec.machines`))
	Expect(sandbox.Err).To(gbytes.Say(`kind.yaml: the garden refuses the Sead north: .*no matches for kind`))
})
