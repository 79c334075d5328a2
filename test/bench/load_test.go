package bench_test

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	clientv3 "go.etcd.io/etcd/client/v3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

// models is how many kinds of Runtime a loaded fleet has. The caches hold equal values once, so a
// fleet of one kind would flatter them.
const models = 100

// load provisions some Runtimes, and copies all that they store straight into etcd, under other names of
// the same length. Through the API servers, 10,000 would take a quarter of an hour. With an address, the
// copies' kubeconfigs point there. No operator runs afterwards.
func (r *rig) load(count int, address string) []*kimv1.Runtime {
	operator, originals := r.startOperator(unlimited...), make([]*kimv1.Runtime, min(count, models))
	for i := range originals {
		rt := r.newRuntime()
		rt.Spec.Shoot.Provider.Workers[0].Maximum += int32(i)
		rt.Spec.Shoot.Networking.Nodes = kimv1.Network(fmt.Sprintf("10.%d.0.0/16", 250-i))
		rt.Spec.Security.Administrators = []string{fmt.Sprintf("admin-of-%d@example.org", i)}
		for _, label := range []string{kimv1.LabelInstanceID, kimv1.LabelGlobalAccountID, kimv1.LabelSubaccountID, kimv1.LabelKymaName} {
			rt.Labels[label] = string(uuid.NewUUID())
		}
		originals[i] = rt
	}
	r.forEach(originals, func(ctx context.Context, rt *kimv1.Runtime) error { return r.KCP.Create(ctx, rt) })
	for _, rt := range originals {
		r.Eventually(func() (map[string]string, error) {
			err := r.KCP.Get(r.b.Context(), client.ObjectKeyFromObject(rt), rt)
			return rt.Annotations, err
		}).WithPolling(50 * time.Millisecond).Should(HaveKey(kimv1.AnnotationProvisioned))
	}
	operator.Kill()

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

	infoHash := func(name string) string {
		rt := model.DeepCopy()
		rt.Labels[kimv1.LabelRuntimeID] = name
		info := cluster.InfoOf(rt, live, rt.Spec.Shoot.Region)
		info.LastReconcileTime = metav1.Time{}
		return shoot.Hash(info)
	}
	// The first replacement keeps the names inside the kubeconfig, and so its checksum.
	kubeconfig := string(secret.Data["config"])
	common := []string{kubeconfig, kubeconfig}
	if address != "" {
		server, err := url.Parse(live.Status.AdvertisedAddresses[0].URL)
		r.Expect(address, err).To(HaveLen(len(server.Host)))
		common = []string{kubeconfig, strings.ReplaceAll(kubeconfig, server.Host, address), "kyma-project.io/issue", "kyma-project.io/stale"}
	}

	return func(name string) {
		replacements := slices.Concat(common, []string{model.Name, name, string(model.UID), string(uuid.NewUUID()), infoHash(model.Name), infoHash(name)})
		for _, s := range stores {
			r.Expect(s.entries[model.Name]).NotTo(BeEmpty(), "nothing is stored for "+model.Name)
			for _, entry := range s.entries[model.Name] {
				value := entry.value
				for i := 0; i < len(replacements); i += 2 {
					value = replaceOutside(value, replacements[i], replacements[i+1], common[1])
				}
				r.Expect(s.etcd.Put(ctx, strings.Replace(entry.key, model.Name, name, 1), value)).Error().NotTo(HaveOccurred())
			}
		}
	}
}

// replaceOutside replaces text everywhere but inside the part to keep.
func replaceOutside(text, old, with, keep string) string {
	parts := strings.Split(text, keep)
	for i := range parts {
		parts[i] = strings.ReplaceAll(parts[i], old, with)
	}
	return strings.Join(parts, keep)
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
	s, names := &store{etcd: etcd, entries: map[string][]entry{}}, regexp.MustCompile(`bench\d+`)
	for _, stored := range all.Kvs {
		if key := string(stored.Key); names.MatchString(key) && !strings.Contains(key, "/events/") {
			name := names.FindString(key)
			s.entries[name] = append(s.entries[name], entry{key, string(stored.Value)})
		}
	}
	return s
}
