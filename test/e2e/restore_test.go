package e2e_test

import (
	"net/http"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

var _ = Describe("After KCP is restored from a stale backup", func() {
	var (
		operator    instance
		rt, backup  *kimv1.Runtime
		restoreEtcd func()
		latest      *kimv1.Runtime
		live        *gardener.Shoot
	)
	BeforeEach(func() {
		Expect(world.PublishOperator(ctx)).To(Succeed())
		operator = startOperator("--cluster-resync-period=1s")
		rt = provision(sample("aws"), administrators("stays", "leaves", "earlier"), logins("stays", "leaves", "earlier"))
		backup, restoreEtcd = current(rt)(), snapshotOf(rt)
		update(rt, pools(pool("later", "eu-central-1a")), mainLogin(oidc("later")), administrators("stays", "leaves", "later"), logins("stays", "leaves", "later"))
		Eventually(current(rt)).Should(beReady())
		latest, live = current(rt)(), shootOf(rt)
	})
	access := func() [][]string { return [][]string{administratorsOf(rt), loginsOf(rt)} }
	beFor := func(names ...string) OmegaMatcher { return HaveEach(ConsistOf(names)) }
	stopped := func(goBack func()) func() {
		return func() {
			operator.Kill()
			goBack()
			operator = startOperator("--cluster-resync-period=1s")
		}
	}
	restoreObject := func() { restore(backup) }

	DescribeTable("a Runtime changes nothing until kimctl recover has brought it forward", func(goBack func()) {
		bindings := bindingsOf(rt)
		goBack()
		Eventually(current(rt)).Should(beOutdated("kimctl recover " + rt.Name))
		Eventually(metricsOf(operator)).Should(ContainSubstring(`reason="MayBeOutdated"`))
		advanceClock(2 * time.Second) // Past the next resync.
		expectToStay(access, beFor("stays", "leaves", "later"))
		expectUntouched(world.Garden, live)
		Expect(kimctl(0, "status")).To(MatchRegexp(`1 possibly outdated Runtime +%s +kimctl recover`, rt.Name))
		Expect(kimctl(1, "reconcile", rt.Name)).To(ContainSubstring("kimctl recover"))

		By("rotating the kubeconfig")
		Eventually(kubeconfigOf).WithArguments(rt).ShouldNot(BeEmpty())
		old := kubeconfigOf(rt)
		forceRotation(rt)
		Eventually(kubeconfigOf).WithArguments(rt).ShouldNot(Equal(old))

		By("recovering")
		Expect(kimctl(0, "recover", "--all", "--dry-run")).To(MatchRegexp(`(?s)administrators.*- .*earlier.*\+ .*later.*additionalWorkers.*No Shoot changes.*nothing was changed`))
		Expect(kimctl(1, "recover", rt.Name)).To(ContainSubstring("--yes"))
		kimctl(0, "recover", rt.Name, "--yes")
		Expect(current(rt)()).To(And(beReady(), HaveField("Spec", latest.Spec), HaveField("Labels", latest.Labels), HaveField("Annotations", latest.Annotations)))
		Expect(shootOf(rt).Generation).To(Equal(live.Generation))
		Expect(bindingsOf(rt)).To(Equal(bindings))
		Expect(kimctl(0, "recover", "--all")).To(ContainSubstring("Nothing to recover"))
	},
		Entry("as an object", stopped(restoreObject)),
		Entry("with its status", stopped(func() {
			restored := restore(backup)
			restored.Status = backup.Status
			Expect(world.KCP.Status().Update(ctx, restored)).To(Succeed())
		})),
		Entry("in etcd", stopped(func() { restoreEtcd() })),
		Entry("in etcd, under a running manager", func() { restoreEtcd() }),
		Entry("or written from memory", stopped(func() {
			loseKCP(rt)
			create(fromGit(backup))
		})),
	)

	DescribeTable("access that a later edit removes is revoked without the garden, and the hold outlasts the edits", func(goBack func()) {
		operator.Kill()
		goBack()
		inject(landscape.Fault{Status: http.StatusServiceUnavailable}, to(landscape.Garden))
		operator = launchManager("--cluster-resync-period=1s")
		Eventually(func() bool {
			stored := current(rt)()
			return stored.Status.InCluster[kimv1.TaskLogins].UID == stored.UID
		}).Should(BeTrue())
		Consistently(access, "1500ms").Should(beFor("stays", "leaves", "later"))
		update(rt, administrators("stays", "earlier", "new"), logins("stays", "earlier", "new"))
		Eventually(access).Should(beFor("stays", "later"))
		for _, nodes := range []int32{11, 12, 13} {
			update(rt, maximum(nodes))
		}
		world.Traffic.Inject(nil)
		Eventually(current(rt), meddlingPatience).Should(beOutdated())
		Consistently(access, "1500ms").Should(beFor("stays", "later"))
		expectUntouched(world.Garden, live)

		By("taking no side unasked, and then the copy's without giving the removed access back")
		Expect(kimctl(1, "recover", "--all", "--yes")).To(MatchRegexp(`(?s)Either side.*maximum.*has been edited.*--take=copy or --take=runtime`))
		kimctl(0, "recover", "--all", "--yes", "--take=copy")
		Expect(access()).To(beFor("stays", "later"))
		Expect(shootOf(rt).Generation).To(Equal(live.Generation))
	}, Entry("as an object", restoreObject), Entry("in etcd", func() { restoreEtcd() }))

	DescribeTable("a person can take the Runtime's side", func(prepare, accept func()) {
		stopped(func() {
			restoreEtcd()
			prepare()
		})()
		Eventually(current(rt)).Should(beOutdated())
		accept()
		Eventually(current(rt)).Should(And(beReady(), HaveField("Annotations", Not(HaveKey(kimv1.AnnotationAccept)))))
		Expect(poolsOf(rt)).To(ConsistOf(kimv1.DefaultWorkerName))
		Expect(access()).To(beFor("stays", "leaves", "earlier"))
		Expect(world.Gardenlet.RolledOutLogin(rt.Name)).NotTo(ContainSubstring("later"))
		awaitCopy(rt)
	},
		Entry("with kimctl", func() {}, func() {
			Expect(kimctl(0, "recover", rt.Name, "--take=runtime", "--yes")).To(MatchRegexp(`(?s)workers\[later]  \(pool deleted.*1 would have a pool deleted`))
		}),
		Entry("with the annotation, where the garden has only the last-applied record", func() { dropCopy(rt) }, func() {
			Expect(kimctl(1, "recover", rt.Name, "--yes")).To(ContainSubstring("the garden has no copy"))
			update(rt, annotate(kimv1.AnnotationAccept, "true"))
			Eventually(current(rt)).Should(And(beOutdated(), HaveField("Annotations", Not(HaveKey(kimv1.AnnotationAccept)))))
			acceptRuntime(rt)
		}),
	)

	It("deleting the Runtime needs a confirmation, and a rescue does not end the hold", func() {
		stopped(func() { Expect(world.KCP.Delete(ctx, restore(backup))).To(Succeed()) })()
		Eventually(current(rt)).Should(be(kimv1.StateTerminating, kimv1.ReasonDeletionUnconfirmed))
		kimctl(0, "rescue", rt.Name, "--yes", "--dir", GinkgoT().TempDir())
		Expect(current(rt)()).To(beOutdated())
		expectHeld(current(rt)(), kimv1.ReasonDeletionUnconfirmed)
		Expect(access()).To(beFor("stays", "leaves", "later"))
		kimctl(0, "deletions", "confirm", rt.Name, "--yes")
		expectGone(rt)
	})
})

var _ = Describe("A snapshot of etcd", func() {
	It("does not repeat a deletion that was rescued since", func() {
		operator := startOperator("--deletion-delay=1h")
		rt := provision(sample("aws"), onSharedCluster)
		expectHeld(rt, kimv1.ReasonDeletionDelayed)
		restoreEtcd := snapshotOf(rt)
		kimctl(0, "rescue", rt.Name, "--yes", "--dir", GinkgoT().TempDir())
		awaitCopy(rt)
		operator.Kill()
		restoreEtcd()
		startOperator()
		Eventually(current(rt)).Should(be(kimv1.StateTerminating, kimv1.ReasonDeletionUnconfirmed))
		expectSaved(rt)
	})

	It("does not finish a removal of access that was taken back since", func() {
		Expect(world.PublishOperator(ctx)).To(Succeed())
		operator := startOperator()
		rt := provision(sample("aws"), administrators("first"))
		update(rt, annotate(kimv1.AnnotationSuspend, "true"), administrators("second"))
		Eventually(current(rt)).Should(haveCondition(kimv1.ConditionConfigured, false, kimv1.ReasonAccessNotRevoked))
		Eventually(current(rt)).Should(HaveField("Status.Copy.Revisions", HaveLen(1)))
		restoreEtcd := snapshotOf(rt)
		update(rt, unannotate(kimv1.AnnotationSuspend), administrators("first", "second"))
		Eventually(current(rt)).Should(beReady())
		awaitCopy(rt)
		operator.Kill()
		restoreEtcd()
		startOperator()
		Eventually(current(rt)).Should(beOutdated())
		expectToStay(func() []string { return administratorsOf(rt) }, ConsistOf("first", "second"))
		kimctl(0, "recover", rt.Name, "--yes")
		Expect(administratorsOf(rt)).To(ConsistOf("first", "second"))
	})

	It("of the garden is noticed for a Runtime that has been created again", func() {
		operator := startOperator()
		rt := provision(sample("aws"), onSharedCluster)
		older := shootOf(rt)
		update(rt, maximum(30))
		Eventually(current(rt)).Should(beReady())
		inject(landscape.Fault{Status: http.StatusServiceUnavailable}, to(landscape.Garden), isWrite)
		rt = restore(current(rt)())
		Eventually(current(rt)).Should(beReady())
		operator.Kill()
		world.Traffic.Inject(nil)
		editShoot(rt, func(live *gardener.Shoot) { live.Annotations, live.Spec = older.Annotations, older.Spec })
		startOperator()
		Eventually(func() int32 { return shootOf(rt).Spec.Provider.Workers[0].Maximum }).Should(BeEquivalentTo(30))
	})
})

var _ = Describe("The shared login tenant that a cluster was given", func() {
	without := func() string { return configWith("defaultSharedIASTenant", "unknownKey") }
	next := func() string { return configWith("kyma-shared", "kyma-next") }

	DescribeTable("stays", func(config func() string, forget func(*kimv1.Runtime)) {
		rt := current(fromEarlier())()
		providers := providersOf(rt)
		forget(rt)
		startOperator(config())
		Eventually(current(rt)).Should(And(beReady(), beSynced(), haveCondition(kimv1.ConditionShootInSync, false, kimv1.ReasonDiffers, "defaultSharedIASTenant")))
		awaitCopy(rt)
		expectQuiet()
		Expect(providersOf(rt)).To(Equal(providers))
	},
		Entry("after a restore under another", next, func(rt *kimv1.Runtime) { restore(rt) }),
		Entry("after a restore under none", without, func(rt *kimv1.Runtime) { restore(rt) }),
		Entry("after a restore without a copy", without, func(rt *kimv1.Runtime) { dropCopy(restore(rt)) }),
		Entry("after a takeover", next, func(rt *kimv1.Runtime) { inherit(rt, kimv1.StateReady) }),
	)

	It("is not turned back with etcd after it was rolled out", func() {
		rt := fromEarlier()
		restoreEtcd := snapshotOf(rt)
		startOperator(next(), "--cluster-resync-period=1s")
		forceUpdate(rt)
		Eventually(shootOf).WithArguments(rt).Should(HaveField("Annotations", HaveKeyWithValue(kimv1.AnnotationShootCopy, ContainSubstring("kyma-next"))))
		restoreEtcd()
		Consistently(loginsOf, "2s").WithArguments(rt).Should(Equal([]string{"kyma-next"}))
	})

	It("shows its secret nowhere", func() {
		secret := configWith("clientID: kyma-shared", "clientID: kyma-shared\n    clientAuthentication: {secret: hush-hush}")
		operator := startOperator(secret)
		rt := provision(sample("aws"), onSharedCluster)
		Expect(world.PublishOperator(ctx)).To(Succeed())
		Expect([]string{
			kubectlInKCP("get", "runtimes,events", "-o", "yaml"), shootOf(rt).String(), operator.Log(),
			kimctl(0, "diff", rt.Name), kimctl(0, "diff", rt.Name, "--config", secret[len("--converter-config-filepath="):]),
		}).NotTo(ContainElement(ContainSubstring("hush-hush")))
	})
})
