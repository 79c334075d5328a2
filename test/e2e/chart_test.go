package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/config"
	"github.com/kyma-project/kim/test/landscape"
)

const chart = "../../config/chart"

func helm(args ...string) {
	GinkgoHelper()
	command := exec.Command(filepath.Join(landscape.RepositoryBin(), "helm"), append([]string{"--kubeconfig", world.Path("kcp.kubeconfig"), "--namespace", kimv1.Namespace}, args...)...)
	command.Env = []string{"HOME=" + world.Path("helm")}
	output, err := command.CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), "%s", output)
}

// chartValues are the flags for the configuration in a folder.
func chartValues(dir string) []string {
	return []string{
		"--set-file=config=" + dir + "/config.yaml", "--set-file=auditTenants=" + dir + "/audit-tenants.yaml", "--set-file=maintenanceWindows=" + dir + "/maintenance-windows.yaml",
	}
}

// runDeployed starts the manager with the Deployment's arguments and the ConfigMap's files, as a kubelet would.
func runDeployed() *landscape.Operator {
	GinkgoHelper()
	dir := GinkgoT().TempDir()
	for name, text := range find[corev1.ConfigMap](world.KCP, kimv1.Namespace, "kim-config").Data {
		Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)).To(Succeed())
	}
	Expect(world.RenewToken(ctx, landscape.KCP)).To(Succeed())
	args := find[appsv1.Deployment](world.KCP, kimv1.Namespace, "kim").Spec.Template.Spec.Containers[0].Args
	return startManager(append(args, "--converter-config-filepath="+filepath.Join(dir, "converter_config.json"))...)
}

var _ = Describe("The Helm chart", Label("install"), func() {
	It("installs a manager that works with its rights, restarts it for a new configuration, and leaves the fleet alone throughout", func() {
		operator := startManager()
		rt := provision(sample("aws"), onSharedCluster)
		operator.Kill()
		live := shootOf(rt)
		DeferCleanup(func() {
			kubectlInKCP("delete", "lease", "--all")
			Expect(world.InstallKCP(ctx)).To(Succeed())
			Expect(world.RenewToken(ctx, landscape.KCP)).To(Succeed())
		})
		kubectlInKCP("delete", "--ignore-not-found", "-k", "../../config/default")

		By("installing it over the CRDs that are there")
		helm(append([]string{"install", "kim", chart, "--take-ownership", "--force-conflicts"}, chartValues(world.Path("config"))...)...)
		DeferCleanup(func() { helm("uninstall", "kim", "--ignore-not-found") })
		installed := find[appsv1.Deployment](world.KCP, kimv1.Namespace, "kim")
		var plain appsv1.Deployment
		text, err := config.Files.ReadFile("manager/manager.yaml")
		Expect(err).NotTo(HaveOccurred())
		Expect(yaml.Unmarshal(text, &plain)).To(Succeed())
		manager := plain.Spec.Template.Spec.Containers[0]
		Expect(installed.Spec.Template.Spec.Containers).To(ConsistOf(And(HaveField("Args", manager.Args), HaveField("Env", BeComparableTo(manager.Env)), HaveField("Resources", BeComparableTo(manager.Resources)))),
			"the defaults of values.yaml are those of manager.yaml")
		operator = runDeployed()
		deprovision(provision(sample("gcp"), onSharedCluster, production))
		Expect(kimctl(0, "diff", "--all")).To(HavePrefix("0 of 1 Shoot"))
		Expect(operator.Log()).NotTo(ContainSubstring("forbidden"))
		Expect(operator.Stop()).To(Succeed())

		By("upgrading it")
		helm("upgrade", "kim", chart, "--reuse-values")
		Expect(find[appsv1.Deployment](world.KCP, kimv1.Namespace, "kim").Generation).To(Equal(installed.Generation))
		changed := filepath.Dir(strings.TrimPrefix(configWith("1877.8.0", "1877.10.0"), "--converter-config-filepath="))
		helm(append([]string{"upgrade", "kim", chart}, chartValues(changed)...)...)
		Expect(find[appsv1.Deployment](world.KCP, kimv1.Namespace, "kim").Spec.Template.Annotations).NotTo(Equal(installed.Spec.Template.Annotations))
		operator = runDeployed()
		Eventually(current(rt)).Should(haveCondition(kimv1.ConditionShootInSync, false, kimv1.ReasonDiffers, "image.version"))
		Expect(operator.Stop()).To(Succeed())

		By("uninstalling it")
		helm("uninstall", "kim")
		Expect([]any{find[appsv1.Deployment](world.KCP, kimv1.Namespace, "kim"), find[rbacv1.Role](world.KCP, kimv1.Namespace, "kim")}).To(HaveEach(BeNil()))
		Consistently(current(rt)).Should(And(beReady(), HaveField("DeletionTimestamp", BeNil())))
		Expect(useKubeconfig(rt)).To(Succeed())
		Expect(shootOf(rt).ResourceVersion).To(Equal(live.ResourceVersion))
	})
})
