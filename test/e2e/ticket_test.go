package e2e_test

import (
	"encoding/json"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// asViewer is the flag for a person with the role kim-viewer alone.
func asViewer() string {
	GinkgoHelper()
	kubectlInKCP("apply", "-f", "../../config/default/roles.yaml")
	kubectlInKCP("-n", kimv1.Namespace, "create", "rolebinding", "viewer", "--role=kim-viewer", "--user=viewer")
	DeferCleanup(func() { kubectlInKCP("-n", kimv1.Namespace, "delete", "rolebinding", "viewer") })
	return "--as=viewer"
}

var _ = Describe("For a ticket, kimctl", func() {
	const ada = "ada@example.org"

	It("finds the Runtime by any name, says who is locked out and why, and names a repair that works", func() {
		install(world.KCP, "samples/features/acl.yaml")
		startOperator(aclFlag)
		viewer, login := asViewer(), oidc("main")
		login.UsernamePrefix = new("-")
		rt := provision(sample("aws"), administrators(ada), mainLogin(login), logins("extra"), allowOnly("192.0.2.0/28"))
		awaitHealth(rt)
		live := shootOf(rt)
		server := live.Status.AdvertisedAddresses[0].URL
		for _, name := range []string{live.Status.TechnicalID, "https://shop." + *live.Spec.DNS.Domain + "/cart", server} {
			Expect(inKCPAlone(0, "get", name, "-o", "name")).To(Equal(rt.Name + "\n"))
		}
		Expect(kimctl(0, "describe", server)).To(MatchRegexp(`(?s)API server +garden, now +` + server + `\nAdministrators +spec, \d+s ago +ada@example.org\n` +
			`Logins .*main: https://main.example.org, client main, names from sub after "-"\n +kyma-oidc-0: https://extra.*ACL +garden, now +192.0.2.0/28\n` +
			`.*Pools .*m6i.large.*Cloud account .*aws-account\nWindow .* UTC\nRollouts .*none`))

		By("changing nothing while it looks")
		expectQuiet()
		bindings := bindingsOf(rt)
		Expect(kimctl(0, "check", rt.Name, "--from=192.0.2.15")).To(ContainSubstring("The ACL admits 192.0.2.15, in 192.0.2.0/28"))
		Expect(kimctl(2, "check", rt.Name, "--from=192.0.2.16")).To(MatchRegexp(`✗ Address +192.0.2.16 is in none`))
		Expect(kimctl(2, "check", rt.Name, "--user", ada)).To(MatchRegexp(`(?s)✗ User +A prefix makes the name differ.*"-ada@example.org".*"kyma-oidc-0/ada@example.org"`))
		Expect(kimctl(3, "check", rt.Name, "--user", ada, viewer)).To(MatchRegexp(`(?s)✓ Connection.*\? TLS.*\? Kubeconfig +Not checked: .*forbidden.*\? User`))
		Expect(bindingsOf(rt)).To(Equal(bindings))

		By("finding what was removed inside the cluster, which no record shows")
		Expect(clusterOf(rt).Delete(ctx, &bindings[0])).To(Succeed())
		Expect(clusterOf(rt).Delete(ctx, &providersOf(rt)[0])).To(Succeed())
		var report struct {
			Checks []struct{ Name, Result, Repair string }
		}
		Expect(json.Unmarshal([]byte(kimctl(2, "check", rt.Name, "-o", "json")), &report)).To(Succeed())
		for _, name := range []string{"Administrators", "Additional logins"} {
			Expect(report.Checks).To(ContainElement(And(HaveField("Name", name), HaveField("Result", "Wrong"), HaveField("Repair", ContainSubstring("kimctl reconcile --as-is "+rt.Name)))))
		}
		kimctl(0, "reconcile", "--as-is", rt.Name)
		Eventually(loginsOf).WithArguments(rt).Should(HaveLen(1))
		kimctl(0, "check", rt.Name)
	})

	It("has Gardener reconcile a Shoot and applies no difference, and says why an update does not begin", func() {
		startOperator()
		rt := provision(sample("aws"), onSharedCluster)
		editShoot(rt, func(live *gardener.Shoot) { live.Spec.Provider.Workers[0].Minimum++ })
		awaitHealth(rt)
		before := shootOf(rt)
		kimctl(0, "reconcile", "--as-is", rt.Name)
		Expect(shootOf(rt)).To(And(HaveField("Spec", before.Spec), HaveField("Status.ObservedGeneration", before.Generation+1)))
		Expect(current(rt)().Status.History).To(ContainElement(And(HaveField("Cause", kimv1.CauseReconcile), HaveField("Result", kimv1.ResultSucceeded))))

		awaitHealth(rt)
		editShoot(rt, func(live *gardener.Shoot) {
			metav1.SetMetaDataAnnotation(&live.ObjectMeta, constants.ShootIgnore, "true")
		})
		editShootStatus(rt, func(status *gardener.ShootStatus) {
			status.Constraints = []gardener.Condition{{Type: gardener.ShootCACertificateValiditiesAcceptable, Status: gardener.ConditionFalse, Reason: "Expiring", Message: "ca expires soon"}}
		})
		update(rt, maximum(11))
		Eventually(current(rt)).Should(And(be(kimv1.StatePending, kimv1.ReasonShootUpdating), HaveField("Status.Shoot.Constraints", HaveLen(1))))
		Expect(inKCPAlone(0, "describe", rt.Name)).To(And(MatchRegexp(`(?s)Found: +Ignored: .*Found: .*ca expires soon`), Not(ContainSubstring("Nothing to do"))))
		Expect(inKCPAlone(0, "status")).To(MatchRegexp(`(?s)1 ignored Shoot .*kimctl get --status-reason Ignored\n.*1 expiring cluster CA`))
		Expect(inKCPAlone(0, "get", "--status-reason", "Ignored", "-o", "name")).To(Equal(rt.Name + "\n"))
		editShoot(rt, func(live *gardener.Shoot) { delete(live.Annotations, constants.ShootIgnore) })
		Eventually(current(rt)).Should(And(beReady(), HaveField("Status.Shoot.Ignored", false)))
	})
})
