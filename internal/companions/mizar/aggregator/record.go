package aggregator

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/kube"
)

// RecordName is the ConfigMap, in the aggregator's own partition, that has a key for each resource partition in use.
const RecordName = "mizar-resource-partitions"

// A record tells a partition that was left out of the flags by mistake from one that is retired. It is read for each
// request, because another replica may have added a partition since.
type record struct {
	configMaps corev1client.ConfigMapInterface
	served     []Partition
	retired    []string
	// pruned is set once the retired partitions have been removed. A replica that still serves one records it again.
	pruned atomic.Bool
}

func newRecord(own *rest.Config, served []Partition, retired []string) (*record, error) {
	client, err := corev1client.NewForConfig(own)
	if err != nil {
		return nil, err
	}
	return &record{configMaps: client.ConfigMaps(api.SystemNamespace), served: served, retired: retired}, nil
}

// sync records the served partitions, and fails if others are recorded too.
func (r *record) sync(ctx context.Context) error {
	var stored *corev1.ConfigMap
	if err := retry.OnError(retry.DefaultRetry, kube.IsRace, func() (err error) {
		stored, err = r.update(ctx)
		return err
	}); err != nil {
		return fmt.Errorf("keeping the ConfigMap %s/%s, for which --kubeconfig needs the account of aggregator.yaml: %w", api.SystemNamespace, RecordName, err)
	}
	r.pruned.Store(true)
	return RefuseLeftOut(stored, r.served, r.retired)
}

func (r *record) update(ctx context.Context) (*corev1.ConfigMap, error) {
	stored, err := r.configMaps.Get(ctx, RecordName, metav1.GetOptions{})
	missing := apierrors.IsNotFound(err)
	if missing {
		stored = &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: RecordName}}
	} else if err != nil {
		return nil, err
	}
	data := map[string]string{}
	for _, partition := range r.served {
		data[partition.Name] = "In use since " + time.Now().UTC().Format(time.RFC3339)
	}
	maps.Copy(data, stored.Data)
	if !r.pruned.Load() {
		maps.DeleteFunc(data, func(name, _ string) bool { return slices.Contains(r.retired, name) })
	}
	if maps.Equal(data, stored.Data) {
		return stored, nil
	}
	stored.Data = data
	if missing {
		return r.configMaps.Create(ctx, stored, metav1.CreateOptions{})
	}
	return r.configMaps.Update(ctx, stored, metav1.UpdateOptions{})
}

// RefuseLeftOut fails if the record has a partition that is neither served nor retired.
func RefuseLeftOut(record *corev1.ConfigMap, served []Partition, retired []string) error {
	leftOut := slices.DeleteFunc(slices.Sorted(maps.Keys(record.Data)), func(name string) bool {
		return slices.Contains(retired, name) || slices.ContainsFunc(served, func(p Partition) bool { return p.Name == name })
	})
	if len(leftOut) == 0 {
		return nil
	}
	return fmt.Errorf("--resource-partition is missing for %s, whose pods would be deleted; add it, or use --retired-partition if the partition is gone for good",
		strings.Join(leftOut, " and "))
}
