package mizar_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/provision"
	"github.com/kyma-project/kim/internal/companions/mizar/tenant"
	"github.com/kyma-project/kim/test/landscape"
	"github.com/kyma-project/kim/test/mizar/lab"
)

// The lab creates red and blue with it, and runs their operators and aggregators from what it writes.
var _ = Describe("mizar create-tenant", func() {
	expectRefusal := func(cause string, args []string, more ...string) {
		GinkgoHelper()
		output, err := execute("mizar", slices.Concat(args, more)...)
		Expect(err).To(HaveOccurred(), output)
		Expect(output).To(ContainSubstring(cause))
	}

	It("can be repeated, which renews the credentials and leaves the tenant working", func() {
		vpc, dir := must(current(world.Mizar, vpcOf(red))()), GinkgoT().TempDir()
		Expect(execute("mizar", slices.Concat(red.CreateArgs, []string{"--out-dir", dir})...)).To(HavePrefix("The tenant red has the VPC 10.0.0.0/16."))
		Expect(current(world.Mizar, vpc)()).To(And(HaveField("UID", vpc.UID), HaveField("Generation", vpc.Generation)))
		for _, name := range []string{"tenant/tls/tls.key", "tenant/mizar.token"} {
			Expect(os.ReadFile(filepath.Join(dir, name))).NotTo(Equal(must(os.ReadFile(filepath.Join(red.Dir, name)))))
			Expect(must(os.Stat(filepath.Join(dir, name))).Mode()).To(BeEquivalentTo(0o600))
		}
		Eventually(addressesOf(red, createPod(red, nowhere, ""))).Should(HaveLen(1))
		pods := must(landscape.ReadObjects(os.DirFS(dir), "manifests/*.yaml"))
		Expect(pods).To(HaveLen(2))
		for _, pod := range pods {
			Expect(world.Mizar.Create(ctx, pod, client.DryRunAll, client.FieldValidation("Strict"))).To(Succeed())
		}
	})

	It("exempts the daemons' namespace only where the tenant partition has the Nodes", func() {
		expectRefusal("--stock-kubelets needs exactly one --resource-partition", red.CreateArgs, "--stock-kubelets")
		pod := lab.NewPod("daemon", nowhere, "")
		pod.Namespace, pod.Spec.HostNetwork = api.SystemNamespace, true
		Expect(red.Create(ctx, pod, client.DryRunAll)).To(MatchError(ContainSubstring("hostNetwork")))
	})

	It("keeps the earlier settings for the flags that a repeated run lacks", func() {
		dir, required := GinkgoT().TempDir(), slices.Clone(red.CreateArgs)
		port := required[slices.Index(required, "--webhook-port")+1]
		for _, optional := range []string{"--webhook-port", "--privileged-namespace"} {
			i := slices.Index(required, optional)
			required = slices.Delete(required, i, i+2)
		}
		repeat := func(flags ...string) string {
			GinkgoHelper()
			output, err := execute("mizar", slices.Concat(required, []string{"--out-dir", dir}, flags)...)
			Expect(err).NotTo(HaveOccurred(), output)
			return string(must(os.ReadFile(filepath.Join(dir, "manifests", "mizar-tenant.yaml"))))
		}
		DeferCleanup(func() {
			repeat("--image", provision.DefaultImage, "--validity", provision.DefaultValidity.String(), "--privileged-namespace", lab.PrivilegedNamespace)
		})

		chosen := repeat("--image", "other:1", "--validity", "1h")
		Expect(chosen).To(And(ContainSubstring("image: other:1"), ContainSubstring("127.0.0.1:"+port), ContainSubstring("--privileged-namespace="+lab.PrivilegedNamespace)))
		Expect(repeat()).To(Equal(chosen))
		Expect(must(cert.CertsFromFile(filepath.Join(dir, "tenant/tls/tls.crt")))[0].NotAfter).To(BeTemporally("~", time.Now().Add(time.Hour), time.Minute))
		webhooks := must(current(red, &admissionv1.MutatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "mizar"}})())
		Expect(*webhooks.Webhooks[0].ClientConfig.URL).To(ContainSubstring(":" + port + "/"))

		Expect(repeat("--privileged-namespace", "storage")).To(And(ContainSubstring("namespace=storage"), Not(ContainSubstring("namespace="+lab.PrivilegedNamespace))))
		Expect(repeat("--no-privileged-namespaces")).NotTo(ContainSubstring("--privileged-namespace"))
		Expect(repeat()).NotTo(ContainSubstring("--privileged-namespace"))
	})

	It("warns if an existing tenant's settings were not recorded", func() {
		Expect(world.Mizar.Delete(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: red.Name, Name: "mizar-tenant-settings"}})).To(Succeed())
		Expect(execute("mizar", red.CreateArgs...)).To(HavePrefix("Warning: the tenant's earlier settings were not recorded"))
		Expect(execute("mizar", red.CreateArgs...)).NotTo(ContainSubstring("Warning"))
	})

	It("refuses a kubeconfig that leads to an aggregator", func() {
		dir := filepath.Join(GinkgoT().TempDir(), "files")
		args := slices.Concat(red.CreateArgs, []string{"--out-dir", dir})
		expectRefusal("the tenant partition leads to an aggregator", args, "--kubeconfig", red.Kubeconfig)
		expectRefusal("the Mizar partition leads to an aggregator", args, "--mizar-kubeconfig", world.Mizar.Kubeconfig)
		expectRefusal("the resource partition rp9 leads to an aggregator", args, "--resource-partition=rp9="+blue.Kubeconfig)
		Expect(dir).NotTo(BeAnExistingFile())
	})

	It("names the cause of bad input", func() {
		expectRefusal("--name is required", []string{"create-tenant"})
		expectRefusal("--name cannot be mizar-system", red.CreateArgs, "--name", "mizar-system")
		expectRefusal("--vpc-range: 10.0.0.1/16 is not the start of an IPv4 range", red.CreateArgs, "--vpc-range", "10.0.0.1/16")
		expectRefusal("has the range 10.0.0.0/16, which cannot be changed to 10.1.0.0/16", red.CreateArgs, "--vpc-range", "10.1.0.0/16")
		expectRefusal("already belongs to the Vpc red/red", red.CreateArgs, "--name", "green")
		expectRefusal("the tenant partition and of the Mizar partition lead to the same cluster", red.CreateArgs, "--kubeconfig", must(world.WriteKubeconfig(world.Mizar.Config)))
		expectRefusal("holds the files of the tenant blue", red.CreateArgs, "--out-dir", blue.Dir)
		expectRefusal("--no-privileged-namespaces contradicts", red.CreateArgs, "--no-privileged-namespaces")
		withoutRP2 := slices.DeleteFunc(slices.Clone(red.CreateArgs), func(arg string) bool { return strings.HasPrefix(arg, "--resource-partition=rp2=") })
		expectRefusal("--resource-partition is missing for rp2", withoutRP2)

		create(world.Mizar, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: api.SystemNamespace, Name: "daemon-tls"}, Data: map[string][]byte{"ca.crt": world.Authority.PEM}})
		expectRefusal("the daemons do not trust this authority", red.CreateArgs, "--ca-dir", must(lab.NewAuthority(GinkgoT().TempDir())).Dir)
	})

	It("refuses a new partition a VPC that overlaps its Service range, and the VPC of another partition", func() {
		binding := tenant.NewBinding(client.ObjectKeyFromObject(vpcOf(blue)))
		Expect(blue.Delete(ctx, binding)).To(Succeed())
		DeferCleanup(func() { Expect(blue.Create(ctx, binding)).To(Succeed()) })
		expectRefusal("the Service range 10.96.0.0/16 overlaps the VPC's range 10.0.0.0/8", blue.CreateArgs, "--name", "green", "--vpc-range", "10.0.0.0/8")
		expectRefusal("the Vpc red/red exists, but the tenant partition", blue.CreateArgs, "--name", "red")
		Expect(gone(world.Mizar, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "green"}})()).To(BeTrue())
	})
})

var _ = It("mizar uninstall reports a refusal in plain text, as create-tenant does", func() {
	needPackets()
	node := world.Node("rp1-b")
	args := []string{"uninstall", "--pin-dir", node.PinDir, "--state-dir", node.StateDir, "--bin-dir", node.CNIBin, "--conf-dir", node.CNIConf, "--socket", node.Socket}
	var output string
	Expect(node.Do(func() (err error) {
		output, err = execute("mizar", args...)
		return err
	})).NotTo(Succeed())
	Expect(output).To(HavePrefix("Error: the daemon still runs"))
})
