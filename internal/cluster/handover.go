package cluster

import (
	"context"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/kubeconfig"
)

// handoverTime is how long credentials stay in memory if no visit comes for them.
const handoverTime = time.Minute

// Handover passes a cluster's first credentials from the controller that issued them to the visit that
// follows at once. That spares reading the Secret back and checking its key a second time.
type Handover struct {
	waiting sync.Map // kimv1.SecretKey to *offer
}

type offer struct {
	credentials kubeconfig.Credentials
	// version is that of the Secret with these credentials.
	version string
	expiry  *time.Timer
}

// Offer leaves the credentials that have just been stored in a version of a Secret.
func (h *Handover) Offer(key kimv1.SecretKey, version string, credentials kubeconfig.Credentials) {
	o := &offer{credentials: credentials, version: version}
	o.expiry = time.AfterFunc(handoverTime, func() { h.waiting.CompareAndDelete(key, o) })
	h.waiting.Store(key, o)
}

// Connect is ConnectTo. It takes the offered credentials instead, once, if their Secret is unchanged.
func (h *Handover) Connect(ctx context.Context, kcp kube.Server, key kimv1.SecretKey, dryRun bool) (*Connection, error) {
	waiting, _ := h.waiting.LoadAndDelete(key)
	if o, ok := waiting.(*offer); ok {
		o.expiry.Stop()
		secret, _ := kube.Find[corev1.Secret](ctx, kcp.Cache, key.Namespace, key.Name, client.UnsafeDisableDeepCopy)
		if secret != nil && secret.ResourceVersion == o.version {
			return connect(o.credentials, dryRun)
		}
	}
	return ConnectTo(ctx, kcp.Direct, key, dryRun)
}
