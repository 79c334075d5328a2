package e2e_test

import (
	"regexp"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/deletion"
	"github.com/kyma-project/kim/test/landscape"
)

func deleteFleet() {
	GinkgoHelper()
	Expect(world.KCP.DeleteAllOf(ctx, &kimv1.Runtime{}, client.InNamespace(kimv1.Namespace))).To(Succeed())
}

func expectAllHeld(fleet ...*kimv1.Runtime) {
	GinkgoHelper()
	for _, rt := range fleet {
		Eventually(current(rt), meddlingPatience).Should(be(kimv1.StateTerminating, kimv1.ReasonDeletionHeld))
	}
	expectQuiet()
	for _, rt := range fleet {
		Expect(shootOf(rt)).To(HaveField("DeletionTimestamp", BeNil()))
	}
}

var _ = Describe("With no flag set", func() {
	It("a deletion waits, can be rescued meanwhile, and goes on at once when it is confirmed", func() {
		operator := startOperator()
		fleet := provisionFleet(4)
		operator.Kill()
		startWithDefaults()
		began := time.Now()
		for _, rt := range fleet[:2] {
			expectHeld(rt, kimv1.ReasonDeletionDelayed)
		}
		startsAt := regexp.MustCompile(`\S+Z`).FindString(current(fleet[0])().Summary().Message)
		Expect(time.Parse(time.RFC3339, startsAt)).To(BeTemporally(">=", began.Add(59*time.Second)))
		Expect(kimctl(0, "deletions")).To(And(ContainSubstring("2 waiting for the delay"), ContainSubstring("Its limit is 20 production Runtimes")))

		kimctl(0, "rescue", fleet[0].Name, "--yes", "--dir", GinkgoT().TempDir())
		kimctl(0, "deletions", "confirm", fleet[1].Name, "--yes")
		expectGone(fleet[1])
		Expect(current(fleet[0])()).To(And(beReady(), HaveField("Annotations", Not(HaveKey(kimv1.AnnotationProtection)))))
	})

	It("a single deletion needs nobody, once its minute has passed", func() {
		newInProcess([]string{"--leader-elect=false"}).start()
		rt := provisionFleet(1)[0]
		expectHeld(rt, kimv1.ReasonDeletionDelayed)
		Expect(shootOf(rt)).To(HaveField("DeletionTimestamp", BeNil()))
		advanceClock(61 * time.Second)
		Eventually(current(rt), "30s").Should(BeNil())
		expectGone(rt)
	})

	It("the deletion of a whole fleet loses no cluster, whatever the flags and the ConfigMap are afterwards", func() {
		operator := startOperator()
		fleet := append(provisionFleet(2), provision(sample("aws"), purpose(gardener.ShootPurposeEvaluation), onSharedCluster))
		failedOrder := create(sample("no-seed"))
		Eventually(current(failedOrder)).Should(be(kimv1.StateFailed, kimv1.ReasonSeedNotFound))
		operator.Kill()
		operator = startWithDefaults()
		deleteFleet()
		Eventually(current(failedOrder)).Should(BeNil())
		expectAllHeld(fleet...)

		operator.Kill()
		kubectlInKCP("patch", "configmap", deletion.ConfigMapName, "-p", `{"data":{"brake":"{}"}}`)
		operator = startManager()
		Eventually(metricsOf(operator)).Should(And(haveJudged("runtime"), ContainSubstring("deletion_brake_tripped 1")))
		expectAllHeld(fleet...)
		Expect(kimctl(0, "deletions")).To(And(ContainSubstring("The brake tripped"), ContainSubstring("The brake is off")))

		kimctl(0, "deletions", "release", "--yes")
		Eventually(shoots).Should(BeEmpty())
	})
})

var _ = Describe("The deletion brake", func() {
	const limit = "--max-deletions-per-hour=1"
	brake := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: deletion.ConfigMapName}}

	It("holds clusters of every purpose once it has tripped, across restarts, until a person confirms them or releases it", func() {
		operator := startOperator(limit)
		trial := create(sample("aws"), purpose(gardener.ShootPurposeEvaluation), onSharedCluster)
		fleet := provisionFleet(4)
		deprovision(fleet[0])
		operator.Kill()
		operator = startOperator(limit)
		for _, rt := range append(fleet[1:], trial) {
			expectHeld(rt, kimv1.ReasonDeletionHeld)
		}
		Eventually(eventsOf).WithArguments(fleet[1]).Should(ContainElement("Warning/DeletionHeld"))
		Eventually(metricsOf(operator)).Should(And(ContainSubstring(`deletions_held{reason="DeletionHeld"} 4`), ContainSubstring("deletion_brake_tripped 1")))
		Expect(kimctl(0, "deletions")).To(MatchRegexp(`(?s)%s +%[1]s +demo-account +aws +production +\d+s +DeletionHeld.*4 deletions held, 0 under way.*The brake tripped`, fleet[1].Name))

		By("deleting an order that has failed")
		failed := sample("aws")
		play(failed, landscape.Script{Hold: true})
		Eventually(current(create(failed, production))).Should(HaveField("Status.ShootLastOperation", Not(BeNil())))
		Expect(world.KCP.Delete(ctx, failed)).To(Succeed())
		Eventually(current(failed)).Should(be(kimv1.StateTerminating, kimv1.ReasonShootDeleting))
		play(failed, landscape.Script{})
		expectGone(failed)

		By("losing its ConfigMap, and releasing more than the limit")
		Expect(world.KCP.Delete(ctx, brake.DeepCopy())).To(Succeed())
		Eventually(world.KCP.Get).WithArguments(ctx, client.ObjectKeyFromObject(brake), brake.DeepCopy()).Should(Succeed())
		Expect(kimctl(1, "deletions", "release", "--yes")).To(MatchRegexp(`4 deletions, which is more than its limit of 1.*kimctl rescue.*kimctl deletions confirm`))
		kubectlInKCP("patch", "configmap", deletion.ConfigMapName, "-p", `{"data":null}`)
		Eventually(storedBrake).Should(HaveField("Cause", ContainSubstring("released while it held 4")))
		expectAllHeld(append(fleet[1:], trial)...)

		By("confirming all but one, and releasing it")
		Expect(kimctl(1, "deletions", "confirm", fleet[1].Name)).To(ContainSubstring("not confirmed"))
		Eventually(startKimctl("y\n", "deletions", "confirm", fleet[1].Name, fleet[2].Name, trial.Name)).Should(gexec.Exit(0))
		Eventually(shoots).Should(HaveLen(1))
		Expect(kimctl(0, "deletions", "release", "--dry-run")).To(ContainSubstring("This deletes 1 cluster"))
		kimctl(0, "deletions", "release", "--yes")
		expectGone(fleet[3])
		Expect(storedBrake().TrippedAt).To(BeNil())
	})

	It("counts a burst that came while no manager ran, and lets a batch of trials go", func() {
		operator := startOperator()
		fleet := provisionFleet(4)
		var trials []*kimv1.Runtime
		for range 3 {
			trials = append(trials, provision(sample("aws"), purpose(gardener.ShootPurposeEvaluation), onSharedCluster))
		}
		operator.Kill()
		operator = startOperator(limit, "--deletion-delay=1s")
		for _, rt := range trials {
			Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
		}
		for _, rt := range trials {
			expectGone(rt)
		}

		operator.Kill()
		for _, rt := range fleet[:2] {
			Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
		}
		startOperator(limit)
		expectAllHeld(fleet[:2]...)
	})

	It("takes no failed order for a part of the fleet, no manifest for a confirmation, and no empty ConfigMap for a release", func() {
		startOperator("--max-deletions-per-hour=20", "--deletion-delay=1h")
		fleet := provisionFleet(3)
		for range 3 {
			Eventually(current(create(sample("no-seed"), production))).Should(be(kimv1.StateFailed, kimv1.ReasonSeedNotFound))
		}
		apply := func() {
			update(fleet[0], annotate(kimv1.AnnotationConfirmDeletion, "true"),
				annotate(corev1.LastAppliedConfigAnnotation, `{"metadata":{"annotations":{"`+kimv1.AnnotationConfirmDeletion+`":"true"}}}`))
		}
		apply()
		Eventually(current(fleet[0])).Should(HaveField("Annotations", Not(HaveKey(kimv1.AnnotationConfirmDeletion))))
		for _, rt := range fleet {
			Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
		}
		expectAllHeld(fleet...)

		apply()
		Expect(world.KCP.Update(ctx, brake.DeepCopy())).To(Succeed())
		Eventually(func() map[string]string {
			return find[corev1.ConfigMap](world.KCP, brake.Namespace, brake.Name).Data
		}).Should(HaveKeyWithValue(deletion.BrakeKey, ContainSubstring("trippedAt")))
		expectAllHeld(fleet...)
		kimctl(0, "deletions", "confirm", fleet[0].Name, "--yes")
		expectGone(fleet[0])
	})

	It("is not passed by an edit of the purpose, nor by a confirmation that was given long before, nor when it is damaged", func() {
		startOperator(limit)
		fleet := provisionFleet(3)
		update(fleet[0], purpose(gardener.ShootPurposeEvaluation))
		Eventually(current(fleet[0])).Should(beReady())
		update(fleet[0], maximum(11))
		Eventually(current(fleet[0])).Should(beReady())
		deprovision(fleet[0])
		Expect(storedBrake().Marks).To(ConsistOf(HaveField("NotProduction", false)))

		kubectlInKCP("patch", "configmap", deletion.ConfigMapName, "-p", `{"data":{"brake":"off"}}`)
		update(fleet[1], annotate(kimv1.AnnotationConfirmDeletion, "true"))
		Eventually(current(fleet[1])).Should(HaveField("Annotations", Not(HaveKey(kimv1.AnnotationConfirmDeletion))))
		expectHeld(fleet[1], kimv1.ReasonDeletionHeld)
		Expect(current(fleet[1])()).To(be(kimv1.StateTerminating, kimv1.ReasonDeletionHeld, "cannot be read"))
	})
})
