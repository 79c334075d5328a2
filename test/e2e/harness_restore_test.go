package e2e_test

import (
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	gomegatypes "github.com/onsi/gomega/types"
	clientv3 "go.etcd.io/etcd/client/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/test/landscape"
)

// lose removes a Runtime behind the operator's back, as the loss of KCP does.
func lose(rt *kimv1.Runtime) {
	GinkgoHelper()
	inEtcd(world.KCP, func(etcd *clientv3.Client) { Expect(etcd.Delete(ctx, etcdKeyOf(rt))).Error().NotTo(HaveOccurred()) })
}

// loseKCP leaves nothing of the fleet in KCP.
func loseKCP(fleet ...*kimv1.Runtime) {
	GinkgoHelper()
	for _, rt := range fleet {
		lose(rt)
		for _, object := range []client.Object{gardenerClusterOf(rt), secretOf(rt)} {
			Expect(client.IgnoreNotFound(world.KCP.Delete(ctx, object))).To(Succeed())
		}
	}
}

// manifestOf is what a backup tool keeps of a Runtime.
func manifestOf(rt *kimv1.Runtime) *kimv1.Runtime {
	rt = rt.DeepCopy()
	return &kimv1.Runtime{Spec: rt.Spec, ObjectMeta: metav1.ObjectMeta{
		Namespace: rt.Namespace, Name: rt.Name, Labels: rt.Labels, Annotations: rt.Annotations, Finalizers: rt.Finalizers,
	}}
}

// restore replaces a Runtime by its copy from a backup: a new UID, generation 1, and no status.
func restore(backup *kimv1.Runtime) *kimv1.Runtime {
	GinkgoHelper()
	lose(backup)
	world.Traffic.Reset()
	return create(manifestOf(backup))
}

// snapshotOf returns a function that puts a Runtime back in etcd as it is now, with its UID, its generation and its status.
func snapshotOf(rt *kimv1.Runtime) (restoreEtcd func()) {
	GinkgoHelper()
	var stored []byte
	inEtcd(world.KCP, func(etcd *clientv3.Client) {
		reply, err := etcd.Get(ctx, etcdKeyOf(rt))
		Expect(err).NotTo(HaveOccurred())
		stored = reply.Kvs[0].Value
	})
	key := etcdKeyOf(rt)
	return func() {
		inEtcd(world.KCP, func(etcd *clientv3.Client) { Expect(etcd.Put(ctx, key, string(stored))).Error().NotTo(HaveOccurred()) })
	}
}

func etcdKeyOf(rt *kimv1.Runtime) string {
	return "/registry/" + kimv1.GroupVersion.Group + "/runtimes/" + kimv1.Namespace + "/" + rt.Name
}

func inEtcd(server *landscape.Server, do func(*clientv3.Client)) {
	GinkgoHelper()
	etcd, err := clientv3.New(clientv3.Config{Endpoints: []string{server.Etcd}, DialTimeout: 10 * time.Second})
	Expect(err).NotTo(HaveOccurred())
	defer func() { Expect(etcd.Close()).To(Succeed()) }()
	do(etcd)
}

// awaitCopy waits until the garden has the Runtime as it is. Ready does not wait for that.
func awaitCopy(rt *kimv1.Runtime) {
	GinkgoHelper()
	Eventually(isCopied, meddlingPatience).WithArguments(rt).Should(BeTrue(), "the garden's copy of %s", rt.Name)
}

func isCopied(rt *kimv1.Runtime) bool {
	header, _ := runtimecopy.Of(shootOf(rt))
	stored := current(rt)()
	return header.UID == stored.UID && header.ContentDigest == runtimecopy.ContentOf(stored).Digest()
}

// dropCopy leaves a Shoot as an earlier release would have.
func dropCopy(rt *kimv1.Runtime) {
	GinkgoHelper()
	editShoot(rt, func(live *gardener.Shoot) { delete(live.Annotations, kimv1.AnnotationShootCopy) })
}

func beOutdated(words ...string) gomegatypes.GomegaMatcher {
	return be(kimv1.StatePending, kimv1.ReasonMayBeOutdated, words...)
}

func poolsOf(rt *kimv1.Runtime) []string {
	GinkgoHelper()
	return poolNames(shootOf(rt))
}

func poolNames(live *gardener.Shoot) (names []string) {
	for _, worker := range live.Spec.Provider.Workers {
		names = append(names, worker.Name)
	}
	return names
}

// expectOnlyCopy waits for the one write that a takeover makes, and expects it to start no operation.
func expectOnlyCopy(rt *kimv1.Runtime, before *gardener.Shoot) {
	GinkgoHelper()
	awaitCopy(rt)
	Expect(shootOf(rt)).To(And(HaveField("Generation", before.Generation), HaveField("Spec", before.Spec), HaveField("Labels", before.Labels)))
}

// acceptRuntime waits for the hold of a restored Runtime, and takes the Runtime's side as the status says.
func acceptRuntime(rt *kimv1.Runtime) {
	GinkgoHelper()
	Eventually(current(rt)).Should(beOutdated())
	_, token, _ := strings.Cut(current(rt)().Summary().Message, kimv1.AnnotationAccept+"=")
	update(rt, annotate(kimv1.AnnotationAccept, token))
}
