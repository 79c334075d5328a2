package e2e_test

import (
	"encoding/csv"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

var _ = Describe("For the next shift, kimctl", func() {
	It("acts on what get lists, and shows who has made each exception until it ends", func() {
		startOperator()
		first, second, other := provision(sample("aws"), onSharedCluster), provision(sample("aws"), onSharedCluster), provision(sample("gcp"), onSharedCluster)
		both := first.Name + "\n" + second.Name + "\n"
		watching := startKimctl("", "status", "--watch")
		Eventually(watching).Should(gbytes.Say("3 Runtimes"))

		Expect(kimctl(0, "get", "--cloud-account=aws-account", "-o", "name")).To(Equal(both))
		Expect(kimctl(1, "suspend", "--cloud-account=aws-account")).To(ContainSubstring("not confirmed"))
		kimctl(0, "suspend", "--cloud-account=aws-account", "--yes", "--reason=INC-7 new keys", "--until=2s")
		kimctl(0, "protect", first.Name, other.Name, "--reason=audit")
		Expect(kimctl(0, "get", "--suspended", "-o", "name")).To(Equal(both))
		Expect(kimctl(0, "get", "--suspended=false", "--protected", "-o", "name")).To(Equal(other.Name + "\n"))
		Eventually(watching).Should(gbytes.Say(`(?s)2 overdue exceptions.*Suspended \(2\) +%s, %s +\S+ +\d+s +overdue by \d+s +INC-7 new keys\n`, first.Name, second.Name))
		Expect(kimctl(0, "describe", other.Name)).To(MatchRegexp(`Exception: +Protected by \S+ \d+s ago: audit`))
		Expect(current(first)().Suspended()).To(BeTrue(), "the time ends nothing")

		By("forgetting the note of an exception that was ended by hand")
		update(second, unannotate(kimv1.AnnotationSuspend))
		Eventually(current(second)).Should(HaveField("Annotations", Not(HaveKey(kimv1.AnnotationSuspensionNote))))
		Expect(kimctl(0, "resume", "--suspended", "--yes")).To(ContainSubstring("INC-7 new keys"))
		kimctl(0, "unprotect", "--protected")
		Expect(kimctl(0, "status")).NotTo(ContainSubstring("Exceptions"))

		By("upgrading exactly those that a filter picks")
		Expect(kimctl(0, "versions", "--provider=gcp")).To(And(ContainSubstring("gcp"), Not(ContainSubstring("aws"))))
		startRollout("later", "paused: true, change: {imageVersion: 1877.10.0}, stages: [{name: all}]")
		Expect(kimctl(0, "rollouts", "skip", "later", "--provider=gcp")).To(ContainSubstring("Skipping 1 Runtime: " + other.Name))
		Expect(current(first)().Annotations).NotTo(HaveKey(kimv1.AnnotationSkipRolloutPrefix + "later"))
		kubectlInKCP("delete", "runtimerollout", "later")
		kimctl(0, "rollout", "--provider=aws", "--yes", "--wave-size=2", atOnce, "--image-version=1877.10.0")
		Expect(kimctl(0, "get", "--version=1877.10", "-o", "name")).To(Equal(both))
	})

	It("has the note of a rollout's pause, and not that of an earlier one", func() {
		startOperator()
		provision(sample("aws"), onSharedCluster)
		startRollout("frozen", "paused: true, change: {kubernetesVersion: 1.35.2}, stages: [{name: all, approval: true}]")
		kimctl(0, "rollouts", "pause", "frozen", "--reason=year's end")
		Expect(kimctl(0, "status")).To(MatchRegexp(`Paused +frozen +[^<]+ year's end\n`))

		Expect(patchRollout("frozen", `{"paused":false}`)).To(Succeed())
		Eventually(kimctl).WithArguments(0, "status").Should(ContainSubstring("1 unapproved rollout"))
		Expect(patchRollout("frozen", `{"paused":true}`)).To(Succeed())
		Expect(kimctl(0, "status")).To(MatchRegexp(`Paused +frozen +<not recorded> +- +-\n`))
	})

	It("takes a bad change no further when a rollout by a filter is run again", func() {
		startOperator()
		broken, next := provision(sample("aws"), onSharedCluster), provision(sample("aws"), onSharedCluster)
		play(broken, landscape.Script{SharedCluster: true, Fail: gardener.ErrorInfraUnauthorized})
		command := []string{"rollout", "--state=Ready", "--yes", "--wave-size=1", atOnce, "--image-version=1877.10.0"}
		Expect(kimctl(2, command...)).To(ContainSubstring("1 failed"))
		Expect(kimctl(1, command...)).To(ContainSubstring("makes the same change, and is halted"))
		kubectlInKCP("-n", kimv1.Namespace, "delete", "runtimerollouts", "--all")
		kimctl(2, command...)
		Expect(shootOf(next).Spec.Provider.Workers[0].Machine.Image.Version).To(HaveValue(Equal("1877.8.0")))
		onSharedCluster(broken)
	})

	It("audits who can reach each cluster, and finds a binding that was made inside one", func() {
		startOperator()
		viewer := asViewer()
		rt := provision(sample("aws"), administrators("=ada@example.org"), logins("extra"))
		backDoor := &rbacv1.ClusterRoleBinding{
			ObjectMeta: metav1.ObjectMeta{Name: "gardener.cloud:harmless", Labels: map[string]string{"resources.gardener.cloud/managed-by": "gardener"}},
			RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "cluster-admin"},
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: "default", Name: "deployer"}},
		}
		Expect(clusterOf(rt).Create(ctx, backDoor)).To(Succeed())
		DeferCleanup(clusterOf(rt).Delete, ctx, backDoor)

		sheet, err := csv.NewReader(strings.NewReader(kimctl(0, "audit", "--live", "-o", "csv"))).ReadAll()
		Expect(sheet, err).To(HaveExactElements(HaveLen(11), HaveExactElements(
			rt.Name, rt.Spec.Shoot.Name, rt.Labels[kimv1.LabelGlobalAccountID], "subaccount-aws", "'=ada@example.org", MatchRegexp(`^main: .* \| kyma-oidc-0: https://extra`),
			"<none>", auditTenantOf(rt).TenantID, shootOf(rt).CreationTimestamp.UTC().Format("2006-01-02T15:04:05Z"), HaveSuffix("s"),
			"ServiceAccount default/deployer (gardener.cloud:harmless)")))
		Expect(inKCPAlone(3, "audit", "--live", viewer)).To(MatchRegexp(`(?s)=ada@example.org .*<unknown> +<unknown> +<unknown> +<unknown> .*forbidden.*the audit is not complete`))
	})
})
