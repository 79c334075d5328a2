package deletion_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kyma-project/kim/internal/deletion"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// fleet plays KCP and the operator around a brake.
type fleet struct {
	*WithT
	deletion.Facts
	brake  deletion.Brake
	serial int
}

func newFleet(t *testing.T, production, others, limit int) *fleet {
	t.Helper()
	return &fleet{WithT: NewWithT(t), Facts: deletion.Facts{Living: deletion.Size{All: production + others, Production: production}, Limit: limit, Now: noon}}
}

func (f *fleet) mark(count int, production bool, traits ...func(*deletion.Deleted)) *fleet {
	for range count {
		f.serial++
		deleted := deletion.Deleted{Mark: deletion.Mark{Shoot: fmt.Sprint(f.serial), UID: types.UID(fmt.Sprint(f.serial)), Time: metav1.NewTime(f.Now), NotProduction: !production}}
		for _, add := range traits {
			add(&deleted)
		}
		f.Living.Add(-1, production)
		f.Deleted = append(f.Deleted, deleted)
	}
	return f
}

func (f *fleet) wait(pause time.Duration) *fleet {
	f.Now = f.Now.Add(pause)
	return f
}

// count stores the brake and reads it again, as a restart would. What it lets pass is gone afterwards.
func (f *fleet) count() *fleet {
	data, err := f.brake.Count(f.Facts).Data(f.Limit)
	f.Expect(err).NotTo(HaveOccurred())
	f.brake, err = deletion.ReadBrake(data)
	f.Expect(err).NotTo(HaveOccurred())
	for i := range f.Deleted {
		f.Deleted[i].HeldByBrake = f.brake.TrippedAt != nil && !f.Deleted[i].HeldOtherwise && !f.Deleted[i].Exempt
	}
	f.Deleted = slices.DeleteFunc(f.Deleted, func(d deletion.Deleted) bool { return !d.HeldByBrake && !d.HeldOtherwise })
	return f
}

func (f *fleet) release() *fleet {
	f.brake = deletion.Release(f.Facts)
	return f.count()
}

func (f *fleet) with(change func(*fleet)) *fleet {
	change(f)
	return f
}

func exempt(d *deletion.Deleted)    { d.Exempt = true }
func protected(d *deletion.Deleted) { d.HeldOtherwise = true }

func unprotectAll(f *fleet) {
	for i := range f.Deleted {
		f.Deleted[i].HeldOtherwise = false
	}
}

func TestWhatTripsTheBrake(t *testing.T) {
	const overLimit, ofProduction, ofAll = "more than 20 production", "half of the production", "half of all"
	large, small := func() *fleet { return newFleet(t, 1000, 1000, 20) }, func() *fleet { return newFleet(t, 5, 5, 20) }
	for name, c := range map[string]struct {
		fleet *fleet
		cause string
	}{
		"the limit":                           {large().mark(20, true).count(), ""},
		"one more":                            {large().mark(21, true).count(), overLimit},
		"one more, after the others are gone": {large().mark(20, true).count().wait(time.Hour).mark(1, true).count(), overLimit},
		"one more, over an hour later":        {large().mark(20, true).count().wait(61*time.Minute).mark(1, true).count(), ""},
		"a burst while the operator was away": {large().mark(21, true).wait(72 * time.Hour).count(), overLimit},
		"half of it before it went away":      {large().mark(15, true).count().wait(time.Minute).mark(6, true).wait(72 * time.Hour).count(), overLimit},
		"a slow stream while it was away":     {large().mark(15, true).wait(2*time.Hour).mark(15, true).wait(2 * time.Hour).count(), ""},
		"a night's expired trials":            {large().mark(900, false).count(), ""},
		"failed orders":                       {small().mark(5, true, exempt).count(), ""},
		"two of two":                          {newFleet(t, 2, 0, 20).mark(2, true).count(), ""},
		"half of production":                  {newFleet(t, 6, 9, 20).mark(3, true).count(), ""},
		"most of production":                  {small().mark(3, true).count(), ofProduction},
		"most of production, one by one":      {small().mark(1, true).count().mark(1, true).count().mark(1, true).count(), ofProduction},
		"most of all":                         {small().mark(5, false).mark(1, true).count(), ofAll},
		"anything with a limit of 0":          {newFleet(t, 50, 0, 0).mark(50, true).count(), ""},
		"a restart with a limit of 0":         {large().mark(21, true).count().with(func(f *fleet) { f.Limit = 0 }).wait(72 * time.Hour).count(), overLimit},
		"a lost ConfigMap":                    {small().mark(3, true).count().with(func(f *fleet) { f.brake, f.Limit = deletion.Brake{}, 0 }).count(), "lost or replaced"},
		"a release":                           {small().mark(5, true).count().release(), ""},
		"a release of more than the limit":    {large().mark(21, true).count().release(), "more than the limit of 20"},
		"a new count after a release":         {newFleet(t, 30, 0, 20).mark(16, true).count().release().mark(7, true).count(), ""},
		"protected ones after a release":      {large().mark(30, true, protected).count().release(), ""},
		"the end of their protection":         {large().mark(30, true, protected).count().release().wait(72 * time.Hour).with(unprotectAll).count(), overLimit},
	} {
		if c.cause == "" {
			c.fleet.Expect(c.fleet.brake.HoldsFor()).To(BeEmpty(), name)
		} else {
			c.fleet.Expect(c.fleet.brake.HoldsFor()).To(ContainSubstring(c.cause), name)
		}
	}
}

func TestTheBrakeTripsExactlyWhenAnHourHasMoreMarksThanTheLimit(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		f := newFleet(t, 1000, 0, 1+random.IntN(5))
		var marks []time.Time
		for tooMany := false; len(marks) < 30 && f.brake.TrippedAt == nil; {
			f.wait(time.Duration(random.IntN(3*3600/f.Limit))*time.Second).mark(1, true)
			marks = append(marks, f.Now)
			tooMany = tooMany || len(marks) > f.Limit && f.Now.Sub(marks[len(marks)-1-f.Limit]) <= time.Hour
			// Half of the time, the operator is away.
			if random.IntN(2) == 0 {
				f.Expect(f.count().brake.TrippedAt != nil).To(Equal(tooMany), "seed %d", seed)
			}
		}
	}
}

func TestADamagedBrakeIsAnError(t *testing.T) {
	_, err := deletion.ReadBrake(map[string]string{"brake": "off"})
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("the key brake of the ConfigMap kim-deletions")))
}

func TestAClusterThatIsRescuedAndDeletedAgainCountsOnce(t *testing.T) {
	var brake deletion.Brake
	for _, uid := range []types.UID{"first", "second", "third"} {
		deleted := deletion.Deleted{Mark: deletion.Mark{Shoot: "same", UID: uid, Time: metav1.NewTime(noon)}}
		brake = brake.Count(deletion.Facts{Deleted: []deletion.Deleted{deleted}, Living: deletion.Size{All: 1, Production: 1}, Limit: 20, Now: noon})
	}
	NewWithT(t).Expect(brake).To(And(HaveField("TrippedAt", BeNil()), HaveField("Marks", HaveLen(1))))
}
