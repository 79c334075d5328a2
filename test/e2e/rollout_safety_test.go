package e2e_test

import (
	"errors"
	"net/http"
	"slices"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admission "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

var _ = Describe("A rollout that cannot tell", func() {
	const (
		old, patched = "1.34.3", "1.34.5"
		upgrade      = `change: {kubernetesVersion: ` + patched + `}, `
		oneByOne     = `stages: [{name: all, maxConcurrent: 1}]`
	)
	var fleet []*kimv1.Runtime
	BeforeEach(func() {
		Expect(world.PublishOperator(ctx)).To(Succeed())
		startOperator()
		fleet = provisionFleet(2)
	})

	It("stops at a broken cluster that has a pool by hand, and whose Runtime is replaced", func() {
		const image = "1877.10.0"
		for _, rt := range fleet {
			editShoot(rt, func(live *gardener.Shoot) {
				byHand := *live.Spec.Provider.Workers[0].DeepCopy()
				byHand.Name = "by-hand"
				live.Spec.Provider.Workers = append(live.Spec.Provider.Workers, byHand)
			})
			awaitHealth(rt)
			play(rt, landscape.Script{SharedCluster: true, Unhealthy: gardener.ShootEveryNodeReady, OnlyOnVersion: image, ProgressUpdates: 20})
		}
		reached := func() []*kimv1.Runtime {
			return slices.DeleteFunc(slices.Clone(fleet), func(rt *kimv1.Runtime) bool {
				return *shootOf(rt).Spec.Provider.Workers[0].Machine.Image.Version != image
			})
		}
		startRollout("image", `change: {imageVersion: `+image+`}, timeout: 8s, `+oneByOne)
		Eventually(reached).ShouldNot(BeEmpty())
		update(reached()[0], func(rt *kimv1.Runtime) { rt.Annotations = nil })
		awaitRollout("image", "Halted TooManyFailures: 1 failed")
		Expect(reached()).To(HaveLen(1))
	})

	It("waits for a person after it was restored, and then still counts its failure", func() {
		play(fleet[0], landscape.Script{SharedCluster: true, Fail: gardener.ErrorInfraUnauthorized})
		startRollout("restored", upgrade+oneByOne)
		awaitRollout("restored", "Halted TooManyFailures")
		backup := rolloutNamed("restored")
		for _, annotations := range []map[string]string{backup.Annotations, nil} {
			Expect(world.KCP.Delete(ctx, backup)).To(Succeed())
			if annotations == nil {
				lose(fleet[0]) // Only its Shoot tells of the rollout now.
			}
			Expect(world.KCP.Create(ctx, &kimv1.RuntimeRollout{ObjectMeta: metav1.ObjectMeta{Namespace: backup.Namespace, Name: backup.Name, Annotations: annotations}, Spec: backup.Spec})).To(Succeed())
			awaitRollout("restored", "Halted Restored")
		}
		kimctl(0, "recover", fleet[0].Name, "--yes", "--wait=false")
		Eventually(rolloutNamed).WithArguments("restored").Should(HaveField("Status.Failed", 1))
		Expect(kimctl(2, "rollouts", "resume", "restored", "--yes")).To(ContainSubstring("1 failed, and spec.maxFailures is 0"))
		Expect(versionsOf(fleet...)).To(Equal([]string{patched, old}))
	})

	It("is not got round by kimctl, typed in another way or run after its deletion", func() {
		play(fleet[0], landscape.Script{SharedCluster: true, Hold: true, Fail: gardener.ErrorInfraUnauthorized})
		command := []string{"rollout", "--yes", "--wave-size=1", atOnce, "--kubernetes-version=" + patched}
		kimctl(0, append(command, "--all", "--wait=false", "--name=first")...)
		awaitRollout("first", "1 updating")
		Expect(kimctl(1, append(command, "-l", kimv1.LabelRuntimeID)...)).To(ContainSubstring("first is making the same change to some of these Runtimes"))
		play(fleet[0], landscape.Script{SharedCluster: true, Fail: gardener.ErrorInfraUnauthorized})
		awaitRollout("first", "Halted TooManyFailures")
		Expect(kimctl(1, append(command, fleet[1].Name, "--from-version="+old)...)).To(ContainSubstring("first makes the same change, and is halted"))
		Expect(world.KCP.Delete(ctx, rolloutNamed("first"))).To(Succeed())
		Expect(kimctl(2, append(command, "--all")...)).To(ContainSubstring("has been restored or created again"))
		Expect(versionsOf(fleet...)).To(Equal([]string{patched, old}))
	})

	It("ends no soak while the garden is unreachable", func() {
		startRollout("soak", upgrade+`stages: [{name: canary, limit: 1, soak: 3s}, {name: rest}]`)
		// The watch that is open goes on until it is cut.
		inject(landscape.Fault{Status: http.StatusServiceUnavailable}, to(landscape.Garden), func(r landscape.Request) bool { return r.Method == http.MethodGet })
		awaitRollout("soak", "Waiting")
		world.Traffic.Disconnect(landscape.Garden)
		play(fleet[0], landscape.Script{SharedCluster: true, Unhealthy: gardener.ShootEveryNodeReady})
		awaitRollout("soak", "Waiting GardenUnavailable|Halted")
		world.Traffic.Inject(nil)
		awaitRollout("soak", "Halted TooManyFailures")
		Expect(current(fleet[1])().Generation).To(BeEquivalentTo(1))
	})

	It("starts only where the health is known, and is done only when it has been checked again", func() {
		play(fleet[0], landscape.Script{SharedCluster: true, Down: true})
		play(fleet[1], landscape.Script{SharedCluster: true, Down: true})
		for _, rt := range fleet {
			Eventually(current(rt)).Should(HaveField("Status.Shoot.Health", kimv1.HealthUnknown))
		}
		startRollout("checked", upgrade+oneByOne)
		awaitRollout("checked", "Waiting RuntimesBusy: .* is Progressing or Unknown")
		play(fleet[0], landscape.Script{SharedCluster: true, Hold: true})
		Eventually(current(fleet[0])).Should(be(kimv1.StatePending, kimv1.ReasonShootUpdating))
		play(fleet[0], landscape.Script{SharedCluster: true, CheckDelay: time.Hour})
		onSharedCluster(fleet[1])
		awaitRollout("checked", "1 updating and 1 waiting. "+fleet[0].Name+" is not done yet")
		onSharedCluster(fleet[0])
		awaitRollout("checked", "Completed: 2 updated")
	})

	It("writes no version that Gardener refuses, and kimctl's dry run objects too", func() {
		editShoot(fleet[0], func(live *gardener.Shoot) {
			live.Spec.Kubernetes.KubeAPIServer.EnableAnonymousAuthentication = new(true) //nolint:staticcheck // Kubernetes 1.35 refuses it.
		})
		Expect(kimctl(1, "rollout", "--all", "--dry-run", "--kubernetes-version=1.35.2")).To(MatchRegexp("Refused: " + fleet[0].Name + ": Gardener refuses .*enableAnonymousAuthentication"))
		startRollout("refused", `change: {kubernetesVersion: 1.35.2}, `+oneByOne)
		awaitRollout("refused", "Halted CheckFailed: .*Gardener refuses .*enableAnonymousAuthentication")
		Expect(current(fleet[0])()).To(And(beReady(), HaveField("Generation", BeEquivalentTo(1))))
		kimctl(0, "rollouts", "skip", "refused", fleet[0].Name, "--yes")
		awaitRollout("refused", "Completed: 1 updated, 0 failed, 1 skipped; 1 still lack the change")
	})

	It("completes only when the Runtimes have their results, if KCP fails to store those for a while", func() {
		recorded := func() (states []kimv1.RolloutState) {
			for _, rt := range fleet {
				states = append(states, kimv1.RolloutRecords(current(rt)())["stored"].State)
			}
			return states
		}
		for _, rt := range fleet {
			play(rt, landscape.Script{SharedCluster: true, Hold: true})
		}
		startRollout("stored", upgrade+`stages: [{name: all, maxConcurrent: 2}]`)
		Eventually(recorded).Should(HaveEach(kimv1.RolloutUpdating))
		inject(landscape.Fault{Status: http.StatusInternalServerError}, isWrite, of("runtimes"))
		for _, rt := range fleet {
			onSharedCluster(rt)
			Eventually(current(rt)).Should(beReady())
		}
		world.Traffic.Reset()
		Eventually(func() bool {
			return len(requests(isWrite, of("runtimes"))) > 2*len(fleet) || rolloutNamed("stored").Finished()
		}).Should(BeTrue())

		world.Traffic.Inject(nil)
		awaitRollout("stored", "Completed: 2 updated")
		Expect(recorded()).To(HaveEach(kimv1.RolloutDone))
	})

	It("goes on without a Runtime that KCP does not let it write, and says why", func() {
		name := metav1.ObjectMeta{Name: "frozen"}
		frozen := fleet[0].DeepCopy()
		policy := &admission.ValidatingAdmissionPolicy{ObjectMeta: name, Spec: admission.ValidatingAdmissionPolicySpec{
			MatchConstraints: &admission.MatchResources{ResourceRules: []admission.NamedRuleWithOperations{{RuleWithOperations: writesTo("runtimes", admission.Update), ResourceNames: []string{frozen.Name}}}},
			Validations:      []admission.Validation{{Expression: "false", Message: "this Runtime is frozen"}},
		}}
		binding := &admission.ValidatingAdmissionPolicyBinding{ObjectMeta: name, Spec: admission.ValidatingAdmissionPolicyBindingSpec{PolicyName: name.Name, ValidationActions: []admission.ValidationAction{admission.Deny}}}
		touch := func() error {
			return world.KCP.Patch(ctx, frozen, merge(`{"metadata":{"annotations":{"a":"b"}}}`), client.DryRunAll)
		}
		Expect(errors.Join(world.KCP.Create(ctx, policy), world.KCP.Create(ctx, binding))).To(Succeed())
		DeferCleanup(func() {
			Expect(errors.Join(world.KCP.Delete(ctx, binding), world.KCP.Delete(ctx, policy))).To(Succeed())
			Eventually(touch).Should(Succeed())
		})
		Eventually(touch).ShouldNot(Succeed())

		Expect(kimctl(0, "rollout", "--all", "--yes", "--wave-size=1", atOnce, "--kubernetes-version="+patched)).To(MatchRegexp(
			`(?s)1 updated, 0 failed, 1 skipped; 1 still lack.*Left out: 1, such as %s: KCP refuses the edit.*this Runtime is frozen`, frozen.Name))
	})
})
