package central

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

const (
	counterName = "mizar-vni"
	counterKey  = "last"
)

// nextVNI counts up in a ConfigMap, under its optimistic lock, so a crash can waste a VNI but not repeat one. None is
// reused, since a node that was cut off may still have pods in the VNI of a deleted VPC.
func nextVNI(ctx context.Context, direct client.Client) (vni int32, err error) {
	counter := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: api.SystemNamespace, Name: counterName}}
	_, err = controllerutil.CreateOrUpdate(ctx, direct, counter, func() error {
		text, counted := counter.Data[counterKey]
		if counted {
			last, err := strconv.ParseUint(text, 10, 24)
			if err != nil {
				return fmt.Errorf("the key %s of the ConfigMap %s must hold a VNI: %w", counterKey, counterName, err)
			}
			vni = int32(last)
		}
		// The ConfigMap may have been deleted, or restored from a backup.
		var vpcs api.VpcList
		if err := direct.List(ctx, &vpcs); err != nil {
			return err
		}
		for _, vpc := range vpcs.Items {
			vni = max(vni, vpc.Status.VNI)
		}
		// Without the counter, nothing says which VNIs were given out. A random leap is unlikely to land among them.
		if !counted {
			vni += rand.Int32N((daemonapi.MaxVNI-vni)/2 + 1) //nolint:gosec // It is no secret.
		}
		vni++
		if vni > daemonapi.MaxVNI {
			return errors.New("all VNIs have been given out")
		}
		counter.Data = map[string]string{counterKey: fmt.Sprint(vni)}
		return nil
	})
	return vni, err
}
