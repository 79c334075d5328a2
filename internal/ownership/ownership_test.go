package ownership_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	kimv1 "github.com/kyma-project/kim/api/v1"
	. "github.com/kyma-project/kim/internal/ownership" //nolint:revive // The tables are mostly verdicts.
	"github.com/kyma-project/kim/internal/shoot"
)

type trait func(*kimv1.Runtime)

func finalizer(rt *kimv1.Runtime) { rt.Finalizers = []string{kimv1.Finalizer} }

// copied is what a manifest of a provisioned Runtime brings along.
func copied(rt *kimv1.Runtime) {
	finalizer(rt)
	rt.Annotations = map[string]string{kimv1.AnnotationProvisioned: "true"}
}

func ready(rt *kimv1.Runtime) {
	copied(rt)
	rt.Status.ProvisioningCompleted = true
}

func onShoot(name string) trait {
	return func(rt *kimv1.Runtime) { rt.Spec.Shoot.Name = name }
}

// runtime names the Shoot "s", and has its name as its UID.
func runtime(name, id string, traits ...trait) *kimv1.Runtime {
	rt := &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name), Labels: map[string]string{kimv1.LabelRuntimeID: id}}}
	rt.Spec.Shoot.Name = "s"
	for _, add := range traits {
		add(rt)
	}
	return rt
}

// marked is a Shoot with a runtime ID and the record of a Runtime, unless they are empty.
func marked(name, id string, writtenFor types.UID) *gardener.Shoot {
	live := &gardener.Shoot{ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name), Annotations: map[string]string{kimv1.AnnotationShootRuntimeID: id}}}
	if writtenFor != "" {
		live.Annotations[kimv1.AnnotationShootApplied] = shoot.Record{UID: writtenFor}.String()
	}
	return live
}

func evidenceFor(rt *kimv1.Runtime, runtimes []*kimv1.Runtime, shoots []*gardener.Shoot) Evidence {
	claim := func(rt *kimv1.Runtime) Claim {
		if i := slices.IndexFunc(shoots, func(s *gardener.Shoot) bool { return s.Name == rt.Spec.Shoot.Name }); i >= 0 {
			return Claim{Runtime: rt, Shoot: shoots[i]}
		}
		return Claim{Runtime: rt}
	}
	e := Evidence{Claim: claim(rt)}
	for _, other := range runtimes {
		if other != rt && (other.ID() == rt.ID() || other.Spec.Shoot.Name == rt.Spec.Shoot.Name) {
			e.Others = append(e.Others, claim(other))
		}
	}
	return e
}

func TestWhoseAShootIs(t *testing.T) {
	type (
		runtimes = []*kimv1.Runtime
		shoots   = []*gardener.Shoot
		verdicts = []Verdict
	)
	for name, c := range map[string]struct {
		runtimes runtimes
		shoots   shoots
		want     verdicts
	}{
		"new":                        {runtimes{runtime("a", "a")}, nil, verdicts{Absent}},
		"created":                    {runtimes{runtime("a", "a", finalizer)}, shoots{marked("s", "a", "a")}, verdicts{Ours}},
		"taken over":                 {runtimes{runtime("a", "a", ready)}, shoots{marked("s", "a", "")}, verdicts{Ours}},
		"restored":                   {runtimes{runtime("a", "a", copied)}, shoots{marked("s", "a", "earlier")}, verdicts{Ours}},
		"label lost":                 {runtimes{runtime("a", "", ready)}, shoots{marked("s", "id", "a")}, verdicts{Ours}},
		"label lost, and ID reused":  {runtimes{runtime("a", "", ready), runtime("b", "id")}, shoots{marked("s", "id", "a")}, verdicts{Disputed, Anothers}},
		"label changed":              {runtimes{runtime("a", "new", ready)}, shoots{marked("s", "a", "a")}, verdicts{Disputed}},
		"label changed, ID reused":   {runtimes{runtime("a", "new", ready), runtime("b", "a")}, shoots{marked("s", "a", "a")}, verdicts{Disputed, Anothers}},
		"the same after a takeover":  {runtimes{runtime("a", "new", ready), runtime("b", "a", copied)}, shoots{marked("s", "a", "")}, verdicts{Disputed, Anothers}},
		"annotations removed":        {runtimes{runtime("a", "a", ready)}, shoots{marked("s", "", "")}, verdicts{Disputed}},
		"removed during creation":    {runtimes{runtime("a", "a", finalizer)}, shoots{marked("s", "", "")}, verdicts{Disputed}},
		"annotation changed":         {runtimes{runtime("a", "a", copied)}, shoots{marked("s", "other", "")}, verdicts{Disputed}},
		"a stranger's Shoot":         {runtimes{runtime("a", "a")}, shoots{marked("s", "", "")}, verdicts{Anothers}},
		"a Shoot of another ID":      {runtimes{runtime("a", "a", finalizer)}, shoots{marked("s", "other", "other")}, verdicts{Anothers}},
		"a copied manifest":          {runtimes{runtime("z", "z", ready), runtime("copy", "z", copied)}, shoots{marked("s", "z", "")}, verdicts{Ours, Anothers}},
		"two copies and no original": {runtimes{runtime("a", "id", copied), runtime("b", "id", copied)}, shoots{marked("s", "id", "")}, verdicts{Disputed, Disputed}},
		"the ID for another Shoot":   {runtimes{runtime("a", "a", ready), runtime("b", "a", onShoot("t"))}, shoots{marked("s", "a", "a")}, verdicts{Ours, Anothers}},
		"relabelled to a living ID": {
			runtimes{runtime("a", "a", ready), runtime("b", "a", ready, onShoot("t"))}, shoots{marked("s", "a", ""), marked("t", "b", "b")}, verdicts{Ours, Disputed},
		},
		"two new ones":    {runtimes{runtime("a", "id"), runtime("b", "id", onShoot("t"))}, nil, verdicts{Absent, Anothers}},
		"one was quicker": {runtimes{runtime("a", "id"), runtime("b", "id", finalizer)}, nil, verdicts{Anothers, Absent}},
	} {
		for i, rt := range c.runtimes {
			decision := Decide(evidenceFor(rt, c.runtimes, c.shoots))
			NewWithT(t).Expect(decision.Verdict).To(Equal(c.want[i]), "%s: %s: %s", name, rt.Name, decision.Conflict)
		}
	}
}

func TestAGardenerClusterHoldsItsRuntimeID(t *testing.T) {
	cluster := &kimv1.GardenerCluster{Spec: kimv1.GardenerClusterSpec{Shoot: kimv1.ShootReference{Name: "other"}}}
	NewWithT(t).Expect(Decide(Evidence{Claim: Claim{Runtime: runtime("a", "a")}, Cluster: cluster})).To(
		And(HaveField("Verdict", Anothers), HaveField("Conflict", ContainSubstring("is for the Shoot other"))))
}

func TestWhoMayRevokeWithoutTheGarden(t *testing.T) {
	all := []*kimv1.Runtime{runtime("a", "changed", ready), runtime("copy", "a", copied), runtime("new", "new", onShoot("t")), runtime("restored", "r", copied, onShoot("u"))}
	var may []bool
	for _, rt := range all {
		may = append(may, MayRevoke(evidenceFor(rt, all, nil)))
	}
	NewWithT(t).Expect(may).To(Equal([]bool{true, false, false, true}))
}

func TestAtMostOneRuntimeOwnsAShoot(t *testing.T) {
	g, owners := NewWithT(t), 0
	for n := range uint64(20000) {
		random := rand.New(rand.NewPCG(11, n))
		pick := func(values ...string) string { return values[random.IntN(len(values))] }
		var (
			runtimes []*kimv1.Runtime
			shoots   []*gardener.Shoot
		)
		for _, name := range []string{"a", "b", "c", "d"}[:1+random.IntN(4)] {
			rt := runtime(name, pick("", "a", "b", name), []trait{onShoot("s"), finalizer, copied, ready}[random.IntN(4)], onShoot(pick("s", "s", "t")))
			rt.CreationTimestamp = metav1.NewTime(time.Unix(random.Int64N(2), 0))
			rt.Status.Checkpoint = &kimv1.Checkpoint{UID: types.UID(pick(name, "earlier")), ShootUID: types.UID(pick("", "s", "t"))}
			runtimes = append(runtimes, rt)
		}
		for _, name := range []string{"s", "t"}[:random.IntN(3)] {
			shoots = append(shoots, marked(name, pick("", "a", "b"), types.UID(pick("", "a", "b", "earlier"))))
		}

		taken := map[string]int{}
		for _, rt := range runtimes {
			e := evidenceFor(rt, runtimes, shoots)
			decision := Decide(e)
			if decision.Verdict == Ours {
				owners++
			}
			if decision.Verdict == Ours || decision.Verdict == Absent {
				taken["the Shoot "+rt.Spec.Shoot.Name]++
			}
			if decision.Conflict == "" {
				taken["the ID "+rt.ID()]++
			}
			if MayRevoke(e) {
				taken["the revocations in "+rt.Spec.Shoot.Name]++
			}
			slices.Reverse(e.Others)
			g.Expect(Decide(e)).To(Equal(decision), "world %d: the order of the others counts", n)
		}
		for what, count := range taken {
			g.Expect(count).To(Equal(1), func() string { return fmt.Sprintf("world %d: %s", n, what) })
		}
	}
	g.Expect(owners).To(BeNumerically(">", 2000))
}
