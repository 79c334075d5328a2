package view

import (
	"cmp"
	"slices"
	"time"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/deletion"
)

// Deletions is the report of those that are held or under way, and of the brake.
type Deletions struct {
	Brake deletion.Brake `json:"brake"`
	// Limit is 0 if the brake is off, and nil if it is not known.
	Limit     *int       `json:"limit,omitempty"`
	Problem   string     `json:"brakeProblem,omitempty"`
	Deletions []Deletion `json:"deletions"`
}

// A Deletion is one deleted Runtime.
type Deletion struct {
	Name    string    `json:"name"`
	Shoot   string    `json:"shoot"`
	Account string    `json:"globalAccount"`
	Plan    string    `json:"plan"`
	Purpose string    `json:"purpose"`
	Held    bool      `json:"held"`
	Reason  string    `json:"reason"`
	Since   time.Time `json:"since"`
}

// DeletionsOf takes the data of the brake's ConfigMap, or the error of reading that.
func DeletionsOf(runtimes []kimv1.Runtime, brake map[string]string, brakeErr error) Deletions {
	report := Deletions{Deletions: DeletionList(runtimes)}
	if limit, known := deletion.ReadLimit(brake); known {
		report.Limit = &limit
	}
	if brakeErr == nil {
		report.Brake, brakeErr = deletion.ReadBrake(brake)
	}
	if brakeErr != nil {
		report.Problem = brakeErr.Error()
	}
	return report
}

// DeletionList has the deleted Runtimes: the held ones first, and the oldest first among equals.
func DeletionList(runtimes []kimv1.Runtime) []Deletion {
	list := []Deletion{}
	for _, rt := range Where(runtimes, IsDeleted) {
		list = append(list, Deletion{
			Name: rt.Name, Shoot: rt.Spec.Shoot.Name, Account: rt.Labels[kimv1.LabelGlobalAccountID], Plan: rt.Labels[kimv1.LabelPlanName],
			Purpose: string(rt.Spec.Shoot.Purpose), Held: rt.DeletionHold() != "", Reason: cmp.Or(rt.DeletionHold(), rt.Summary().Reason), Since: rt.DeletionTimestamp.UTC(),
		})
	}
	slices.SortStableFunc(list, func(a, b Deletion) int {
		return cmp.Or(rank(b.Held)-rank(a.Held), a.Since.Compare(b.Since))
	})
	return list
}

// Count says how many of the deletions have one of the reasons.
func (d Deletions) Count(reasons ...string) (count int) {
	for _, one := range d.Deletions {
		if slices.Contains(reasons, one.Reason) {
			count++
		}
	}
	return count
}

// Groups has the deleted Runtimes by their reasons, the held ones first.
func (d Deletions) Groups() (groups []Group) {
	for _, alike := range groupBy(d.Deletions, func(one Deletion) string { return one.Reason }) {
		group := Group{ID: groupID(DeletionGroups, alike[0].Reason), Title: cmp.Or(alike[0].Reason, reasonNotSeen)}
		for _, one := range alike {
			group.Runtimes = append(group.Runtimes, one.Name)
		}
		groups = append(groups, group)
	}
	return groups
}

// Counted says how many deletions the brake has counted in the last hour, and how many of those were of production.
func (d Deletions) Counted(now time.Time) (all, production int) {
	for _, mark := range d.Brake.Recent(now) {
		all, production = all+1, production+rank(!mark.NotProduction)
	}
	return all, production
}
