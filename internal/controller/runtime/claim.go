package runtime

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/shoot"
)

// checkInput stops a Runtime that nothing can be made of.
func checkInput(_ context.Context, p *pass) error {
	if p.tooLarge != nil {
		return p.tooLarge
	}
	if unreadable := p.Runtime.Spec.Unreadable; unreadable != "" {
		return stall(kimv1.ReasonConversionErr, "%s", unreadable)
	}
	if problems := validation.IsDNS1123Subdomain(p.Runtime.ID()); len(problems) > 0 {
		return stall(kimv1.ReasonConversionErr, "metadata.labels[%s]: %q cannot name the GardenerCluster: %s", kimv1.LabelRuntimeID, p.Runtime.ID(), strings.Join(problems, "; "))
	}
	return nil
}

// claim makes sure that the Shoot's name and the runtime ID are this Runtime's alone. Only then does
// it get the finalizer, so a Runtime that names what is another's can be deleted without harm.
func claim(ctx context.Context, p *pass) error {
	rt := p.Runtime
	if p.owner.Conflict == "" && !controllerutil.ContainsFinalizer(rt, kimv1.Finalizer) {
		// Of two new Runtimes that want the same, the second must see the first one's finalizer.
		p.claimTurn.Lock()
		defer p.claimTurn.Unlock()
		if err := p.decideOwner(ctx, p.Garden.Cache); err != nil {
			return err
		}
	}
	// The edit that began a dispute may also have dropped the finalizer, while the cluster runs on.
	if p.owner.Conflict == "" || p.owner.Verdict != ownership.Anothers && ownership.HasOwned(rt) {
		if err := kube.EditMeta(ctx, p.KCP.Client, rt, func() { controllerutil.AddFinalizer(rt, kimv1.Finalizer) }); err != nil {
			return retry(kimv1.ReasonKCPErr, "adding the finalizer", err)
		}
	}
	if p.owner.Conflict != "" {
		return stall(kimv1.ReasonConflict, "%s", p.owner.Conflict)
	}
	return nil
}

// decideOwner looks again, through a reader that may know more.
func (p *pass) decideOwner(ctx context.Context, shoots client.Reader) error {
	evidence, err := p.Evidence(ctx, p.Runtime, shoots)
	if err != nil {
		return retryGarden("finding out whose the Shoot is", err)
	}
	p.takeShoot(evidence)
	p.judge()
	return nil
}

// takeShoot is the only way for a pass to come by an existing Shoot, so no step can touch one that is not ours.
func (p *pass) takeShoot(evidence ownership.Evidence) {
	p.Live, p.owner = nil, ownership.Decide(evidence)
	if p.owner.Verdict == ownership.Ours {
		p.Live = evidence.Shoot
		shoot.Slim(p.Live)
	}
	p.checkpoint = p.Checkpoint()
	if p.Live != nil {
		p.noteFailureBeforeRestore()
	}
}
