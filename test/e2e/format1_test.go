package e2e_test

import (
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

// specChanges lists the paths at which a Shoot's spec has changed.
func specChanges(before, after *gardener.Shoot) []string {
	return slices.DeleteFunc(shoot.Paths(shoot.Diff(before, after)), func(path string) bool { return strings.HasPrefix(path, "metadata.") })
}

var _ = Describe("A fleet that the first release has built", Label("recordings"), func() {
	It("is taken over without a change to a Shoot's spec, a kubeconfig or anyone's access, and later gets only what changes", func() {
		flags, listener := prepareAllFeatures()
		fleet := newFormat1Fleet()
		fleet.load()
		stored := map[string]*gardener.Shoot{}
		for _, rt := range fleet.all() {
			stored[rt.Name] = shootOf(rt)
		}
		// kept has everything that must stay as it is, even across the updates.
		kept := func() map[string]any {
			state := map[string]any{"registry cache Secrets": cacheSecretsOf(fleet.withFeatures), "audit log credentials": readCredentialsOf(fleet.withFeatures).Data}
			for _, rt := range fleet.all() {
				state[rt.Name+" kubeconfig"], state[rt.Name+" main login"] = kubeconfigOf(rt), loginOf(rt)
			}
			for _, rt := range fleet.awake() {
				state[rt.Name+" bindings"], state[rt.Name+" logins"] = bindingsOf(rt), providersOf(rt)
				state[rt.Name+" bootstrapper"] = bootstrapperOf(rt).Generation
			}
			return state
		}
		before := kept()
		expectKept := func() {
			GinkgoHelper()
			for what, now := range kept() {
				Expect(now).To(Equal(before[what]), what)
			}
			Expect(requests(of("shoots/adminkubeconfig"))).To(BeEmpty())
		}

		// Under newer defaults, a part that is applied again for want of a matching hash changes the Shoot.
		startOperator(append(flags, newerDefaults(), "--cluster-resync-period=1s")...)
		notify(listener, fleet.withFeatures)
		ready := []*kimv1.Runtime{fleet.withFeatures, fleet.takenOver, fleet.plain, fleet.hibernated}
		for _, rt := range ready {
			Eventually(current(rt)).Should(haveCondition(kimv1.ConditionShootInSync, false, kimv1.ReasonDiffers, "machine.image.version"))
		}
		Eventually(requests).WithArguments(of("registrycacheconfigs")).ShouldNot(BeEmpty())
		Eventually(func() int { return len(requests(of("clusterrolebindings"))) }).Should(BeNumerically(">=", 2*len(fleet.awake())), "the clusters are resynced")
		Expect(current(fleet.suspended)()).To(be(kimv1.StatePending, kimv1.ReasonSuspended))
		Expect(current(fleet.updating)()).To(be(kimv1.StatePending, kimv1.ReasonShootUpdating))

		By("finishing the update that was under way")
		play(fleet.updating, landscape.Script{})
		Eventually(current(fleet.updating)).Should(beReady())
		for _, rt := range fleet.all() {
			expectOnlyCopy(rt, stored[rt.Name])
		}
		expectToStay(func() []string { return requests(isWrite, to(landscape.Garden)) }, And(HaveLen(len(fleet.all())), HaveEach("garden PATCH shoots")))
		Expect(statesOf(fleet.updating)).To(Equal([]kimv1.State{kimv1.StatePending, kimv1.StateReady}))
		for _, rt := range ready {
			Expect(statesOf(rt)).To(Equal([]kimv1.State{kimv1.StateReady}), rt.Name)
		}
		expectKept()

		By("sending the change that was held back, and one to each of the others")
		world.Traffic.Reset()
		update(fleet.suspended, unannotate(kimv1.AnnotationSuspend))
		for _, rt := range append(ready, fleet.updating) {
			update(rt, maximum(30))
		}
		for _, rt := range fleet.awake() {
			Eventually(current(rt)).Should(beReady())
		}
		for _, rt := range fleet.all() {
			Eventually(func() []string { return specChanges(stored[rt.Name], shootOf(rt)) }).Should(ConsistOf("spec.provider.workers[cpu-worker-0].maximum"), rt.Name)
		}
		Expect(requests(isWrite, to(landscape.Garden))).To(And(HaveLen(len(fleet.all())), HaveEach("garden PATCH shoots")))
		expectKept()
	})
})
