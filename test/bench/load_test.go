package bench_test

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	clientv3 "go.etcd.io/etcd/client/v3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/kubeconfig"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

// models is how many different Runtimes a loaded fleet is copied from.
const models = 100

// load makes a fleet whose Runtimes have the same administrators. They share one cluster, so with others each resync would have something to repair.
func (r *rig) load(count int, address string) []*kimv1.Runtime {
	return r.loadCopies(r.varied(min(count, models)), count, address)
}

// loadCopies provisions some Runtimes, and copies all that they store straight into etcd, under other names of
// the same length. Through the API servers, 10,000 would take a quarter of an hour. With an address, the
// copies' kubeconfigs and Shoots point there. No operator runs afterwards.
func (r *rig) loadCopies(originals []*kimv1.Runtime, count int, address string) []*kimv1.Runtime {
	operator := r.startOperator(unlimited...)
	r.store(originals)
	for _, rt := range originals {
		r.Eventually(func() (map[string]string, error) {
			err := r.KCP.Get(r.b.Context(), client.ObjectKeyFromObject(rt), rt)
			return rt.Annotations, err
		}).WithPolling(50 * time.Millisecond).Should(HaveKey(kimv1.AnnotationProvisioned))
	}
	r.awaitQuiet()
	operator.Kill()

	for _, rt := range originals {
		r.Expect(r.KCP.Get(r.b.Context(), client.ObjectKeyFromObject(rt), rt)).To(Succeed())
		r.fillHistory(rt)
	}
	stores := []*store{r.open(r.KCP), r.open(r.Garden)}
	var copiers []func(name string)
	for _, rt := range originals {
		copiers = append(copiers, r.copier(rt, stores, address))
	}
	fleet := make([]*kimv1.Runtime, count)
	for i := range fleet {
		r.serial++
		fleet[i] = &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: nameOf(r.serial), Generation: 1}}
		copiers[i%len(copiers)](fleet[i].Name)
	}
	r.lastOf(fleet, "Ready 1")
	r.lastOf(fleet, "built")
	return fleet
}

// copier returns a function that stores a Runtime and all its objects once more.
func (r *rig) copier(model *kimv1.Runtime, stores []*store, address string) func(name string) {
	ctx, live, secret := r.b.Context(), &gardener.Shoot{}, &corev1.Secret{}
	r.Expect(r.Garden.Get(ctx, client.ObjectKey{Namespace: landscape.ProjectNamespace, Name: model.Name}, live)).To(Succeed())
	r.Expect(r.KCP.Get(ctx, client.ObjectKey{Namespace: kimv1.Namespace, Name: "kubeconfig-" + model.Name}, secret)).To(Succeed())

	hashOfInfo := func(name string) string {
		rt := model.DeepCopy()
		rt.Labels[kimv1.LabelRuntimeID] = name
		info := cluster.InfoOf(rt, live, rt.Spec.Shoot.Region) // The rig binds each Shoot to the Seed in its region.
		info.LastReconcileTime = metav1.Time{}
		return shoot.Hash(info)
	}
	modelsHash := hashOfInfo(model.Name)
	r.Expect(json.Marshal(model.Status)).To(ContainSubstring(modelsHash), "the operator hashes the provisioning info in another way")

	annotationsFor := r.annotator(secret, live)
	server, err := url.Parse(live.Status.AdvertisedAddresses[0].URL)
	r.Expect(err).NotTo(HaveOccurred())
	address = cmp.Or(address, server.Host)

	return func(name string) {
		// The operator uses a kubeconfig only if it names the Shoot and one of its addresses, so both change in both.
		pairs := []string{model.Name, name, server.Host, address}
		data := strings.NewReplacer(pairs...).Replace(string(secret.Data["config"]))
		for key, value := range annotationsFor([]byte(data)) {
			if value != secret.Annotations[key] {
				pairs = append(pairs, secret.Annotations[key], value)
			}
		}
		pairs = append(pairs, string(model.UID), string(uuid.NewUUID()), modelsHash, hashOfInfo(name))
		replacer := strings.NewReplacer(append(pairs, r.digestPairs(model, live, strings.NewReplacer(pairs...))...)...)
		for _, s := range stores {
			r.Expect(s.entries[model.Name]).NotTo(BeEmpty(), "nothing is stored for "+model.Name)
			for _, entry := range s.entries[model.Name] {
				value := replacer.Replace(entry.value)
				r.Expect(value).To(HaveLen(len(entry.value)), "protobuf stores the length of each field")
				r.Expect(s.etcd.Put(ctx, replacer.Replace(entry.key), value)).Error().NotTo(HaveOccurred())
			}
		}
	}
}

// digestPairs returns each digest in the garden's copy of the model, followed by that of the renamed Runtime.
func (r *rig) digestPairs(model *kimv1.Runtime, live *gardener.Shoot, renamer *strings.Replacer) []string {
	text, err := json.Marshal(model)
	r.Expect(err).NotTo(HaveOccurred())
	renamed, renamedShoot := &kimv1.Runtime{}, live.DeepCopy()
	r.Expect(json.Unmarshal([]byte(renamer.Replace(string(text))), renamed)).To(Succeed())
	renamedShoot.Annotations[kimv1.AnnotationShootApplied] = renamer.Replace(live.Annotations[kimv1.AnnotationShootApplied])
	from, found := runtimecopy.Of(live)
	r.Expect(found).To(BeTrue(), "the garden has no copy of "+model.Name)
	to := runtimecopy.Next(renamed, renamedShoot, 0, from.Records)
	return []string{from.Revision.Digest, to.Revision.Digest, from.SpecDigest, to.SpecDigest, from.ContentDigest, to.ContentDigest, from.AppliedDigest, to.AppliedDigest}
}

// annotator returns a function that gives the Secret's annotations for a changed kubeconfig, since they hold its checksum.
func (r *rig) annotator(secret *corev1.Secret, live *gardener.Shoot) func(data []byte) map[string]string {
	issued, err := time.Parse(time.RFC3339, secret.Annotations[kimv1.AnnotationLastSync])
	r.Expect(err).NotTo(HaveOccurred())
	config, err := clientcmd.RESTConfigFromKubeConfig(secret.Data["config"])
	r.Expect(err).NotTo(HaveOccurred())
	certificate, err := tls.X509KeyPair(config.CertData, config.KeyData)
	r.Expect(err).NotTo(HaveOccurred())
	annotationsFor := func(data []byte) map[string]string {
		return kubeconfig.Annotations(data, live, issued, certificate.Leaf.NotAfter)
	}
	for key, value := range annotationsFor(secret.Data["config"]) {
		r.Expect(secret.Annotations).To(HaveKeyWithValue(key, value), "the operator annotates its Secrets in another way")
	}
	return annotationsFor
}

type store struct {
	etcd *clientv3.Client
	// entries holds what was stored for each Runtime, by its name.
	entries map[string][]entry
}

type entry struct{ key, value string }

func (r *rig) open(server *landscape.Server) *store {
	etcd, err := clientv3.New(clientv3.Config{Endpoints: []string{server.Etcd}, DialTimeout: 10 * time.Second})
	r.Expect(err).NotTo(HaveOccurred())
	r.b.Cleanup(func() { _ = etcd.Close() })
	all, err := etcd.Get(r.b.Context(), "/", clientv3.WithPrefix())
	r.Expect(err).NotTo(HaveOccurred())
	s := &store{etcd: etcd, entries: map[string][]entry{}}
	for _, stored := range all.Kvs {
		if key := string(stored.Key); benchName.MatchString(key) && !strings.Contains(key, "/events/") {
			name := benchName.FindString(key)
			s.entries[name] = append(s.entries[name], entry{key, string(stored.Value)})
		}
	}
	return s
}

func (s *store) shootKey(name string) string {
	i := slices.IndexFunc(s.entries[name], func(e entry) bool { return strings.Contains(e.key, "/shoots/") })
	return s.entries[name][i].key
}
