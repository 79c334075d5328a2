package central

import (
	"context"
	"math/rand/v2"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

// drawVNI picks one at random that no Vpc has. A counter would go back with a restore of etcd, and give out the VNI
// of a VPC whose pods still run. If chance does that, the packets' tags keep the two VPCs apart.
func drawVNI(ctx context.Context, direct client.Reader) (int32, error) {
	var vpcs api.VpcList
	if err := direct.List(ctx, &vpcs); err != nil {
		return 0, err
	}
	for {
		vni := 1 + rand.Int32N(daemonapi.MaxVNI) //nolint:gosec // It is no secret.
		if !slices.ContainsFunc(vpcs.Items, func(vpc api.Vpc) bool { return vpc.Status.VNI == vni }) {
			return vni, nil
		}
	}
}
