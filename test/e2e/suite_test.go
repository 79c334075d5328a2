// Package e2e_test runs the operator, with only the rights in config/, on a real landscape.
package e2e_test

import (
	"context"
	"crypto/sha256"
	"os"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

var (
	ctx   = context.Background()
	world *landscape.Landscape
)

func TestEndToEnd(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(patience)
	SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	SetDefaultConsistentlyDuration(400 * time.Millisecond)
	SetDefaultConsistentlyPollingInterval(50 * time.Millisecond)
	RunSpecs(t, "End to end")
}

var _ = BeforeSuite(func() {
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	// This process has read the variable. The API servers would obey it too, and be slow.
	Expect(os.Unsetenv("KUBE_CACHE_MUTATION_DETECTOR")).To(Succeed())
	// Some twenty servers share the cores. With one thread and fewer collections each, they need a fifth less CPU.
	GinkgoT().Setenv("GOMAXPROCS", "1")
	GinkgoT().Setenv("GOGC", "200")
	debug.SetGCPercent(400)
	var err error
	world, err = landscape.Start(ctx, landscape.Options{Bin: landscape.RepositoryBin(), Intercept: true, GardenArgs: []string{"--reuse-keys"}})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(world.Stop)
})

// inShare is true of every spec, unless KIM_SPEC_SHARE has a text that picks a fifth of them.
func inShare(spec string) bool {
	share := os.Getenv("KIM_SPEC_SHARE")
	return share == "" || sha256.Sum256([]byte(share + spec))[0]%5 == 0
}

// Each spec starts with an empty fleet, and with no operator.
var _ = BeforeEach(func() {
	if !inShare(CurrentSpecReport().FullText()) {
		Skip("not in this share of the specs")
	}
	world.Traffic.Reset()
	DeferCleanup(emptyFleet)
	recordHistory()
})

// emptyFleet does without the operator, which a spec may have left in any state.
func emptyFleet() {
	world.Traffic.Inject(nil)
	world.Traffic.DelayWatches(0)
	inKCP := client.InNamespace(kimv1.Namespace)
	var runtimes kimv1.RuntimeList
	Expect(world.KCP.List(ctx, &runtimes)).To(Succeed())
	for i := range runtimes.Items {
		Expect(client.IgnoreNotFound(world.KCP.Patch(ctx, &runtimes.Items[i], merge(`{"metadata":{"finalizers":null}}`)))).To(Succeed())
	}
	for _, kind := range []client.Object{&kimv1.RuntimeRollout{}, &kimv1.RolloutCalendar{}, &kimv1.Runtime{}, &kimv1.GardenerCluster{}, &corev1.Secret{}, &corev1.ConfigMap{}, &coordinationv1.Lease{}} {
		Expect(world.KCP.DeleteAllOf(ctx, kind, inKCP)).To(Succeed())
	}
	for _, live := range shoots() {
		removeShoot(live.Name)
	}
	Eventually(shoots).Should(BeEmpty())
	releaseReferences()
	for _, name := range loginConfigMaps() {
		Expect(client.IgnoreNotFound(world.Garden.Delete(ctx, &corev1.ConfigMap{ObjectMeta: inGarden(shoot.LoginPrefix + name)}))).To(Succeed())
	}
}

// releaseReferences does what Gardener's reference controller would do when it sees the next Shoot. It leaves its
// finalizer on what two Shoots shared if they go at the same time, and the next spec could not create that again.
func releaseReferences() {
	GinkgoHelper()
	for _, kind := range []string{"ConfigMapList", "SecretList"} {
		list := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: kind}}
		Expect(world.Garden.List(ctx, list, client.InNamespace(landscape.ProjectNamespace))).To(Succeed())
		for i := range list.Items {
			if object := &list.Items[i]; slices.Contains(object.Finalizers, constants.ReferenceProtectionFinalizerName) {
				Expect(client.IgnoreNotFound(world.Garden.Patch(ctx, object, merge(`{"metadata":{"finalizers":null}}`)))).To(Succeed())
			}
		}
	}
}

// removeShoot deletes a Shoot behind the operator's back.
func removeShoot(name string) {
	GinkgoHelper()
	world.Gardenlet.Play(name, landscape.Script{})
	live := &gardener.Shoot{ObjectMeta: inGarden(name)}
	Eventually(func() error {
		err := world.Garden.Patch(ctx, live, merge(`{"metadata":{"annotations":{"confirmation.gardener.cloud/deletion":"true","gardener.cloud/operation":"retry"}}}`))
		if err == nil {
			err = world.Garden.Delete(ctx, live)
		}
		return client.IgnoreNotFound(err)
	}).Should(Succeed())
}

func merge(patch string) client.Patch {
	return client.RawPatch(types.MergePatchType, []byte(patch))
}

// patience is for a busy machine. How fast things happen is for the benchmarks to say.
const patience = 45 * time.Second

// allowForLargeObjects is for a spec with a Runtime of a megabyte, on which each pass takes seconds under the race detector.
func allowForLargeObjects() {
	SetDefaultEventuallyTimeout(5 * time.Minute)
	DeferCleanup(SetDefaultEventuallyTimeout, patience)
}
