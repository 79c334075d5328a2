package e2e_test

import (
	"maps"
	"net/http"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/test/landscape"
)

var _ = Describe("Access", func() {
	DescribeTable("is revoked at once", func(obstruct func(*kimv1.Runtime) edit, state kimv1.State) {
		startOperator()
		rt := provision(sample("aws"), administrators("stays", "leaves"), logins("stays", "leaves"))
		update(rt, obstruct(rt), administrators("stays"), logins("stays"))
		Eventually(administratorsOf, "15s").WithArguments(rt).Should(Equal([]string{"stays"}))
		Eventually(loginsOf, "15s").WithArguments(rt).Should(Equal([]string{"stays"}))
		Eventually(current(rt)).Should(HaveField("Status.State", state))
	},
		Entry("while the write to the Shoot hangs", func(*kimv1.Runtime) edit {
			inject(landscape.Fault{Hang: make(chan struct{})}, to(landscape.Garden))
			return maximum(11)
		}, kimv1.StatePending),
		Entry("while Gardener is slow", func(rt *kimv1.Runtime) edit {
			play(rt, landscape.Script{Hold: true})
			return maximum(11)
		}, kimv1.StatePending),
		Entry("when Gardener refuses the update", func(*kimv1.Runtime) edit { return machine("no-such-machine") }, kimv1.StateFailed),
		Entry("when the update fails", func(rt *kimv1.Runtime) edit {
			play(rt, landscape.Script{Fail: gardener.ErrorInfraUnauthorized})
			return maximum(11)
		}, kimv1.StateFailed),
		Entry("when a label is missing", func(*kimv1.Runtime) edit {
			return func(rt *kimv1.Runtime) { delete(rt.Labels, kimv1.LabelPlanID) }
		}, kimv1.StateFailed),
	)

	It("changes hands without a gap, and leaves alone what stays or is not ours", func() {
		startOperator()
		rt := provision(sample("aws"), administrators("old"), logins("stays", "changes"))
		theirs := []*rbacv1.ClusterRoleBinding{bindingFor("admin-theirs", "cluster-admin", "old", nil), bindingFor("viewers", "view", "old", managedBinding)}
		for _, binding := range theirs {
			Expect(clusterOf(rt).Create(ctx, binding)).To(Succeed())
		}
		stays := providersOf(rt)[0]
		theirLogin := stays.DeepCopy()
		theirLogin.Object["metadata"] = map[string]any{"name": "theirs"}
		Expect(clusterOf(rt).Create(ctx, theirLogin)).To(Succeed())

		world.Traffic.Reset()
		update(rt, administrators("New.Owner+ops@example.org", "ünï/cödé: \"quoted\""), logins("stays", "changed"))
		Eventually(current(rt)).Should(beReady())
		Expect(requests(isWrite, to(landscape.Customer), func(r landscape.Request) bool { return r.Resource != "configmaps" })).To(Equal([]string{
			"cluster DELETE openidconnects", "cluster POST openidconnects", "cluster POST clusterrolebindings", "cluster POST clusterrolebindings", "cluster DELETE clusterrolebindings",
		}))
		Expect(administratorsOf(rt)).To(Equal([]string{"New.Owner+ops@example.org", "ünï/cödé: \"quoted\""}))
		Expect(providersOf(rt)[0]).To(Equal(stays))

		update(rt, administrators(), logins())
		Eventually(current(rt)).Should(beReady())
		Expect(administratorsOf(rt)).To(BeEmpty())
		Expect(providersOf(rt)).To(ConsistOf(*theirLogin))
		for _, binding := range theirs {
			Expect(find[rbacv1.ClusterRoleBinding](clusterOf(rt), "", binding.Name).ResourceVersion).To(Equal(binding.ResourceVersion))
		}
	})

	It("is repaired at the end of a suspension, also of one that began before a restart", func() {
		operator := startOperator()
		rt := provision(sample("aws"), administrators("a", "b"))
		awaitQuiet()
		operator.Kill()
		update(rt, annotate(kimv1.AnnotationSuspend, "true"))
		Expect(clusterOf(rt).Delete(ctx, &bindingsOf(rt)[0])).To(Succeed())
		Eventually(metricsOf(startManager("--cluster-resync-period=80000h"))).Should(And(haveJudged("runtime"), haveJudged("incluster")))
		Expect(administratorsOf(rt)).To(HaveLen(1))

		update(rt, unannotate(kimv1.AnnotationSuspend))
		Eventually(administratorsOf).WithArguments(rt).Should(Equal([]string{"a", "b"}))
	})

	It("is repaired by the resync, as is the provisioning info", func() {
		startOperator("--cluster-resync-period=1s")
		rt := provision(sample("aws"), administrators("a", "b"), logins("first", "second"))
		forgetHistory()
		inside, bindings, providers, info := clusterOf(rt), bindingsOf(rt), providersOf(rt), infoOf(rt)
		Expect(inside.Delete(ctx, &bindings[0])).To(Succeed())
		Expect(inside.Patch(ctx, &bindings[1], merge(`{"subjects":[{"kind":"User","name":"intruder"}]}`))).To(Succeed())
		Expect(inside.Delete(ctx, &providers[0])).To(Succeed())
		Expect(inside.Patch(ctx, &providers[1], merge(`{"spec":{"clientID":"edited"}}`))).To(Succeed())
		Expect(inside.Patch(ctx, find[corev1.ConfigMap](inside, cluster.Namespace, cluster.InfoName), merge(`{"data":{"details":"edited"}}`))).To(Succeed())

		Eventually(administratorsOf).WithArguments(rt).Should(Equal([]string{"a", "b"}))
		Eventually(loginsOf).WithArguments(rt).Should(Equal([]string{"first", "second"}))
		Eventually(infoOf).WithArguments(rt).Should(Equal(info))
		Expect(slices.DeleteFunc(statesOf(rt), func(s kimv1.State) bool { return s == kimv1.StateReady })).To(BeEmpty())
	})

	It("to a cluster that is unreachable is reported, and the Runtime stays Ready until it is changed", func() {
		startOperator("--cluster-resync-period=1s")
		rt := provision(sample("aws"))
		inject(landscape.Fault{Status: http.StatusBadGateway}, to(landscape.Customer))
		Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionConfigured, false, kimv1.ReasonClusterErr)))
		update(rt, administrators("next"))
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonClusterErr))
		world.Traffic.Inject(nil)
		Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionConfigured, true, "")))
		Expect(administratorsOf(rt)).To(Equal([]string{"next"}))
	})

	It("to a cluster that hangs costs no worker", func() {
		startOperator("--runtime-ctrl-workers-cnt=1")
		sick := provision(sample("aws"))
		world.Traffic.Reset()
		inject(landscape.Fault{Hang: make(chan struct{})}, to(landscape.Customer))
		update(sick, administrators("next"))
		Eventually(requests).WithArguments(to(landscape.Customer)).Should(HaveLen(1))
		Eventually(current(create(sample("no-seed")))).Should(be(kimv1.StateFailed, kimv1.ReasonSeedNotFound))
		Expect(current(sick)()).To(Or(be(kimv1.StatePending, kimv1.ReasonNewGeneration), be(kimv1.StatePending, kimv1.ReasonConfiguring)), "its first request has not timed out yet")
	})

	It("to a hibernated cluster is not tried, and catches up when it wakes", func() {
		startOperator()
		rt := provision(sample("aws"))
		hibernate := func(enabled bool) {
			editShoot(rt, func(live *gardener.Shoot) { live.Spec.Hibernation = &gardener.Hibernation{Enabled: &enabled} })
		}
		hibernate(true)
		Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionConfigured, false, kimv1.ReasonHibernated)))
		world.Traffic.Reset()
		update(rt, administrators("next"))
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonHibernated))
		expectToStay(func() []string { return requests(to(landscape.Customer)) }, BeEmpty())
		hibernate(false)
		Eventually(current(rt)).Should(beReady())
		Expect(administratorsOf(rt)).To(Equal([]string{"next"}))
	})
})

func bindingFor(name, role, user string, labels map[string]string) *rbacv1.ClusterRoleBinding {
	return &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: maps.Clone(labels)},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: role},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: user}},
	}
}
