package mizar_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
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

	It("names the cause of bad input", func() {
		expectRefusal("--name is required", []string{"create-tenant"})
		expectRefusal("--name cannot be mizar-system", red.CreateArgs, "--name", "mizar-system")
		expectRefusal("--vpc-range: 10.0.0.1/16 is not the start of an IPv4 range", red.CreateArgs, "--vpc-range", "10.0.0.1/16")
		expectRefusal("has the range 10.0.0.0/16, which cannot be changed to 10.1.0.0/16", red.CreateArgs, "--vpc-range", "10.1.0.0/16")
		expectRefusal("already belongs to the Vpc red/red", red.CreateArgs, "--name", "green")
		expectRefusal("the tenant partition and of the Mizar partition lead to the same cluster", red.CreateArgs, "--kubeconfig", world.Mizar.Kubeconfig)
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
