package e2e_test

import (
	"os"
	"path/filepath"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// loadFormat2 stores the recorded objects, and returns the Runtimes by their roles.
func loadFormat2() map[string]*kimv1.Runtime {
	GinkgoHelper()
	fleet := map[string]*kimv1.Runtime{}
	inTheGarden := recordedObjects(format2Dir, "garden.yaml")
	for _, object := range inTheGarden {
		if object.GetKind() != "Shoot" {
			continue
		}
		live, role := decode[gardener.Shoot](object), object.GetName()[len("f2-"):]
		fleet[role] = format2Runtime(role)
		play(fleet[role], landscape.Script{Hold: role == "updating", SharedCluster: role != "edited"})
		Expect(world.Gardenlet.Publish(ctx, live, role != "edited")).To(Succeed())
		status, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&live.Status)
		Expect(err).NotTo(HaveOccurred())
		object.Object["status"] = status
	}
	putInEtcd(world.Garden, inTheGarden)
	putInEtcd(clusterOf(fleet["edited"]).Server, recordedObjects(format2Dir, "cluster-f2-edited.yaml"))

	inKCP := recordedObjects(format2Dir, "kcp.yaml")
	for _, object := range inKCP {
		if object.GetKind() == "Secret" {
			fillFormat1Secret(object, adminKubeconfig(fleet[object.GetName()[len("kubeconfig-f2-"):]], 24*time.Hour))
		}
	}
	putInEtcd(world.KCP, inKCP)
	return fleet
}

var _ = It("A fleet of format 2 keeps its histories, its holds, its brake and its rollouts", Label("recordings"), func() {
	fleet := loadFormat2()
	edited, shootsBefore := fleet["edited"], map[string]*gardener.Shoot{}
	for role, rt := range fleet {
		shootsBefore[role] = shootOf(rt)
	}
	history, bindings, providers, kubeconfig := current(edited)().Status.History, bindingsOf(edited), providersOf(edited), kubeconfigOf(edited)
	Expect(history).To(HaveLen(3))
	halted := rolloutNamed("halted").Status

	// The brake is off, as after a rollback of the flags.
	startOperator(newerDefaults(), "--cluster-resync-period=1s")
	By("going on with the running rollout, whose forced update had not reached its Shoot")
	Eventually(shootOf).WithArguments(fleet["forced"]).Should(HaveField("Spec.Provider.Workers", ConsistOf(HaveField("Machine.Image.Version", HaveValue(Equal("1877.10.0"))))))
	onSharedCluster(fleet["updating"])
	awaitRollout("running", "Completed")
	Expect(rolloutNamed("running").Status.Progress).To(Equal("3/3"))

	By("changing nothing else")
	Expect(verdictOf("halted")).To(HavePrefix("Halted TooManyFailures"))
	Expect(rolloutNamed("halted").Status).To(And(HaveField("Failures", halted.Failures), HaveField("Stages", halted.Stages)))
	for _, role := range []string{"edited", "held", "protected", "failed", "spared"} {
		expectOnlyCopy(fleet[role], shootsBefore[role])
	}
	Expect(current(edited)()).To(And(beReady(), HaveField("Status.History", history)))
	Expect(statesOf(edited)).To(Equal([]kimv1.State{kimv1.StateReady}))
	Expect([]any{bindingsOf(edited), providersOf(edited), kubeconfigOf(edited)}).To(Equal([]any{bindings, providers, kubeconfig}))
	Expect(current(fleet["held"])()).To(be(kimv1.StateTerminating, kimv1.ReasonDeletionHeld))
	Expect(current(fleet["protected"])()).To(be(kimv1.StateTerminating, kimv1.ReasonDeletionProtected))
	Expect(storedBrake()).To(And(HaveField("TrippedAt", Not(BeNil())), HaveField("Marks", ConsistOf(HaveField("Shoot", "f2-gone")))))

	By("finishing the interrupted rescue, and ending the holds")
	dir := GinkgoT().TempDir()
	Expect(os.CopyFS(dir, os.DirFS(filepath.Join(format2Dir, "rescue")))).To(Succeed())
	kimctl(0, "rescue", "f2-rescued", "f2-protected", "--yes", "--dir", dir)
	expectOnlyCopy(fleet["rescued"], shootsBefore["rescued"])
	Expect(current(fleet["rescued"])()).To(And(beReady(), HaveField("Status.History", HaveLen(1))))
	kimctl(0, "deletions", "release", "--yes")
	expectGone(fleet["held"])
})
