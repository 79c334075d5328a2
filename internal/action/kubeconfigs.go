package action

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kubeconfig"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/view"
)

// A Rotation has a new kubeconfig issued. It does not end the old one.
type Rotation struct {
	c  *Client
	rt *kimv1.Runtime
	// Old is what is known of the present kubeconfig. Rotating takes no right to read Secrets, so OldErr may say why nothing is.
	Old    kubeconfig.Stored
	OldErr error
}

// PlanRotation reads the dates of the present kubeconfig.
func (c *Client) PlanRotation(ctx context.Context, rt *kimv1.Runtime) *Rotation {
	old, err := c.Facts.Kubeconfig(ctx, rt)
	return &Rotation{c: c, rt: rt, Old: old, OldErr: err}
}

// Apply makes the request.
func (r *Rotation) Apply(ctx context.Context) error {
	cluster := &kimv1.GardenerCluster{ObjectMeta: metav1.ObjectMeta{Namespace: r.rt.Namespace, Name: r.rt.ID()}}
	err := r.c.edit(ctx, cluster, func() { metav1.SetMetaDataAnnotation(&cluster.ObjectMeta, kimv1.AnnotationForceRotation, "true") })
	if apierrors.IsNotFound(err) {
		return r.c.refuseWithoutKubeconfig(r.rt)
	}
	return err
}

func (c *Client) refuseWithoutKubeconfig(rt *kimv1.Runtime) error {
	return c.refuse("%s has no kubeconfig yet. See %s", rt.Name, view.Describe.On(rt.Name))
}

// Done tells whether the Secret has the new kubeconfig. trouble is the error after which the operator keeps trying, or empty.
func (r *Rotation) Done(ctx context.Context) (done bool, trouble string, err error) {
	var cluster kimv1.GardenerCluster
	if err := r.c.KCP.Get(ctx, client.ObjectKey{Namespace: r.rt.Namespace, Name: r.rt.ID()}, &cluster); err != nil {
		return false, "", err
	}
	if c := meta.FindStatusCondition(cluster.Status.Conditions, kimv1.ConditionKubeconfigManagement); c != nil && c.Status == metav1.ConditionFalse {
		trouble = c.Message
	}
	return !metav1.HasAnnotation(cluster.ObjectMeta, kimv1.AnnotationForceRotation), trouble, nil
}

// A Revocation ends every kubeconfig of a cluster, by a rotation of its certificate authorities.
type Revocation struct {
	c  *Client
	rt *kimv1.Runtime
	// UnderWay says that one has been asked for already, so that there is nothing to apply.
	UnderWay bool
}

// PlanRevocation refuses a Runtime for which the operator would not rotate.
func (c *Client) PlanRevocation(rt *kimv1.Runtime) (*Revocation, error) {
	reason, hold := rt.Summary().Reason, rt.DeletionHold()
	going := view.IsDeleted(rt) && (hold == "" || hold == kimv1.ReasonDeletionUnconfirmed)
	switch {
	case !rt.Provisioned():
		return nil, c.refuseWithoutKubeconfig(rt)
	case view.IsOutdated(rt):
		return nil, c.refuseOutdated(rt)
	case going || reason == kimv1.ReasonConflict || reason == kimv1.ReasonShootLost:
		return nil, c.refuse("%s is %s with %s. See %s", rt.Name, view.StateOf(rt), reason, view.Describe.On(rt.Name))
	}
	r := &Revocation{c: c, rt: rt}
	r.UnderWay = !r.Done(rt)
	return r, nil
}

// Apply asks with a token, so that a backup which is taken during the rotation does not ask for another when it is restored.
func (r *Revocation) Apply(ctx context.Context) error {
	putNote, err := r.c.requestNote(ctx, kimv1.AnnotationRotateCA)
	if err != nil {
		return err
	}
	token := time.Now().UTC().Format(time.RFC3339Nano)
	return r.c.edit(ctx, r.rt, func() {
		metav1.SetMetaDataAnnotation(&r.rt.ObjectMeta, kimv1.AnnotationRotateCA, token)
		putNote(r.rt)
	})
}

// Done tells whether no rotation is asked for or under way any more. The condition CARotated then says whether it has succeeded.
func (*Revocation) Done(rt *kimv1.Runtime) bool {
	return !rt.Requested(kimv1.AnnotationRotateCA) && shoot.Checkpoint(rt).CARotation == nil
}
