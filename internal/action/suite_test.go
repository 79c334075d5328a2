// Package action_test makes each request on a real KCP. No operator runs, so a spec writes the status that it needs.
package action_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/action"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/view"
	"github.com/kyma-project/kim/test/landscape"
)

var (
	ctx    = context.Background()
	kcp    client.Client
	person *action.Client
	serial int

	errNoGarden = errors.New("there is no garden")
)

func TestActions(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Actions")
}

var _ = BeforeSuite(func() {
	world, err := landscape.Start(ctx, landscape.Options{Bin: landscape.RepositoryBin(), OnlyKCP: true})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(world.Stop)
	kcp = client.NewNamespacedClient(world.KCP, kimv1.Namespace)
	person = &action.Client{
		KCP: kcp, Facts: facts.New(kcp, nil, shoot.Builder{}, kimv1.Namespace),
		Garden:  func(context.Context) (facts.Project, error) { return facts.Project{}, errNoGarden },
		Builder: func(context.Context) (shoot.Builder, error) { return shoot.Builder{}, nil },
		Spell:   func(a view.Action) string { return fmt.Sprintf("<%s %s>", a.Kind, a.Subject) },
		Warn:    func(message string) { Fail("unexpected warning: " + message) },
	}
})

// ready stores a Runtime that is Ready.
func ready() *kimv1.Runtime {
	GinkgoHelper()
	serial++
	rt, err := landscape.Sample("aws", fmt.Sprint("rt", serial))
	Expect(err).NotTo(HaveOccurred())
	rt.Finalizers = []string{kimv1.Finalizer}
	Expect(kcp.Create(ctx, rt)).To(Succeed())
	name := rt.Name
	DeferCleanup(func() {
		gone := &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Name: name}}
		Expect(client.IgnoreNotFound(kcp.Patch(ctx, gone, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`))))).To(Succeed())
		Expect(client.IgnoreNotFound(kcp.Delete(ctx, gone))).To(Succeed())
	})
	rt.Status.ProvisioningCompleted, rt.Status.Shoot = true, &kimv1.ShootStatus{}
	return report(rt, kimv1.StateReady, kimv1.ReasonReady)
}

// report writes a status as the operator would.
func report(rt *kimv1.Runtime, state kimv1.State, reason string) *kimv1.Runtime {
	GinkgoHelper()
	summary := metav1.Condition{Type: kimv1.ConditionReady, Status: metav1.ConditionFalse, Reason: reason, ObservedGeneration: rt.Generation}
	if state == kimv1.StateReady {
		summary.Status = metav1.ConditionTrue
	}
	meta.SetStatusCondition(&rt.Status.Conditions, summary)
	if state == kimv1.StateTerminating {
		summary.Type = kimv1.ConditionDeprovisioned
		meta.SetStatusCondition(&rt.Status.Conditions, summary)
	}
	rt.Status.State, rt.Status.ObservedGeneration = state, rt.Generation
	Expect(kcp.Status().Update(ctx, rt)).To(Succeed())
	return rt
}

// deleted marks a Runtime for deletion, and gives it the reason.
func deleted(rt *kimv1.Runtime, reason string) *kimv1.Runtime {
	GinkgoHelper()
	Expect(kcp.Delete(ctx, rt)).To(Succeed())
	return report(stored(rt), kimv1.StateTerminating, reason)
}

func stored(rt *kimv1.Runtime) *kimv1.Runtime {
	GinkgoHelper()
	now := &kimv1.Runtime{}
	Expect(kcp.Get(ctx, client.ObjectKeyFromObject(rt), now)).To(Succeed())
	return now
}

// edited changes the stored Runtime, and leaves the caller's as it was.
func edited(rt *kimv1.Runtime, change func(*kimv1.Runtime)) *kimv1.Runtime {
	GinkgoHelper()
	now := stored(rt)
	change(now)
	Expect(kcp.Update(ctx, now)).To(Succeed())
	return now
}

func annotated(rt *kimv1.Runtime, key string) *kimv1.Runtime {
	GinkgoHelper()
	return edited(rt, func(rt *kimv1.Runtime) { metav1.SetMetaDataAnnotation(&rt.ObjectMeta, key, "true") })
}

func scaled(rt *kimv1.Runtime) {
	rt.Spec.Shoot.Provider.Workers[0].Maximum++
}

func chosen(runtimes ...*kimv1.Runtime) (all []kimv1.Runtime) {
	for _, rt := range runtimes {
		all = append(all, *rt)
	}
	return all
}

// must takes a plan that no error may refuse.
func must[T any](plan T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return plan
}

func refusal(words string) OmegaMatcher {
	return MatchError(ContainSubstring(words))
}
