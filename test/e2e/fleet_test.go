package e2e_test

import (
	"encoding/csv"
	"encoding/json"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

func haveHealth(health kimv1.Health) OmegaMatcher {
	return HaveField("Status.Shoot", And(Not(BeNil()), HaveField("Health", health)))
}

func sicken(rt *kimv1.Runtime) {
	GinkgoHelper()
	play(rt, landscape.Script{SharedCluster: true, Unhealthy: gardener.ShootEveryNodeReady})
	Eventually(current(rt)).Should(haveHealth(kimv1.HealthUnhealthy))
}

// inKCPAlone runs kimctl without the garden's kubeconfig.
func inKCPAlone(code int, args ...string) string {
	GinkgoHelper()
	return kimctl(code, append(args, "--gardener-kubeconfig=")...)
}

var _ = Describe("From KCP alone, an SRE sees", func() {
	var operator instance

	BeforeEach(func() {
		Expect(world.PublishOperator(ctx)).To(Succeed())
		operator = startOperator()
	})

	It("which clusters are sick, at no cost to the garden and with one write for a flapping one", func() {
		sick, well := provision(sample("aws"), onSharedCluster), provision(sample("gcp"), onSharedCluster)
		watching := startKimctl("", "get", "--health=sick", "--watch")
		Eventually(watching).Should(gbytes.Say("NAME"))
		awaitQuiet()
		world.Traffic.Reset()
		forgetHistory()

		By("sending heartbeats")
		for i := range 3 {
			editShootStatus(sick, func(status *gardener.ShootStatus) {
				status.Conditions[0].LastUpdateTime = metav1.NewTime(time.Now().Add(time.Duration(i) * time.Minute))
			})
		}
		expectQuiet()
		Expect(requests(isWrite)).To(BeEmpty())

		By("flapping")
		sicken(sick)
		for _, condition := range []gardener.ConditionType{"", gardener.ShootAPIServerAvailable, gardener.ShootEveryNodeReady} {
			version := shootOf(sick).ResourceVersion
			play(sick, landscape.Script{SharedCluster: true, Unhealthy: condition})
			Eventually(shootOf).WithArguments(sick).ShouldNot(HaveField("ResourceVersion", version))
		}
		expectQuiet()
		Expect(requests(isWrite)).To(HaveExactElements("kcp PATCH runtimes/status"))
		Expect(requests(notWatch, to(landscape.Garden))).To(BeEmpty())
		Expect(current(sick)()).To(And(beReady(), haveCondition(kimv1.ConditionShootHealthy, false, kimv1.ReasonUnhealthy, "EveryNodeReady is False")))

		Eventually(watching).Should(gbytes.Say(sick.Name + " +Ready +Unhealthy"))
		Expect(inKCPAlone(0, "get", "--health", "sick", "-o", "name")).To(Equal(sick.Name + "\n"))
		Expect(inKCPAlone(0, "status")).To(MatchRegexp(`^2 Runtimes.*\n\nNeeds a person now\n.*\n1 sick cluster +` + sick.Name))
		Expect(inKCPAlone(0, "describe", sick.Name)).To(MatchRegexp(`(?s)✓ Seed +aws-frankfurt.*✗ Health +Unhealthy.*EveryNodeReady is False`))
		Expect(inKCPAlone(0, "seeds", "aws-frankfurt")).To(And(
			MatchRegexp(`(?s)✓ GardenletReady.*Room:.*1 Runtime of 1 global account, 1 sick.*`+sick.Name), Not(ContainSubstring(well.Name))))
		Expect(inKCPAlone(1, "seeds", "aws-nowhere")).To(ContainSubstring(`no Seed has the name "aws-nowhere"`))

		By("recovering, which shows when the 30 seconds are over")
		onSharedCluster(sick)
		awaitHealth(sick)
		advanceClock(shoot.HealthInterval)
		Eventually(watching).Should(gbytes.Say(sick.Name + " +Ready +Healthy"))
		Expect(string(watching.Out.Contents())).NotTo(ContainSubstring(well.Name))
		Eventually(watching.Interrupt()).Should(gexec.Exit(130))
	})

	It("what runs where, and what Gardener will upgrade by force", func() {
		old := provision(sample("aws"), onSharedCluster, version("1.33.5"), func(rt *kimv1.Runtime) { rt.Labels[kimv1.LabelSubaccountID] = "1e23456" })
		other := provision(sample("gcp"), onSharedCluster)
		Expect(inKCPAlone(0, "get", "--sort-by=version")).To(MatchRegexp(
			`^NAME .*\n%s +Ready +Healthy +aws +eu-central-1 +aws-frankfurt +1.33.5 .*\n%s +Ready +Healthy +gcp `, old.Name, other.Name))
		for _, filter := range []string{"--version=1.33", "--provider=AWS,azure", "--region=eu-central-1", "--plan=aws", "--account=1e23456", "--seed=aws-frankfurt"} {
			Expect(inKCPAlone(0, "get", "--state=ready", filter, "-o=name")).To(Equal(old.Name+"\n"), filter)
		}
		Expect(inKCPAlone(1, "get", "--health=ill")).To(ContainSubstring(`"ill" is not one of Unhealthy`))
		Expect(csv.NewReader(strings.NewReader(inKCPAlone(0, "get", old.Name, "-o", "csv"))).ReadAll()).To(HaveExactElements(
			ContainElement("subaccount"), ContainElements("'1e23456", "1.33.5", "gardenlinux:1877.8.0")))
		var listed []struct{ KubernetesVersion string }
		Expect(json.Unmarshal([]byte(inKCPAlone(0, "get", other.Name, "-o", "json")), &listed)).To(Succeed())
		Expect(listed).To(ConsistOf(HaveField("KubernetesVersion", "1.34.3")))

		By("letting a minor version expire, and running the command that gets ahead of it")
		expiry := time.Now().Add(20*24*time.Hour + time.Hour)
		expireKubernetesAt("1.33", expiry)
		command := "rollout --all --cloud-profile aws --from-version 1.33.5 --kubernetes-version 1.34.5"
		Eventually(inKCPAlone).WithArguments(0, "versions").Should(MatchRegexp(
			`(?s)Kubernetes +1.33.5 +aws +1 +supported +%s, in 20d.*kimctl %s\n`, expiry.UTC().Format(time.DateOnly), command))
		Expect(inKCPAlone(0, "status")).To(MatchRegexp(`1 expiring version +Kubernetes 1.33.5 in aws`))
		Expect(operator.Metrics(ctx)).To(ContainSubstring(`version_expiry_timestamp_seconds{cloudProfile="aws",component="Kubernetes",version="1.33.5"}`))
		play(old, landscape.Script{SharedCluster: true, Hold: true})
		kimctl(0, append(strings.Fields(command), "--yes", "--wait=false", atOnce)...)
		Eventually(current(old)).Should(And(be(kimv1.StatePending, kimv1.ReasonShootUpdating), HaveField("Status.Shoot.KubernetesVersion", "1.33.5")))
		onSharedCluster(old)
		Eventually(inKCPAlone).WithArguments(0, "versions").ShouldNot(ContainSubstring("1.33.5"))

		Expect(inKCPAlone(0, "version")).To(MatchRegexp(`^Client: +\S+\nOperator: \S+\n$`))
		Expect(operator.Metrics(ctx)).To(MatchRegexp(`build_info\{goversion="go.*",version=".+"} 1`))
	})

	It("what has happened to a cluster, also if the manager was killed right after the write", func() {
		rt := provision(sample("aws"), onSharedCluster)
		inject(landscape.Fault{LoseReply: true, After: operator.Kill}, isWrite, of("shoots"))
		update(rt, maximum(11), mainLogin(oidc("next")))
		Eventually(operator.Exited()).Should(BeClosed())
		world.Traffic.Inject(nil)
		startOperator()
		Eventually(current(rt)).Should(beReady())

		editShoot(rt, func(live *gardener.Shoot) { live.Spec.Provider.Workers[0].Minimum++ })
		awaitShoot(rt)
		play(rt, landscape.Script{SharedCluster: true, Fail: gardener.ErrorInfraUnauthorized})
		kimctl(2, "reconcile", rt.Name)
		Expect(current(rt)().Status.Shoot.CustomerError).To(BeFalse(), "the cloud account is ours")
		update(rt, func(rt *kimv1.Runtime) { rt.Labels[kimv1.LabelSubaccountID] = "moved" })
		Eventually(shootOf).WithArguments(rt).Should(HaveField("Labels", HaveKeyWithValue("subaccount", "moved")))
		onSharedCluster(rt)
		kimctl(0, "retry", rt.Name)
		kimctl(0, "rollout", rt.Name, "--yes", "--name=image", atOnce, "--image-version=1877.10.0")
		maintain(rt)

		operations := "--kind=Create,Spec,Force,Retry,Rollout,Maintenance,Reload,Reconcile,RotateCA,Gardener"
		Eventually(inKCPAlone).WithArguments(0, "history", rt.Name, operations).Should(MatchRegexp(`^TIME.*\n` +
			`.* Create +\d+s +Succeeded +\S+\n` +
			`.* Spec +\d+s +Succeeded +\S+ +spec.provider.workers\[cpu-worker-0].maximum \d+ -> 11, mainLogin .* -> "https://next.example.org \(client next\)".*\n` +
			`.* Force +\d+s +Failed +\S+ +spec.*minimum \d -> \d: \[ERR_INFRA_UNAUTHORIZED].*\n` +
			`.* Retry +\d+s +Succeeded +\S+ +On request\n` +
			`.* Rollout image +\d+s +Succeeded +- +spec.*image.version "1877.8.0" -> "1877.10.0"\n` +
			`.* Maintenance +\d+s +Succeeded .*1.34.5.*\n\n.*KCP's audit log.*\n$`))
		Expect(inKCPAlone(0, "history", rt.Name, "--kind=ShootEdit")).To(MatchRegexp(`^TIME.*\n.* ShootEdit .*minimum \d -> \d\n(.*maintain.*\n)?\n`))
	})
})
