package deletion_test

import (
	"testing"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/deletion"
)

func TestWhenADeletionMayStart(t *testing.T) {
	type change = func(*deletion.Situation)
	annotation := func(key, value string) change {
		return func(s *deletion.Situation) { s.Runtime.Annotations[key] = value }
	}
	var (
		waited     = func(s *deletion.Situation) { s.Now = s.DelayEnds }
		tripped    = func(s *deletion.Situation) { s.BrakeCause = "why" }
		outdated   = func(s *deletion.Situation) { s.Outdated = "why" }
		remembered = func(s *deletion.Situation) { s.Runtime.Status.Deletion.Protected = true }
		starting   = func(s *deletion.Situation) { s.Runtime.Status.Deletion.Phase = kimv1.DeletionStarting }
		noShoot    = func(s *deletion.Situation) { s.Shoot = nil }
		neverReady = func(s *deletion.Situation) { s.Runtime.Status.ProvisioningCompleted = false }
		unbuilt    = func(s *deletion.Situation) { s.Shoot.Status.LastOperation.State = gardener.LastOperationStateError }
		silent     = func(s *deletion.Situation) { s.Shoot.Status.LastOperation = nil }
		hasCluster = func(s *deletion.Situation) { s.Cluster = &kimv1.GardenerCluster{} }
		confirmed  = annotation(kimv1.AnnotationConfirmDeletion, "true")
	)
	for name, c := range map[string]struct {
		changes []change
		reason  string
	}{
		"at once":                           {nil, kimv1.ReasonDeletionDelayed},
		"after the delay":                   {[]change{waited}, ""},
		"after the delay of another leader": {[]change{starting}, ""},
		"with the brake tripped":            {[]change{waited, starting, tripped}, kimv1.ReasonDeletionHeld},
		"confirmed":                         {[]change{tripped, outdated, confirmed}, ""},
		"outdated":                          {[]change{waited, outdated}, kimv1.ReasonDeletionUnconfirmed},
		"protected by a typing error":       {[]change{confirmed, annotation(kimv1.AnnotationProtection, "False")}, kimv1.ReasonDeletionProtected},
		"protected until a replace":         {[]change{confirmed, remembered}, kimv1.ReasonDeletionProtected},
		"unprotected in so many words":      {[]change{waited, remembered, annotation(kimv1.AnnotationProtection, "false")}, ""},
		"an order without a Shoot":          {[]change{tripped, neverReady, noShoot}, ""},
		"an order whose creation fails":     {[]change{tripped, neverReady, unbuilt}, ""},
		"such an order, protected":          {[]change{neverReady, unbuilt, remembered}, kimv1.ReasonDeletionProtected},
		"a Shoot that says nothing":         {[]change{tripped, neverReady, silent}, kimv1.ReasonDeletionHeld},
		"a Shoot that was built":            {[]change{tripped, neverReady}, kimv1.ReasonDeletionHeld},
		"a cluster that the garden lost":    {[]change{tripped, noShoot}, kimv1.ReasonDeletionHeld},
		"a restored one with a kubeconfig":  {[]change{tripped, neverReady, unbuilt, hasCluster}, kimv1.ReasonDeletionHeld},
	} {
		rt := &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{DeletionTimestamp: new(metav1.NewTime(noon)), Annotations: map[string]string{}}}
		rt.Status = kimv1.RuntimeStatus{ProvisioningCompleted: true, Deletion: &kimv1.DeletionStatus{}}
		s := deletion.Situation{Runtime: rt, Shoot: &gardener.Shoot{}, Now: noon, DelayEnds: noon.Add(time.Minute)}
		s.Shoot.Status.LastOperation = &gardener.LastOperation{Type: gardener.LastOperationTypeCreate, State: gardener.LastOperationStateSucceeded}
		for _, apply := range c.changes {
			apply(&s)
		}
		NewWithT(t).Expect(ptr.Deref(deletion.Check(s), deletion.Hold{}).Reason).To(Equal(c.reason), name)
	}
}
