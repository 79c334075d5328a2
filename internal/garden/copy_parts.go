package garden

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/runtimecopy"
)

const byCopiedShoot = "copiedShoot"

func copiedShootOf(configMap *corev1.ConfigMap) string {
	return configMap.Labels[runtimecopy.LabelShoot]
}

// CopyParts lists the ConfigMaps that hold a large Runtime's copies for a Shoot. The cache has them without their data.
func (g *Garden) CopyParts(ctx context.Context, shootName string) ([]corev1.ConfigMap, error) {
	var list corev1.ConfigMapList
	err := g.Cache.List(ctx, &list, client.MatchingFields{byCopiedShoot: shootName})
	return list.Items, err
}
