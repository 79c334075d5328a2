package bench_test

import (
	"context"
	"fmt"
	"regexp"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/uuid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/config"
	"github.com/kyma-project/kim/test/landscape"
)

// benchName finds what nameOf returns, also within the name of a Runtime's Secret or ConfigMap.
var benchName = regexp.MustCompile(`bench\d+`)

func nameOf(serial int) string {
	return fmt.Sprintf("bench%06d", serial)
}

// newRuntime returns a provider's sample under a name, an ID and a Shoot name that are new and all the same.
func (r *rig) newRuntime(provider string) *kimv1.Runtime {
	objects, err := landscape.ReadObjects(config.Files, "samples/runtime-"+provider+".yaml")
	r.Expect(err).NotTo(HaveOccurred())
	rt := &kimv1.Runtime{}
	r.Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(objects[0].Object, rt)).To(Succeed())
	r.serial++
	rt.Name = nameOf(r.serial)
	rt.Labels[kimv1.LabelRuntimeID], rt.Spec.Shoot.Name = rt.Name, rt.Name
	return rt
}

// varied returns Runtimes for measuring memory. Any 30 in a row have each provider with each of 0 to 4 additional pools.
func (r *rig) varied(count int) []*kimv1.Runtime {
	providers := []string{"aws", "azure", "gcp", "openstack", "alicloud", "gdch"}
	fleet := make([]*kimv1.Runtime, count)
	for i := range fleet {
		rt := r.newRuntime(providers[i%len(providers)])
		provider := &rt.Spec.Shoot.Provider
		provider.Workers[0].Maximum += int32(i % 100)
		for n := range i % 5 {
			pool := *provider.Workers[0].DeepCopy()
			pool.Name, pool.Maximum = fmt.Sprint("pool-", n), pool.Maximum+int32(n)
			provider.AdditionalWorkers = append(provider.AdditionalWorkers, pool)
		}
		rt.Spec.Shoot.Networking.Nodes = kimv1.Network(fmt.Sprintf("10.%d.0.0/16", 250-i%100))
		for _, label := range []string{kimv1.LabelInstanceID, kimv1.LabelGlobalAccountID, kimv1.LabelSubaccountID, kimv1.LabelKymaName} {
			rt.Labels[label] = string(uuid.NewUUID())
		}
		fleet[i] = rt
	}
	return fleet
}

// create stores copies of the sample for AWS.
func (r *rig) create(count int) []*kimv1.Runtime {
	fleet := make([]*kimv1.Runtime, count)
	for i := range fleet {
		fleet[i] = r.newRuntime("aws")
	}
	return r.store(fleet)
}

// store creates Runtimes as fast as KCP takes them.
func (r *rig) store(fleet []*kimv1.Runtime) []*kimv1.Runtime {
	r.forEach(fleet, func(ctx context.Context, rt *kimv1.Runtime) error { return r.KCP.Create(ctx, rt) })
	return fleet
}

func (r *rig) forEach(fleet []*kimv1.Runtime, do func(context.Context, *kimv1.Runtime) error) {
	var all errgroup.Group
	all.SetLimit(8)
	for _, rt := range fleet {
		all.Go(func() error { return do(r.b.Context(), rt) })
	}
	r.Expect(all.Wait()).To(Succeed())
}

func (r *rig) provision(count int) []*kimv1.Runtime {
	fleet := r.create(count)
	r.lastOf(fleet, "Ready 1")
	return fleet
}

// changeAdministrator makes a new generation that leaves the Shoot as it is.
func (r *rig) changeAdministrator(ctx context.Context, rt *kimv1.Runtime) error {
	patch := fmt.Appendf(nil, `{"spec":{"security":{"administrators":["admin@example.org","admin-%d@example.org"]}}}`, rt.Generation)
	return r.KCP.Patch(ctx, rt, client.RawPatch("application/merge-patch+json", patch))
}
