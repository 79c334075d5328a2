package e2e_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

var _ = Describe("A RuntimeRollout", func() {
	const (
		old, patched = "1.34.3", "1.34.5"
		upgrade      = `change: {kubernetesVersion: ` + patched + `}, `
	)
	var operator instance
	begin := func(size int) []*kimv1.Runtime {
		Expect(world.PublishOperator(ctx)).To(Succeed())
		operator = startOperator()
		fleet := provisionFleet(size)
		awaitQuiet()
		world.Traffic.Reset()
		return fleet
	}

	It("goes through its stages with a soak, a pause and an approval, and writes each Shoot once", func() {
		fleet := begin(4)
		update(fleet[2], func(rt *kimv1.Runtime) { rt.Labels["ring"] = "canary" })
		update(fleet[3], annotate(kimv1.AnnotationSuspend, "true"))
		awaitCopy(fleet[2])
		awaitCopy(fleet[3])
		world.Traffic.Reset()
		file := filepath.Join(GinkgoT().TempDir(), "rollout.yaml")
		Expect(os.WriteFile(file, []byte(rolloutYAML("staged", `selector: {}, maintenanceWindows: Ignore, change: {kubernetesVersion: 1.35.2}, stages: [
			{name: canary, selector: {matchLabels: {ring: canary}}, soak: 2s}, {name: rest, maxConcurrent: 1, approval: true, soak: 0m}]`)), 0o600)).To(Succeed())
		Expect(kimctl(0, "rollout", "-f", file, "--dry-run")).To(MatchRegexp(
			`(?s)Skipped: %s: suspended.*canary +1 +0 +10 +3 to 10 +2s +no .*rest +2 +1 +1 +6 to 20 +0s +yes .*Expected end: .* in 60m`, fleet[3].Name))
		Expect(rolloutNamed("staged")).To(BeNil())

		session := startKimctl("y\n", "rollout", "-f", file)
		Eventually(session).Should(gbytes.Say(`(?s)✓ %s.*must stay healthy until.*rollouts approve staged rest`, fleet[2].Name))
		Expect(versionsOf(fleet...)).To(Equal([]string{old, old, "1.35.2", old}))
		kubectlInKCP("apply", "-f", file)
		Expect(kubectlInKCP("get", "runtimerollouts")).To(MatchRegexp(`staged +Waiting +rest +1/3 +0 +Approval`))
		Eventually(metricsOf(operator)).Should(ContainSubstring(`rollout_runtimes{rollout="staged",stage="rest",state="Waiting"} 2`))

		play(fleet[0], landscape.Script{Hold: true})
		Expect(kimctl(1, "rollouts", "approve", "staged")).To(MatchRegexp(`(?s)roll.*nodes.*pass --yes`))
		Expect(kimctl(0, "rollouts", "approve", "staged", "--yes")).To(ContainSubstring("staged is Progressing"))
		Eventually(current(fleet[0])).Should(be(kimv1.StatePending, kimv1.ReasonShootUpdating))
		Expect(kimctl(0, "rollouts", "pause", "staged")).To(ContainSubstring("staged is Paused"))
		onSharedCluster(fleet[0])
		Eventually(rolloutNamed).WithArguments("staged").Should(HaveField("Status.Progress", "2/3"))
		expectQuiet()
		Expect(versionsOf(fleet[1])).To(ConsistOf(old))

		kimctl(0, "rollouts", "resume", "staged", "--yes")
		Eventually(session).Should(And(gexec.Exit(0), gbytes.Say(`rest   \[#+] 2/2\nLeft out: 1, .* suspended\n.*3 updated, 0 failed, 1 skipped`)))
		Expect(requests(isWrite, to(landscape.Garden))).To(HaveExactElements("garden PATCH shoots", "garden PATCH shoots", "garden PATCH shoots"))
		Expect(requests(isDryRun)).To(HaveLen(3))
		kubectlInKCP("wait", "--for=condition=Ready", "runtimerollout/staged")
		Expect(kimctl(0, "rollouts")).To(MatchRegexp(`staged +Kubernetes 1.35.2 +Completed`))
		Expect(kimctl(0, "rollouts", "staged")).To(ContainSubstring("Left out: 1, such as %s: suspended", fleet[3].Name))
		Eventually(eventsOf).WithArguments(&kimv1.Runtime{ObjectMeta: rolloutNamed("staged").ObjectMeta}).Should(
			ContainElements("Normal/Soak", "Normal/Approval", "Normal/Paused", "Normal/Completed"))
	})

	It("touches nothing if its check fails, and KCP refuses what is malformed or immutable", func() {
		begin(1)
		startRollout("missing", `change: {kubernetesVersion: 1.34.99}, stages: [{name: all}]`)
		startRollout("image", `change: {imageVersion: 9999.0.0}, stages: [{name: all}]`)
		awaitRollout("missing", "Halted CheckFailed: .* the CloudProfile aws lacks Kubernetes 1.34.99")
		awaitRollout("image", "Halted CheckFailed: .* lacks the image gardenlinux 9999.0.0")
		Expect(kimctl(1, "rollouts", "watch", "image")).To(ContainSubstring("is halted"))
		Expect(requests(isWrite)).To(HaveEach(HavePrefix("kcp PATCH runtimerollouts")))

		for _, spec := range []string{`{"selector":{"matchLabels":{"a":"b"}}}`, `{"change":{"imageVersion":"1.0.0"}}`, `{"stages":[{"name":"all","soak":"1s"}]}`, `{"maintenanceWindows":null}`, `{"timeout":"1h"}`} {
			Expect(patchRollout("missing", spec)).To(MatchError(ContainSubstring("is immutable")), spec)
		}
		Expect(patchRollout("missing", `{"approvals":["al"]}`)).To(MatchError(ContainSubstring("must name a stage")))
		Expect(patchRollout("missing", `{"approvals":["all"],"paused":true,"maxFailures":3}`)).To(Succeed())
		const all = "selector: {}, "
		for spec, words := range map[string]string{
			upgrade + `stages: [{name: a}]`:                                                      "spec.selector: Required",
			all + `change: {}, stages: [{name: a}]`:                                              "or else pendingDifferences alone",
			all + `change: {imageVersion: 1.0.0, pendingDifferences: true}, stages: [{name: a}]`: "or else pendingDifferences alone",
			all + `change: {kubernetesVersion: "1.35"}, stages: [{name: a}]`:                     "three numbers",
			all + `change: {kubernetesVersion: 1.35.2, imageName: a}, stages: [{name: a}]`:       "imageName needs imageVersion",
			all + `change: {pendingDifferences: true, cloudProfile: a}, stages: [{name: a}]`:     "narrow an upgrade",
			all + upgrade + `stages: [{name: a}, {name: a}]`:                                     "a name of its own",
			all + upgrade + `stages: [{name: a, limit: 0}]`:                                      "a positive number",
			all + upgrade + `stages: [{name: a, limit: 101%}]`:                                   "a positive number",
			all + upgrade + `stages: [{name: a, soak: 1d}]`:                                      "spec.stages[0].soak",
		} {
			Expect(tryRollout("bad", spec)).To(MatchError(ContainSubstring(words)), spec)
		}
	})

	It("halts when a cluster turns unhealthy in the soak, across a restart, until that one is skipped", func() {
		fleet := begin(3)
		play(fleet[1], landscape.Script{Unhealthy: gardener.ShootEveryNodeReady})
		Eventually(shootOf).WithArguments(fleet[1]).Should(HaveField("Status.Conditions", ContainElement(HaveField("Status", gardener.ConditionFalse))))
		awaitQuiet()
		startRollout("soak", upgrade+`stages: [{name: canary, limit: 2, soak: 1h}, {name: rest}]`)
		awaitRollout("soak", "Waiting Soak")
		play(fleet[0], landscape.Script{Unhealthy: gardener.ShootSystemComponentsHealthy})
		awaitRollout("soak", `Halted TooManyFailures: 1 failed.*`+fleet[0].Name+`: \[SystemComponentsHealthy] turned false`)
		onSharedCluster(fleet[0])
		operator.Kill()
		operator = startManager()
		Eventually(metricsOf(operator)).Should(And(haveJudged("rollout"), ContainSubstring(`rollout_idle_seconds{phase="Halted",reason="TooManyFailures",rollout="soak"}`)))
		Expect(kimctl(2, "rollouts", "resume", "soak")).To(ContainSubstring("soak is Halted"))
		Expect(kimctl(0, "rollouts", "skip", "soak", "--failed")).To(ContainSubstring("soak is Waiting"))
		Expect(versionsOf(fleet...)).To(Equal([]string{patched, patched, old}))
	})

	It("starts an update only in its Shoot's window", func() {
		fleet := begin(2)
		opens := time.Now().UTC().Add(5 * time.Hour).Truncate(time.Second)
		for i, begin := range []time.Time{opens, time.Now().UTC().Add(-time.Hour)} {
			editShoot(fleet[i], func(live *gardener.Shoot) {
				live.Spec.Maintenance.TimeWindow = &gardener.MaintenanceTimeWindow{Begin: begin.Format("150405-0700"), End: begin.Add(2 * time.Hour).Format("150405-0700")}
			})
			Eventually(current(fleet[i])).Should(haveCondition(kimv1.ConditionShootInSync, false, ""))
			awaitShoot(fleet[i])
		}
		Expect(tryRollout("windows", `selector: {}, `+upgrade+`stages: [{name: all}]`)).To(Succeed())
		Eventually(rolloutNamed).WithArguments("windows").Should(HaveField("Status.Progress", "1/2"))
		awaitRollout("windows", "Waiting MaintenanceWindow")
		Expect(rolloutNamed("windows").Status.WaitingUntil.Time).To(BeTemporally("==", opens))
		Expect(versionsOf(fleet...)).To(Equal([]string{old, patched}))
	})

	It("waits for another that is at work on a Runtime, and stops when it is deleted", func() {
		fleet := begin(2)
		startRollout("first", upgrade+`stages: [{name: one, limit: 1, soak: 1h}, {name: rest}]`)
		awaitRollout("first", "Waiting Soak")
		startRollout("second", `change: {imageVersion: 1877.10.0}, stages: [{name: all}]`)
		awaitRollout("second", "Waiting RuntimesBusy: .* "+fleet[0].Name)

		Expect(world.KCP.Delete(ctx, rolloutNamed("first"))).To(Succeed())
		awaitRollout("second", "Completed: 2 updated")
		Expect(versionsOf(fleet...)).To(Equal([]string{patched, old}))
		Expect(kimv1.RolloutRecords(current(fleet[0])())).To(And(HaveLen(1), HaveKey("second")))
	})

	It("applies no difference of another configuration, not even where it had asked already", func() {
		fleet := begin(2)
		shown := configWith("kyma-sre", "kyma-oncall")
		operator.Kill()
		operator = startOperator(shown)
		inject(landscape.Fault{Status: http.StatusServiceUnavailable}, isWrite, to(landscape.Garden))
		startRollout("logins", `change: {pendingDifferences: true}, stages: [{name: all, maxConcurrent: 1}]`)
		Eventually(current(fleet[0])).Should(be(kimv1.StatePending, kimv1.ReasonGardenErr))
		operator.Kill()
		world.Traffic.Reset()
		world.Traffic.Inject(nil)

		operator = startOperator(configWith("kyma-sre", "kyma-other"))
		awaitRollout("logins", "Halted ConfigurationChanged")
		Eventually(current(fleet[0])).Should(And(beReady(), HaveField("Annotations", Not(HaveKey(ContainSubstring("force"))))))
		expectQuiet()
		Expect(requests(isWrite, to(landscape.Garden))).To(BeEmpty())

		operator.Kill()
		startOperator(shown)
		kimctl(0, "rollouts", "resume", "logins")
		awaitRollout("logins", "Completed: 2 updated, 0 failed, 0 skipped")
		Expect([]string{loginOf(fleet[0]), loginOf(fleet[1])}).To(HaveEach(ContainSubstring("kyma-oncall")))
	})

	It("is printed by kimctl for a Git repository, and ends the command when an update takes too long", func() {
		fleet := begin(1)
		text := kimctl(0, "rollout", "-l", "ring!=late", "--kubernetes-version=v"+patched, "-o", "yaml")
		Expect(text).To(MatchYAML(rolloutYAML("kubernetes-1-34-5", upgrade+`maintenanceWindows: Respect, timeout: 2h0m0s,
			selector: {matchExpressions: [{key: ring, operator: NotIn, values: [late]}]}, stages: [{name: all, maxConcurrent: 10}]`)))
		Eventually(startKimctlWith(strings.NewReader(text), "rollout", "-f", "-", "--dry-run")).Should(gexec.Exit(0))
		misspelt := startKimctlWith(strings.NewReader(strings.Replace(text, "maxConcurrent", "maxConcurent", 1)), "rollout", "-f", "-", "--dry-run")
		Eventually(misspelt).Should(And(gexec.Exit(1), HaveField("Err", gbytes.Say("unknown field .*maxConcurent"))))

		play(fleet[0], landscape.Script{Hold: true})
		Expect(kimctl(4, "rollout", fleet[0].Name, "--yes", "--kubernetes-version="+patched, atOnce, "--timeout=2s")).To(ContainSubstring("took longer than 2s"))
	})
})

// The end state has the Shoot's generation, so a second write of it would show.
func rolledOut(change string) flow {
	return flow{
		prepare: func() *kimv1.Runtime {
			rt := provision(sample("aws"), onSharedCluster)
			editShoot(rt, func(live *gardener.Shoot) { live.Spec.Provider.Workers[0].Maximum++ })
			Eventually(current(rt)).Should(haveCondition(kimv1.ConditionShootInSync, false, kimv1.ReasonDiffers))
			awaitShoot(rt)
			return rt
		},
		begin: func(rt *kimv1.Runtime) {
			startRollout(rt.Name, "change: {"+change+"}, stages: [{name: first}, {name: empty}]")
		},
		ended: func(rt *kimv1.Runtime) bool { return rolloutNamed(rt.Name).Finished() },
		observe: func(rt *kimv1.Runtime) any {
			return []any{verdictOf(rt.Name), current(rt)().Generation}
		},
	}
}

var _ = Describe("With a RuntimeRollout", func() {
	sweepInTurn("roll out a version", rolledOut("kubernetesVersion: 1.34.5"))
	sweepInTurn("roll out pending differences", rolledOut("pendingDifferences: true"))
})
