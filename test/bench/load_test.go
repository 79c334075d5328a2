package bench_test

import (
	"bytes"
	"fmt"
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
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

// load provisions one Runtime, and copies all that this stores straight into etcd, under other names of
// the same length. Through the API servers, 10,000 would take a quarter of an hour. With an address, the
// copies' kubeconfigs point there. No operator runs afterwards.
func (r *rig) load(count int, address string) []*kimv1.Runtime {
	ctx, operator := r.b.Context(), r.startOperator(unlimited...)
	model, live, secret := r.provision(1)[0], &gardener.Shoot{}, &corev1.Secret{}
	r.Eventually(func() (map[string]string, error) {
		err := r.KCP.Get(ctx, client.ObjectKeyFromObject(model), model)
		return model.Annotations, err
	}).Should(HaveKey(kimv1.AnnotationProvisioned))
	operator.Kill()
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

	fleet := make([]*kimv1.Runtime, count)
	stores := []*store{r.open(r.KCP, model.Name), r.open(r.Garden, model.Name)}
	for i := range fleet {
		r.serial++
		name := nameOf(r.serial)
		fleet[i] = &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: name, Generation: 1}}
		replacements := slices.Concat(common, []string{model.Name, name, string(model.UID), string(uuid.NewUUID()), infoHash(model.Name), infoHash(name)})
		for _, s := range stores {
			for key, value := range s.model {
				for i := 0; i < len(replacements); i += 2 {
					value = replaceOutside(value, replacements[i], replacements[i+1], common[1])
				}
				r.Expect(s.etcd.Put(ctx, strings.Replace(key, model.Name, name, 1), value)).Error().NotTo(HaveOccurred())
			}
		}
	}
	r.lastOf(fleet, "Ready 1")
	r.lastOf(fleet, "built")
	return fleet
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
	// model holds what is stored for the Runtime that gets copied, by key.
	model map[string]string
}

func (r *rig) open(server *landscape.Server, name string) *store {
	etcd, err := clientv3.New(clientv3.Config{Endpoints: []string{server.Etcd}, DialTimeout: 10 * time.Second})
	r.Expect(err).NotTo(HaveOccurred())
	r.b.Cleanup(func() { _ = etcd.Close() })
	all, err := etcd.Get(r.b.Context(), "/", clientv3.WithPrefix())
	r.Expect(err).NotTo(HaveOccurred())
	s := &store{etcd: etcd, model: map[string]string{}}
	for _, entry := range all.Kvs {
		if bytes.Contains(entry.Key, []byte(name)) && !bytes.Contains(entry.Key, []byte("/events/")) {
			s.model[string(entry.Key)] = string(entry.Value)
		}
	}
	r.Expect(s.model).NotTo(BeEmpty(), fmt.Sprint("nothing is stored for ", name))
	return s
}
