package bench_test

import (
	"os"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/config"
)

// measurePolicy times the deletion of a Kyma, which the admission policy checks against the fleet.
func (r *rig) measurePolicy(protected *kimv1.Runtime) {
	ctx := r.b.Context()
	r.Expect(r.KCP.ApplyFiles(ctx, os.DirFS("../landscape"), "crds/kyma.yaml")).To(Succeed())
	r.Expect(r.KCP.ApplyFiles(ctx, config.Files, "policies/deletion.yaml")).To(Succeed())
	deletion := func(name string) func() error {
		kyma := &unstructured.Unstructured{}
		kyma.SetAPIVersion("operator.kyma-project.io/v1beta2")
		kyma.SetKind("Kyma")
		kyma.SetNamespace(kimv1.Namespace)
		kyma.SetName(name)
		r.Expect(r.KCP.Create(ctx, kyma)).To(Succeed())
		return func() error { return r.KCP.Delete(ctx, kyma, client.DryRunAll) }
	}
	patch := `{"metadata":{"labels":{"` + kimv1.LabelKymaName + `":"protected"},"annotations":{"` + kimv1.AnnotationProtection + `":"true"}}}`
	r.Expect(r.KCP.Patch(ctx, protected, client.RawPatch("application/merge-patch+json", []byte(patch)))).To(Succeed())
	r.Eventually(deletion("protected")).WithPolling(time.Second).Should(MatchError(ContainSubstring("has deletion protection")))

	deleteUnprotected := deletion("unprotected")
	var took []time.Duration
	for range 5 {
		began := time.Now()
		r.Expect(deleteUnprotected()).To(Succeed())
		took = append(took, time.Since(began))
	}
	r.reportTime("Deleting a Kyma under the admission policy, median of 5", median(took), 1)
}
