package runtime

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/status"
)

// checkInput stops a Runtime that nothing can be made of.
func checkInput(_ context.Context, p *pass) error {
	if p.tooLarge != nil {
		return p.tooLarge
	}
	if unreadable := p.Runtime.Spec.Unreadable; unreadable != "" {
		return status.Stall(kimv1.ReasonConversionErr, "%s", unreadable)
	}
	if problems := validation.IsDNS1123Subdomain(p.Runtime.ID()); len(problems) > 0 {
		return status.Stall(kimv1.ReasonConversionErr, "metadata.labels[%s]: %q cannot name the GardenerCluster: %s", kimv1.LabelRuntimeID, p.Runtime.ID(), strings.Join(problems, "; "))
	}
	return nil
}

// claim makes sure that the Shoot's name and the runtime ID are this Runtime's alone. Only then does
// it get the finalizer, so a Runtime that names what is another's can be deleted without harm.
func claim(ctx context.Context, p *pass) error {
	rt := p.Runtime
	if p.Owner.Conflict == "" && !controllerutil.ContainsFinalizer(rt, kimv1.Finalizer) {
		// Of two new Runtimes that want the same, the second must see the first one's finalizer.
		p.claimTurn.Lock()
		defer p.claimTurn.Unlock()
		if err := p.gatherAgain(ctx, p.Garden.Cached()); err != nil {
			return err
		}
	}
	// The edit that began a dispute may also have dropped the finalizer, while the cluster runs on.
	if p.Owner.Conflict == "" || p.Owner.Verdict != ownership.Anothers && ownership.HasOwned(rt) {
		if err := kube.EditMeta(ctx, p.KCP.Client, rt, func() { controllerutil.AddFinalizer(rt, kimv1.Finalizer) }); err != nil {
			return status.Retry(kimv1.ReasonKCPErr, "adding the finalizer", err)
		}
	}
	if p.Owner.Conflict != "" {
		return status.Stall(kimv1.ReasonConflict, "%s", p.Owner.Conflict)
	}
	return nil
}
