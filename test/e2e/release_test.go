package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/config"
	"github.com/kyma-project/kim/test/landscape"
)

// kubectlInKCP returns the output and the warnings of a command that has to succeed.
func kubectlInKCP(args ...string) string {
	GinkgoHelper()
	own := []string{"--kubeconfig", world.Path("kcp.kubeconfig"), "--cache-dir", world.Path("kubectl-cache"), "-n", kimv1.Namespace}
	output, err := exec.Command(filepath.Join(landscape.RepositoryBin(), "kubectl"), append(own, args...)...).CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), "%s", output)
	return string(output)
}

var _ = Describe("Without kimctl", func() {
	It("kubectl shows, selects, awaits and explains Runtimes, and Events mark each transition once", func() {
		startManager()
		good, stuck := create(sample("gcp"), onSharedCluster), create(sample("no-seed"))
		kubectlInKCP("wait", "--for=condition=Ready", "--timeout=45s", "runtime/"+good.Name)
		kubectlInKCP("wait", "--for=condition=Stalled", "--timeout=45s", "runtime/"+stuck.Name)

		Expect(kubectlInKCP("get", "runtimes")).To(MatchRegexp(`^NAME +STATE +PROVIDER +REGION +SHOOT +REASON +AGE\n%s +Ready +gcp +europe-west3 +%[1]s +Ready .*\n%s +Failed +aws .* SeedNotFound`, good.Name, stuck.Name))
		Expect(kubectlInKCP("get", "runtime", good.Name, "-o", "wide")).To(MatchRegexp(`PROGRESS +IN-SYNC +MESSAGE\n.* 100 +True +The cluster is ready`))
		for _, selector := range []string{"status.state=Ready", "spec.shoot.provider.type=gcp", "spec.shoot.name=" + good.Name} {
			Expect(kubectlInKCP("get", "runtimes", "--field-selector", selector, "-o", "jsonpath={.items[*].metadata.name}")).To(Equal(good.Name))
		}
		Expect(kubectlInKCP("explain", "runtime.spec.shoot.enforceSeedLocation")).To(ContainSubstring("keeps the control plane"))

		By("making passes that change no verdict")
		update(stuck, annotate(kimv1.AnnotationForce, "true"))
		expectQuiet()
		events := func(rt *kimv1.Runtime) []string {
			return strings.Fields(kubectlInKCP("get", "events", "--field-selector", "involvedObject.name="+rt.Name, "-o", "jsonpath={range .items[*]}{.type}/{.reason}{.series.count} {end}"))
		}
		Eventually(events).WithArguments(stuck).Should(ConsistOf("Warning/SeedNotFound"))
		Eventually(events).WithArguments(good).Should(ConsistOf("Normal/Ready"))
	})
})

var _ = Describe("The release's install.yaml", func() {
	It("is accepted by KCP, holds nothing whose deletion takes Runtimes along, and meets restricted pod security", func() {
		manifests := kubectlInKCP("kustomize", "../../config/default")
		path := filepath.Join(GinkgoT().TempDir(), "install.yaml")
		Expect(os.WriteFile(path, []byte(manifests), 0o600)).To(Succeed())
		Expect(kubectlInKCP("apply", "--server-side", "--force-conflicts", "--dry-run=server", "--warnings-as-errors", "-f", path)).To(And(
			ContainSubstring("deployment.apps/kim"), ContainSubstring("poddisruptionbudget.policy/kim"), ContainSubstring("networkpolicy.networking.k8s.io/kim")))
		objects, err := landscape.ReadObjects(fstest.MapFS{"install.yaml": {Data: []byte(manifests)}}, "install.yaml")
		Expect(err).NotTo(HaveOccurred())
		Expect(objects).NotTo(ContainElement(HaveField("GetKind()", BeElementOf("Namespace", "CustomResourceDefinition"))))

		Expect(world.PublishOperator(ctx)).To(Succeed())
		restricted := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "restricted-", Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"}}}
		Expect(world.KCP.Create(ctx, restricted)).To(Succeed())
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: restricted.Name, Name: "kim"}, Spec: find[appsv1.Deployment](world.KCP, kimv1.Namespace, "kim").Spec.Template.Spec}
		Expect(world.KCP.Create(ctx, pod.DeepCopy(), client.DryRunAll)).To(Succeed())
		pod.Spec.SecurityContext = nil
		Expect(world.KCP.Create(ctx, pod, client.DryRunAll)).To(MatchError(ContainSubstring("violates PodSecurity")))
	})

	It("has roles that let a viewer look, and an editor act, with no access to kubeconfigs", func() {
		Expect(world.PublishOperator(ctx)).To(Succeed())
		Expect(world.KCP.ApplyFiles(ctx, config.Files, "default/roles.yaml")).To(Succeed())
		for _, role := range []string{"kim-viewer", "kim-editor"} {
			binding := &rbacv1.RoleBinding{
				ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: role},
				RoleRef:    rbacv1.RoleRef{Kind: "Role", Name: role}, Subjects: []rbacv1.Subject{{Kind: "User", Name: role}},
			}
			Expect(client.IgnoreAlreadyExists(world.KCP.Create(ctx, binding))).To(Succeed())
		}
		startManager()
		rt := provision(sample("aws"), onSharedCluster)

		Expect(kimctl(0, "--as=kim-viewer", "status")).To(And(HavePrefix("1 Runtime,"), ContainSubstring("Kubeconfigs were not checked")))
		Expect(kimctl(0, "--as=kim-viewer", "describe", rt.Name)).To(ContainSubstring("aws-frankfurt"))
		kimctl(0, "--as=kim-viewer", "diff", "--all")
		Expect(kimctl(1, "--as=kim-viewer", "suspend", rt.Name)).To(ContainSubstring("forbidden"))
		Expect(kimctl(1, "--as=kim-editor", "kubeconfig", rt.Name)).To(ContainSubstring("forbidden"))
		Expect(kimctl(0, "--as=kim-editor", "rotate", rt.Name)).To(ContainSubstring("its date is not known"))
		kimctl(0, "--as=kim-editor", "reconcile", rt.Name)
	})
})

var _ = Describe("The sandbox", func() {
	It("attaches to no API server but one on loopback", func() {
		path := filepath.Join(GinkgoT().TempDir(), "kubeconfig")
		Expect(os.WriteFile(path, []byte(`{"current-context": "c", "contexts": [{"name": "c", "context": {"cluster": "c"}}],
			"clusters": [{"name": "c", "cluster": {"server": "https://kcp.invalid"}}]}`), 0o600)).To(Succeed())
		// Without programs to start, the sandbox stops before its first request whatever it thinks of the server.
		command := exec.Command(filepath.Join(landscape.RepositoryBin(), "sandbox"), "--kcp-kubeconfig", path, "--bin", GinkgoT().TempDir())
		output, err := command.CombinedOutput()
		Expect(err).To(HaveOccurred())
		Expect(string(output)).To(ContainSubstring("https://kcp.invalid is not on loopback"))
	})
})
