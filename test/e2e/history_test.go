package e2e_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/view"
	"github.com/kyma-project/kim/test/landscape"
)

// historyOf lists those of one kind as "old > new by author".
func historyOf(rt *kimv1.Runtime, kind kimv1.EventKind) func() []string {
	return func() (lines []string) {
		for _, e := range current(rt)().Status.Events {
			if e.Kind == kind {
				lines = append(lines, fmt.Sprintf("%s > %s%s by %s", e.Old, e.New, e.Changes, e.By))
			}
		}
		return lines
	}
}

func updateAs(manager string, rt *kimv1.Runtime, change edit) {
	GinkgoHelper()
	Expect(modify(client.WithFieldOwner(world.KCP, manager), rt, func() { change(rt) })).To(Succeed())
	Eventually(current(rt)).Should(beReady())
}

func patchShootAs(manager string, rt *kimv1.Runtime, patch string) {
	GinkgoHelper()
	live := &gardener.Shoot{ObjectMeta: inGarden(rt.Spec.Shoot.Name)}
	Expect(world.Garden.Patch(ctx, live, client.RawPatch(types.JSONPatchType, []byte(patch)), client.FieldOwner(manager))).To(Succeed())
	awaitShoot(rt)
}

var _ = Describe("The history", func() {
	const first, second = "https://first.example.org (client first)", "https://second.example.org (client second)"

	It("has the administrators and logins that came or went, and who has asked for that", func() {
		startOperator()
		rt := provision(sample("aws"), administrators("ada", "bob"), logins("first", "second"))
		updateAs("keb", rt, administrators("ada", "eve"))
		updateAs("gitops", rt, logins("second"))
		updateAs("editor", rt, func(rt *kimv1.Runtime) {
			(*rt.Spec.Shoot.Kubernetes.KubeAPIServer.AdditionalOidcConfig)[0].RequiredClaims = map[string]string{"team": "hush-hush"}
		})
		Expect(historyOf(rt, kimv1.EventAdministrators)()).To(HaveExactElements(HavePrefix(" > ada, bob by "), "bob > eve by keb"))
		Expect(historyOf(rt, kimv1.EventLogins)()).To(HaveExactElements(HavePrefix(" > "+first+", "+second), first+" >  by gitops", " > "+second+" by editor"))

		By("putting back what the customer has deleted")
		for _, binding := range bindingsOf(rt) {
			Expect(clusterOf(rt).Delete(ctx, &binding)).To(Succeed())
		}
		kimctl(0, "reconcile", "--as-is", rt.Name, "--reason=INC-9")
		Eventually(inKCPAlone).WithArguments(0, "history", rt.Name).Should(And(Not(ContainSubstring("hush-hush")),
			MatchRegexp(`Administrators +- +- +keb +Added eve. Removed bob\n`),
			MatchRegexp(`Administrators +- +- +- +Added ada, eve. The operator has undone`),
			MatchRegexp(`Reconcile +\S+ +Succeeded +\S+ +On request \(INC-9\)\n`)))
		Eventually(current(rt)).Should(HaveField("Annotations", Not(HaveKey(kimv1.AnnotationRequestNote))))
	})

	It("names each editor of an update that has waited, and what was done to the main login in the garden", func() {
		Expect(world.PublishOperator(ctx)).To(Succeed())
		startOperator()
		rt := provision(sample("aws"), administrators("ada"))
		awaitHealth(rt)
		kimctl(0, "suspend", rt.Name, "--reason=first")
		Eventually(historyOf(rt, kimv1.EventSuspension)).Should(HaveLen(1))
		kimctl(0, "suspend", rt.Name, "--until=3h")
		Eventually(inKCPAlone).WithArguments(0, "history", rt.Name).Should(MatchRegexp(`Suspended until .* \(first\)`))
		for manager, change := range map[string]edit{"mallory": administrators("ada", "eve"), "keb": maximum(11)} {
			Expect(modify(client.WithFieldOwner(world.KCP, manager), rt, func() { change(rt) })).To(Succeed())
			Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonSuspended))
		}
		kimctl(0, "resume", rt.Name)
		Expect(historyOf(rt, kimv1.EventAdministrators)()).To(HaveExactElements(HavePrefix(" > ada"), And(HavePrefix(" > eve"), ContainSubstring("mallory"))))
		Expect(current(rt)().Status).To(And(HaveField("Editors", BeEmpty()), HaveField("History", ContainElement(HaveField("By", And(ContainSubstring("mallory"), ContainSubstring("keb")))))))

		awaitHealth(rt)
		kimctl(0, "check", rt.Name)
		login := &corev1.ConfigMap{ObjectMeta: inGarden(shoot.LoginPrefix + rt.Spec.Shoot.Name)}
		Expect(modify(client.WithFieldOwner(world.Garden, "kubectl-edit"), login, func() {
			login.Data[shoot.LoginKey] = regexp.MustCompile(`https://\S+`).ReplaceAllString(login.Data[shoot.LoginKey], "https://evil.example.org")
		})).To(Succeed())
		Eventually(inKCPAlone).WithArguments(0, "history", rt.Name, "--kind=Logins").Should(MatchRegexp(`Logins .* kubectl-edit .* -> "https://evil.example.org`))
		Expect(kimctl(2, "check", rt.Name)).To(MatchRegexp(`✗ Main login`))
		Expect(kimctl(0, "audit", rt.Name, "-o=wide")).To(MatchRegexp(`main: https://evil.example.org.*not what was asked for`))

		patchShootAs("erin", rt, `[{"op":"add","path":"/spec/kubernetes/kubeAPIServer/enableAnonymousAuthentication","value":true}]`)
		Eventually(inKCPAlone).WithArguments(0, "history", rt.Name).Should(MatchRegexp(`ShootEdit .* erin .*spec.kubernetes.kubeAPIServer.enableAnonymousAuthentication\n`))
	})

	It("has a new administrator also if the manager was killed right after it bound them", func() {
		operator := startOperator()
		rt := provision(sample("aws"), administrators("ada", "bob"))
		inject(landscape.Fault{LoseReply: true, After: operator.Kill}, isWrite, of("clusterrolebindings"), func(r landscape.Request) bool { return r.Method == http.MethodPost })
		update(rt, administrators("ada", "eve"))
		Eventually(operator.Exited()).Should(BeClosed())
		world.Traffic.Inject(nil)
		startOperator()
		Eventually(historyOf(rt, kimv1.EventAdministrators)).Should(HaveExactElements(HavePrefix(" > ada, bob"), HavePrefix("1 not named here > eve")))
	})

	It("has other people's edits of the Shoot, also the last one that no operator has seen", func() {
		operator := startOperator()
		rt := provision(sample("aws"), onSharedCluster)
		updateAs("keb", rt, maximum(11))
		patchShootAs("dashboard", rt, `[{"op":"replace","path":"/spec/provider/workers/0/maximum","value":12},{"op":"add","path":"/metadata/annotations/note","value":"hush-hush"}]`)
		patchShootAs("gardener-controller-manager", rt, `[{"op":"replace","path":"/spec/provider/workers/0/maximum","value":13}]`)
		kimctl(0, "reconcile", rt.Name, "--yes")
		Expect(inKCPAlone(0, "history", rt.Name, "--kind=shootedit,spec")).To(And(
			MatchRegexp(`^TIME.*\n.*\n.*\n\n`), MatchRegexp(`Spec +\S+ +Succeeded +(.* or )?keb `),
			MatchRegexp(`ShootEdit +- +- +dashboard +spec.provider.workers\[cpu-worker-0].maximum 11 -> 12, metadata.annotations.note\n`)))

		operator.Kill()
		// Field managers have their times in whole seconds.
		Eventually(time.Now).Should(BeTemporally(">", current(rt)().Status.ShootLastOperation.LastUpdateTime.Add(time.Second)))
		patchShootAs("kubectl-edit", rt, `[{"op":"replace","path":"/spec/provider/workers/0/maximum","value":14}]`)
		startOperator()
		Eventually(historyOf(rt, kimv1.EventShootEdit)).Should(HaveExactElements(HaveSuffix("by dashboard"), " >  by kubectl-edit"))
	})

	It("has suspensions, holds and turns of health, outlasts a rescue, and is part of the fleet's timeline", func() {
		startOperator()
		viewer := asViewer()
		rt, other := provision(sample("aws"), onSharedCluster), provision(sample("gcp"), onSharedCluster)
		Eventually(current(other)).Should(haveHealth(kimv1.HealthHealthy))
		sicken(other)
		kimctl(0, "suspend", rt.Name, "--reason=INC-7")
		Eventually(historyOf(rt, kimv1.EventSuspension)).Should(HaveLen(1))
		kimctl(0, "resume", rt.Name, "--reason=solved")
		kubectlInKCP("annotate", "runtime", rt.Name, kimv1.AnnotationProtection+"=true")
		Eventually(historyOf(rt, kimv1.EventProtection)).Should(ConsistOf(HaveSuffix("by kubectl-annotate")))
		Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
		Eventually(current(rt)).Should(be(kimv1.StateTerminating, kimv1.ReasonDeletionProtected))
		kimctl(0, "rescue", rt.Name, "--yes", "--reason=a slip", "--dir="+GinkgoT().TempDir())
		Eventually(historyOf(rt, kimv1.EventHold)).Should(HaveExactElements(" > DeletionProtected by ", "DeletionProtected >  by "))

		Expect(inKCPAlone(0, "history", "--since=1h", viewer)).To(And(
			MatchRegexp(`(?s)Deletion +- +- +- +Deleted\n.*Deletion +- +- +\w+ +Rescued \(a slip\)\n`),
			MatchRegexp(`%s +Health +- +- +- +Healthy -> Unhealthy: EveryNodeReady is False`, other.Name),
			MatchRegexp(`(?s)%[1]s +Suspension +- +- +\S+ +Suspended \(INC-7\)\n.*%[1]s +Suspension +- +- +\S+ +Resumed \(solved\)\n`, rt.Name)))
		var timeline view.Timeline
		Expect(json.Unmarshal([]byte(inKCPAlone(0, "history", "--provider=gcp", "--kind=health,suspension", "-o=json")), &timeline)).To(Succeed())
		Expect(timeline.Operations).To(BeEmpty())
		Expect(timeline.Events).To(ConsistOf(And(HaveField("Runtime", other.Name), HaveField("New", "Unhealthy"))))
		Expect(inKCPAlone(0, "history", "--by=nobody")).To(HavePrefix("Nothing is on record since "))
		kimctl(0, "unprotect", rt.Name)
	})
})
