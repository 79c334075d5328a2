package e2e_test

import (
	"os"
	"path/filepath"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

// unmark removes all that says whose a Shoot is.
func unmark(rt *kimv1.Runtime) {
	GinkgoHelper()
	editShoot(rt, func(live *gardener.Shoot) {
		for _, key := range []string{kimv1.AnnotationShootRuntimeID, kimv1.AnnotationShootGeneration, kimv1.AnnotationShootApplied} {
			delete(live.Annotations, key)
		}
	})
}

// rivalOf is a second Runtime with the same runtime ID and Shoot.
func rivalOf(rt *kimv1.Runtime) *kimv1.Runtime {
	rival := sample("aws")
	rival.Labels[kimv1.LabelRuntimeID], rival.Spec.Shoot.Name = rt.Name, rt.Name
	return rival
}

var _ = Describe("An SRE's repair", func() {
	BeforeEach(func() { Expect(world.PublishOperator(ctx)).To(Succeed()) })

	It("by kimctl retry runs the failed operation again, and applies no pending difference", func() {
		operator := startOperator()
		rt, healthy := provision(sample("aws"), onSharedCluster), provision(sample("aws"), onSharedCluster)
		operator.Kill()
		startOperator(newerDefaults())
		play(rt, landscape.Script{Fail: gardener.ErrorInfraUnauthorized})
		update(rt, maximum(11))
		Eventually(current(rt)).Should(And(be(kimv1.StateFailed, kimv1.ReasonGardenerErr), haveCondition(kimv1.ConditionShootInSync, false, kimv1.ReasonDiffers)))
		failed := shootOf(rt)
		Expect(kimctl(0, "describe", rt.Name)).To(ContainSubstring("'kimctl retry %s'", rt.Name))
		Expect(kimctl(1, "retry", rt.Name, healthy.Name)).To(ContainSubstring(healthy.Name + " has no failed operation"))
		Expect(kimctl(0, "retry", "--all", "--dry-run")).To(And(ContainSubstring("1 Runtime, without any pending difference: "+rt.Name), ContainSubstring("nothing was changed")))
		Expect(shootOf(rt).Generation).To(Equal(failed.Generation))

		Expect(kimctl(2, "retry", rt.Name)).To(ContainSubstring("ERR_INFRA_UNAUTHORIZED"))
		play(rt, landscape.Script{})
		kimctl(0, "retry", "--all")
		Expect(current(rt)()).To(beReady())
		Expect(shootOf(rt)).To(And(HaveField("Spec", failed.Spec), HaveField("Generation", failed.Generation+2)))
	})

	Describe("by kimctl adopt", func() {
		var rt *kimv1.Runtime

		BeforeEach(func() {
			startOperator()
			rt = provision(sample("aws"), onSharedCluster)
		})

		It("marks a Shoot again whose annotations were removed, and changes nothing in its spec", func() {
			unmark(rt)
			Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonConflict))
			before := shootOf(rt)
			Expect(kimctl(0, "describe", rt.Name)).To(ContainSubstring("'kimctl adopt %s --dry-run'", rt.Name))
			Expect(kimctl(1, "adopt", rt.Name)).To(MatchRegexp(`(?s)runtime ID none.*HAS-OWNED.*has no runtime ID.*0 of 1 Shoot would change.*not confirmed`))
			kimctl(0, "adopt", rt.Name, "--yes")
			Expect(current(rt)()).To(beReady())
			Expect(shootOf(rt)).To(And(HaveField("Generation", before.Generation), WithTransform(shoot.RuntimeID, Equal(rt.Name))))
			Expect(kimctl(0, "adopt", rt.Name)).To(ContainSubstring("Nothing to do"))
		})

		It("settles a dispute for the second Runtime, after which the first can be deleted without harm", func() {
			update(rt, func(rt *kimv1.Runtime) { rt.Labels[kimv1.LabelRuntimeID] = "mistyped" })
			rival := create(rivalOf(rt), maximum(12))
			Eventually(current(rival)).Should(be(kimv1.StateFailed, kimv1.ReasonConflict))
			Expect(kimctl(0, "adopt", rival.Name, "--yes")).To(MatchRegexp(`(?s)%s .*%s +mistyped.*maximum.*\+ 12`, rival.Name, rt.Name))
			Expect(current(rival)()).To(beReady())
			Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
			Eventually(current(rt)).Should(BeNil())
			Expect(shootOf(rival)).To(And(HaveField("DeletionTimestamp", BeNil()), HaveField("Spec.Provider.Workers", ConsistOf(HaveField("Maximum", int32(12))))))
			Expect(useKubeconfig(rival)).To(Succeed())
		})

		It("retries no operation that had failed under the first Runtime", func() {
			failMaintenance(rt)
			before := shootOf(rt)
			update(rt, func(rt *kimv1.Runtime) { rt.Labels[kimv1.LabelRuntimeID] = "mistyped" })
			rival := create(rivalOf(rt))
			Eventually(current(rival)).Should(be(kimv1.StateFailed, kimv1.ReasonConflict))
			update(rival, annotate(kimv1.AnnotationAdopt, "true"))
			Eventually(current(rival)).Should(be(kimv1.StateFailed, kimv1.ReasonGardenerErr))
			Expect(shootOf(rt).Generation).To(Equal(before.Generation))
		})

		It("under another runtime ID shows what stays pending, and the loser takes its kubeconfig along", func() {
			update(rt, production)
			Eventually(current(rt)).Should(beReady())
			rival := create(rivalOf(rt), protection, purpose(gardener.ShootPurposeEvaluation), func(rival *kimv1.Runtime) { rival.Labels[kimv1.LabelRuntimeID] = rival.Name })
			editShoot(rt, func(live *gardener.Shoot) { delete(live.Annotations, kimv1.AnnotationShootRuntimeID) })
			Expect(kimctl(0, "adopt", rival.Name, "--yes")).To(MatchRegexp(`(?s)wait for a forced update.*spec.purpose.*rotate --revoke`))
			Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
			Eventually(current(rt)).Should(BeNil())
			Expect([]any{gardenerClusterOf(rt), secretOf(rt)}).To(HaveEach(BeNil()))
			Expect(useKubeconfig(rival)).To(Succeed())
		})

		It("takes no Shoot from a clear owner, not by the annotation either", func() {
			before, rival := shootOf(rt), create(rivalOf(rt), annotate(kimv1.AnnotationAdopt, "true"))
			Eventually(current(rival)).Should(And(be(kimv1.StateFailed, kimv1.ReasonConflict), HaveField("Annotations", BeEmpty())))
			Eventually(eventsOf).WithArguments(rival).Should(ContainElement("Warning/AdoptionRefused"))
			Expect(kimctl(1, "adopt", rival.Name, "--yes")).To(ContainSubstring("clearly belongs to the Runtime " + rt.Name))
			Expect(shootOf(rt).Annotations).To(Equal(before.Annotations))
		})

		It("lets a deletion go on that a dispute has held up, and says so first", func() {
			unmark(rt)
			Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonConflict))
			Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
			Expect(kimctl(0, "adopt", rt.Name, "--yes")).To(ContainSubstring("so the cluster is then deleted too"))
			expectGone(rt)
		})
	})

	It("by kimctl reconcile can be previewed, and asks on a terminal when nodes would roll", func() {
		startOperator()
		rt := provision(sample("aws"), onSharedCluster)
		editShoot(rt, func(live *gardener.Shoot) { live.Spec.Provider.Workers[0].Machine.Type = "m6i.2xlarge" })
		Expect(kimctl(0, "reconcile", rt.Name, "--dry-run")).To(MatchRegexp(`(?s)machine.type  \(rolls nodes\).*nothing was changed`))
		Eventually(startKimctl("n\n", "reconcile", rt.Name)).Should(And(gexec.Exit(1), gbytes.Say(`(?s)rolls nodes.*Go on\?`)))
		Expect(shootOf(rt).Spec.Provider.Workers[0].Machine.Type).To(Equal("m6i.2xlarge"))
		Eventually(startKimctl("y\n", "reconcile", rt.Name)).Should(gexec.Exit(0))
		Expect(shootOf(rt).Spec.Provider.Workers[0].Machine.Type).To(Equal(rt.Spec.Shoot.Provider.Workers[0].Machine.Type))
	})

	It("can be tried with kimctl diff -f, which asks KCP and Gardener and writes nothing", func() {
		startOperator()
		rt := provision(sample("aws"), onSharedCluster)
		awaitQuiet()
		stored, live := current(rt)(), shootOf(rt)
		file := func(edits ...edit) string {
			edited := stored.DeepCopy()
			edited.TypeMeta = metav1.TypeMeta{APIVersion: kimv1.GroupVersion.String(), Kind: "Runtime"}
			for _, change := range edits {
				change(edited)
			}
			text, err := yaml.Marshal(edited)
			Expect(err).NotTo(HaveOccurred())
			path := filepath.Join(GinkgoT().TempDir(), "edited.yaml")
			Expect(os.WriteFile(path, text, 0o600)).To(Succeed())
			return "-f=" + path
		}
		Expect(kimctl(0, "diff", file(administrators("next")))).To(ContainSubstring("0 of 1 Shoot would change"))
		Expect(kimctl(1, "diff", file(machine("m6i.2xlarge"), mainLogin(oidc("customer"))))).To(MatchRegexp(`(?s)machine.type  \(rolls nodes\).*customer.example.org.*Gardener would accept: ` + rt.Name))
		Expect(kimctl(2, "diff", file(machine("m0.none")))).To(MatchRegexp(`Would fail.*Gardener refuses the Shoot.*m0.none`))
		Expect(kimctl(2, "diff", file(func(rt *kimv1.Runtime) { rt.Spec.Shoot.Region = "us-east-1" }))).To(MatchRegexp(`KCP refuses the edit.*immutable`))
		Expect(kimctl(2, "diff", file(func(rt *kimv1.Runtime) { rt.Name, rt.Spec.Shoot.Name = "new", "new" }))).To(ContainSubstring("'kimctl render' shows"))
		Expect(kimctl(2, "diff", file(func(rt *kimv1.Runtime) { rt.Name = "new" }))).To(ContainSubstring("belongs to the Runtime " + rt.Name))
		Expect(kimctl(2, "diff", file(func(rt *kimv1.Runtime) { rt.Namespace = "other" }))).To(ContainSubstring("is in the namespace other"))
		Expect(kimctl(2, "diff", file(func(rt *kimv1.Runtime) { rt.Labels[kimv1.LabelRuntimeID] = "other" }))).To(ContainSubstring("The ID cannot change"))
		Expect(kimctl(0, "diff", file(version("1.33.8")))).To(MatchRegexp(`No effect: .*versions cannot go back`))
		Expect(current(rt)().ResourceVersion).To(Equal(stored.ResourceVersion))
		Expect(shootOf(rt).ResourceVersion).To(Equal(live.ResourceVersion))
		Expect(loginOf(rt)).NotTo(ContainSubstring("customer"))
	})

	Describe("by kimctl rotate --revoke", func() {
		phase := func(rt *kimv1.Runtime) gardener.CredentialsRotationPhase { return shoot.CARotation(shootOf(rt)).Phase }

		It("drives both phases across a restart, during a suspension, and leaves the Runtime Ready", func() {
			operator := startOperator()
			rt := provision(sample("aws"), onSharedCluster)
			update(rt, annotate(kimv1.AnnotationSuspend, "true"))
			leaked := kubeconfigOf(rt)
			forgetHistory()
			Expect(kimctl(1, "rotate", rt.Name, "--revoke")).To(MatchRegexp(`(?s)does not end a leaked one.*All nodes are drained and replaced.*pool cpu-worker-0.*not confirmed`))
			play(rt, landscape.Script{Hold: true})
			session := startKimctl("y\n", "rotate", rt.Name, "--revoke")
			Eventually(session).Should(gbytes.Say("Phase 1 of 2"))
			Eventually(phase).WithArguments(rt).Should(Equal(gardener.RotationPreparing))
			expectQuiet()
			Expect(kubeconfigOf(rt)).To(Equal(leaked), "the API server does not trust a new one yet")
			operator.Kill()
			play(rt, landscape.Script{})
			startOperator()
			Eventually(session).Should(And(gexec.Exit(0), gbytes.Say("No kubeconfig from before the rotation works")))
			Expect(phase(rt)).To(Equal(gardener.RotationCompleted))
			Expect(kubeconfigOf(rt)).NotTo(Equal(leaked))
			Expect(useKubeconfig(rt)).To(Succeed())
			Expect(statesOf(rt)).To(Equal([]kimv1.State{kimv1.StateReady}))
		})

		It("is not blocked by a request for a retry that was left on the Shoot", func() {
			startOperator()
			rt := provision(sample("aws"), onSharedCluster)
			operate(rt, "retry")
			kimctl(0, "rotate", rt.Name, "--revoke", "--yes", "--timeout=30s")
			Expect(phase(rt)).To(Equal(gardener.RotationCompleted))
		})

		It("does not settle for a rotation that began before the request", func() {
			startOperator()
			rt := provision(sample("aws"), onSharedCluster)
			operate(rt, "rotate-ca-start")
			Eventually(phase).WithArguments(rt).Should(Equal(gardener.RotationPrepared))
			earlier := metav1.NewTime(shoot.CARotation(shootOf(rt)).LastInitiationTime.AddDate(0, 0, -1))
			editShootStatus(rt, func(status *gardener.ShootStatus) {
				status.Credentials.Rotation.CertificateAuthorities.LastInitiationTime = &earlier
			})
			awaitQuiet()
			kimctl(0, "rotate", rt.Name, "--revoke", "--yes")
			Expect(shoot.CARotation(shootOf(rt))).To(And(HaveField("Phase", gardener.RotationCompleted), HaveField("LastInitiationTime.Time", BeTemporally(">", earlier.Time))))
		})
	})
})

var _ = It("A new shared login tenant is a reported difference, which only a forced update applies", func() {
	operator := startOperator()
	rt, own := provision(sample("aws"), protection), provision(sample("aws"), onSharedCluster, logins("own"))
	operator.Kill()
	startOperator(configWith("kyma-shared", "kyma-next"), "--cluster-resync-period=1s")
	Eventually(current(rt)).Should(haveCondition(kimv1.ConditionShootInSync, false, kimv1.ReasonDiffers, "cluster.defaultSharedIASTenant.clientID"))

	By("editing, repairing and rescuing the Runtime")
	update(rt, administrators("next"))
	Eventually(current(rt)).Should(beReady())
	Expect(clusterOf(rt).Delete(ctx, openIDConnect("kyma-oidc-0"))).To(Succeed())
	Eventually(loginsOf).WithArguments(rt).Should(Equal([]string{"kyma-shared"}))
	expectHeld(rt, kimv1.ReasonDeletionProtected)
	kimctl(0, "rescue", rt.Name, "--yes", "--dir", GinkgoT().TempDir())
	Expect(loginsOf(rt)).To(Equal([]string{"kyma-shared"}))
	Expect(current(own)()).To(haveCondition(kimv1.ConditionShootInSync, true, ""))

	generation := shootOf(rt).Generation
	forceUpdate(current(rt)())
	Expect(loginsOf(rt)).To(Equal([]string{"kyma-next"}))
	Eventually(current(rt)).Should(haveCondition(kimv1.ConditionShootInSync, true, ""))
	Expect(shootOf(rt).Generation).To(Equal(generation))
	Expect(loginsOf(provision(sample("aws")))).To(Equal([]string{"kyma-next"}))
})
