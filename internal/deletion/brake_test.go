package deletion_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kyma-project/kim/internal/deletion"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// admit stores the brake and reads it again, as a restart would.
func admit(g *WithT, brake *deletion.Brake, name string, at time.Time, limit int) bool {
	next, admitted := brake.Admit(deletion.Start{Shoot: name, UID: types.UID(name), Time: metav1.NewTime(at)}, limit)
	data, err := next.Data()
	g.Expect(err).NotTo(HaveOccurred())
	*brake, err = deletion.ReadBrake(data)
	g.Expect(err).NotTo(HaveOccurred())
	return admitted
}

func TestTheBrake(t *testing.T) {
	type attempt struct {
		shoot    string
		minute   int
		admitted bool
	}
	for name, attempts := range map[string][]attempt{
		"lets a slow stream pass":             {{"a", 0, true}, {"b", 40, true}, {"c", 80, true}, {"d", 120, true}},
		"stays tripped however long":          {{"a", 0, true}, {"b", 1, true}, {"c", 59, false}, {"c", 100_000, false}, {"d", 100_000, false}},
		"counts a repeated attempt once":      {{"a", 0, true}, {"a", 1, true}, {"a", 2, true}, {"b", 3, true}},
		"counts it from its last attempt":     {{"a", 0, true}, {"a", 55, true}, {"b", 70, true}, {"c", 71, false}},
		"lets a counted one go on for now":    {{"a", 0, true}, {"b", 0, true}, {"c", 0, false}, {"a", 5, true}},
		"holds a counted one that has lapsed": {{"a", 0, true}, {"b", 0, true}, {"c", 0, false}, {"a", 70, false}},
	} {
		g, brake := NewWithT(t), deletion.Brake{}
		for _, a := range attempts {
			g.Expect(admit(g, &brake, a.shoot, noon.Add(time.Duration(a.minute)*time.Minute), 2)).To(Equal(a.admitted), "%s: %+v", name, a)
		}
	}
}

func TestNoHourHasMoreDeletionsThanTheLimit(t *testing.T) {
	for seed := range uint64(200) {
		g, random := NewWithT(t), rand.New(rand.NewPCG(seed, 1))
		limit, now, brake := 1+random.IntN(5), noon, deletion.Brake{}
		var deleted []time.Time
		for shoot := 0; shoot < 30 && brake.TrippedAt == nil; {
			now = now.Add(time.Duration(random.Int64N(int64(90*time.Minute) / int64(limit))))
			// A third of the deletions fail after they were admitted, and are tried again later.
			if admit(g, &brake, fmt.Sprint(shoot), now, limit) && random.IntN(3) > 0 {
				deleted, shoot = append(deleted, now), shoot+1
			}
		}
		for i := limit; i < len(deleted); i++ {
			g.Expect(deleted[i].Sub(deleted[i-limit])).To(BeNumerically(">", time.Hour), "seed %d", seed)
		}
	}
}

func TestADamagedBrakeIsAnError(t *testing.T) {
	_, err := deletion.ReadBrake(map[string]string{"brake": "off"})
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("the key brake of the ConfigMap kim-deletions")))
}
