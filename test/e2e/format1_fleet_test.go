package e2e_test

import (
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"os"
	"path"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	clientv3 "go.etcd.io/etcd/client/v3"
	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// Format 1 is what the first release stores: the Shoot's last-applied record, status.checkpoint,
// the kubeconfig Secret's annotations, and the names and marks of its objects inside a cluster.
const format1Dir = "testdata/format1"

// format1Fleet has one Runtime for each provider.
type format1Fleet struct {
	// withFeatures has an ACL, a registry cache, a dedicated audit log, more pools and its own logins.
	withFeatures *kimv1.Runtime
	// suspended holds back a change of its main pool's maximum.
	suspended *kimv1.Runtime
	// updating waits for Gardener to change its main pool's maximum.
	updating *kimv1.Runtime
	// takenOver has its last-applied record in status.checkpoint.baseline, and none on its Shoot.
	takenOver *kimv1.Runtime
	// plain and hibernated use the shared cluster, which only plain's objects are in.
	plain, hibernated *kimv1.Runtime
}

// newFormat1Fleet describes the Runtimes as they are before their edits. It stores nothing.
func newFormat1Fleet() format1Fleet {
	named := func(provider string) *kimv1.Runtime {
		rt := sample(provider)
		rt.Name = "f1-" + provider
		rt.Labels[kimv1.LabelRuntimeID], rt.Spec.Shoot.Name = rt.Name, rt.Name
		return rt
	}
	return format1Fleet{
		withFeatures: named("aws"), suspended: named("azure"), updating: named("gcp"),
		takenOver: named("openstack"), plain: named("alicloud"), hibernated: named("gdch"),
	}
}

func (f format1Fleet) awake() []*kimv1.Runtime {
	return []*kimv1.Runtime{f.withFeatures, f.suspended, f.updating, f.takenOver, f.plain}
}

func (f format1Fleet) all() []*kimv1.Runtime {
	return append(f.awake(), f.hibernated)
}

// prepareAllFeatures returns the operator's flags, and the address of its listener for registry caches.
func prepareAllFeatures() (flags []string, listener string) {
	GinkgoHelper()
	install(world.KCP, "samples/features/acl.yaml")
	prepareAuditLogs()
	prepareBootstrapper()
	flags, listener = prepareRegistryCache()
	return append(append(flags, aclFlag, dedicatedAuditFlag), bootstrapperFlags...), listener
}

// load stores the recorded objects in KCP, the garden and the clusters.
func (f format1Fleet) load() {
	GinkgoHelper()
	play(f.updating, landscape.Script{Hold: true})
	inTheGarden := recordedObjects(format1Dir, "garden.yaml")
	var clusters errgroup.Group
	for _, object := range inTheGarden {
		if object.GetKind() == "Shoot" {
			live := decode[gardener.Shoot](object)
			clusters.Go(func() (err error) {
				err = world.Gardenlet.Publish(ctx, live, live.Name == f.plain.Name || live.Name == f.hibernated.Name)
				if err == nil {
					object.Object["status"], err = runtime.DefaultUnstructuredConverter.ToUnstructured(&live.Status)
				}
				return err
			})
		}
	}
	Expect(clusters.Wait()).To(Succeed())
	putInEtcd(world.Garden, inTheGarden)

	shared := clusterOf(f.plain)
	emptySharedCluster(shared)
	DeferCleanup(emptySharedCluster, shared)
	for _, rt := range f.awake() {
		putInEtcd(clusterOf(rt).Server, recordedObjects(format1Dir, "cluster-"+rt.Name+".yaml"))
	}
	addCacheModule(f.withFeatures)
	putInEtcd(clusterOf(f.withFeatures).Server, recordedObjects(format1Dir, "registry-cache.yaml"))

	inKCP := recordedObjects(format1Dir, "kcp.yaml")
	for _, rt := range f.all() {
		for _, object := range inKCP {
			if object.GetKind() == "Secret" && object.GetName() == "kubeconfig-"+rt.Name {
				fillFormat1Secret(object, adminKubeconfig(rt, 24*time.Hour))
			}
		}
	}
	putInEtcd(world.KCP, inKCP)
}

func recordedObjects(dir, file string) []*unstructured.Unstructured {
	GinkgoHelper()
	objects, err := landscape.ReadObjects(os.DirFS(dir), file)
	Expect(err).NotTo(HaveOccurred())
	return objects
}

// putInEtcd goes past the API server, which would give each object a new UID and generation. Those cannot be
// substituted in the records: a RegistryCacheConfig's UID is an input of a hash, and of a garden Secret's name.
func putInEtcd(server *landscape.Server, objects []*unstructured.Unstructured) {
	GinkgoHelper()
	etcd, err := clientv3.New(clientv3.Config{Endpoints: []string{server.Etcd}, DialTimeout: 10 * time.Second})
	Expect(err).NotTo(HaveOccurred())
	defer func() { Expect(etcd.Close()).To(Succeed()) }()
	for _, object := range objects {
		resource, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
		prefix := "/registry/" + resource.Group
		switch resource.Group {
		case appsv1.GroupName, rbacv1.GroupName:
			prefix = "/registry"
		case gardener.GroupName:
			prefix = "/registry-gardener/" + resource.Group
		}
		text, err := object.MarshalJSON()
		Expect(err).NotTo(HaveOccurred())
		Expect(etcd.Put(ctx, path.Join(prefix, resource.Resource, object.GetNamespace(), object.GetName()), string(text))).Error().NotTo(HaveOccurred())
		Expect(fieldOf(server, object.DeepCopy(), "metadata", "uid")).To(BeEquivalentTo(object.GetUID()))
	}
}

// emptySharedCluster removes what the operator has put there. The landscape does so only for the other clusters.
func emptySharedCluster(shared *landscape.Cluster) {
	GinkgoHelper()
	Expect(shared.DeleteAllOf(ctx, &rbacv1.ClusterRoleBinding{}, client.MatchingLabels(managedBinding))).To(Succeed())
	Expect(shared.DeleteAllOf(ctx, openIDConnect(""))).To(Succeed())
	Expect(shared.RemoveNamespace(ctx, "kyma-system", &corev1.ConfigMap{}, &corev1.Secret{}, &appsv1.Deployment{})).To(Succeed())
}

// fillFormat1Secret puts a fresh kubeconfig in a recorded Secret, since the recording has no keys. This is a
// frozen copy of how format 1 annotates one, and must not follow changes to the operator.
func fillFormat1Secret(secret *unstructured.Unstructured, kubeconfig []byte) {
	GinkgoHelper()
	const lastSyncKey, issueKey = "operator.kyma-project.io/last-sync", "operator.kyma-project.io/issue"
	config, err := clientcmd.RESTConfigFromKubeConfig(kubeconfig)
	Expect(err).NotTo(HaveOccurred())
	certificate, err := tls.X509KeyPair(config.CertData, config.KeyData)
	Expect(err).NotTo(HaveOccurred())

	annotations := secret.GetAnnotations()
	lastSync, expiry := time.Now().UTC().Format(time.RFC3339), certificate.Leaf.NotAfter.UTC().Format(time.RFC3339)
	// The third field depends only on the Shoot's UID and status, which are as recorded.
	authority, sum := strings.Fields(annotations[issueKey])[2], sha256.Sum256([]byte(string(kubeconfig)+expiry))
	annotations[lastSyncKey] = lastSync
	annotations[issueKey] = strings.Join([]string{lastSync, expiry, authority, base64.RawURLEncoding.EncodeToString(sum[:9])}, " ")
	secret.SetAnnotations(annotations)
	secret.Object["data"] = map[string]any{"config": base64.StdEncoding.EncodeToString(kubeconfig)}
}
