package view

import (
	"encoding/json"
	"slices"
	"strings"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/shoot"
)

// Differences are the changes to many Shoots, with equal ones together.
type Differences struct {
	Compared  int `json:"compared"`
	Differing int `json:"differing"`
	Rolling   int `json:"rollingNodes"`
	// DeletingPools counts the Shoots that would lose a pool.
	DeletingPools int      `json:"deletingPools"`
	Changes       []Change `json:"changes"`
	Failing       Causes   `json:"failing,omitempty"`
	Skipped       Causes   `json:"skipped,omitempty"`
	// InPart says why a Runtime gets only a part of a change, and Kept which of its fields stay anyway.
	InPart Causes `json:"inPart,omitempty"`
	Kept   Causes `json:"kept,omitempty"`
	// NotSampled counts the Shoots that a sample of dry runs has left out.
	NotSampled int `json:"notSampled,omitempty"`
	// Accepted and Unchecked are the results of dry runs.
	Accepted  []string `json:"accepted,omitempty"`
	Unchecked Causes   `json:"unchecked,omitempty"`
	// NoEffect is what edited Runtimes ask for in vain.
	NoEffect Causes `json:"noEffect,omitempty"`
	// Held says how Runtimes that are written for an orphaned Shoot differ from the garden's copies.
	Held Causes `json:"held,omitempty"`

	index map[[3]string]int
}

// A Change is one field with one old and one new value.
type Change struct {
	Path        string          `json:"path"`
	From        json.RawMessage `json:"from,omitempty"`
	To          json.RawMessage `json:"to,omitempty"`
	RollsNodes  bool            `json:"rollsNodes"`
	DeletesPool bool            `json:"deletesPool,omitempty"`
	Derived     bool            `json:"derivedAnew,omitempty"`
	Runtimes    []string        `json:"runtimes"`
	// SetByHand has the Runtimes on which a person has set the old value in the garden, by that person's field manager.
	SetByHand Causes `json:"setByHand,omitempty"`
}

// KeepAs is the field for which an exception can be made, or empty.
func (c Change) KeepAs() string {
	fields, err := shoot.ParseKept(c.Path)
	if err != nil {
		return ""
	}
	return fields[0].String()
}

// Add takes the changes to one Runtime's Shoot.
func (d *Differences) Add(rt *kimv1.Runtime, changes []shoot.Change) {
	d.Compared++
	if len(changes) > 0 {
		d.Differing++
	}
	if slices.ContainsFunc(changes, shoot.Change.RollsNodes) {
		d.Rolling++
	}
	if slices.ContainsFunc(changes, shoot.Change.DeletesPool) {
		d.DeletingPools++
	}
	if d.index == nil {
		d.index = map[[3]string]int{}
	}
	for _, c := range changes {
		// The ConfigMap is named after its Shoot, which would keep equal changes apart.
		path := strings.Replace(c.Path, shoot.LoginPrefix+rt.Spec.Shoot.Name, shoot.LoginPrefix+"*", 1)
		key := [3]string{path, c.From, c.To}
		if _, known := d.index[key]; !known {
			d.index[key] = len(d.Changes)
			d.Changes = append(d.Changes, Change{Path: path, From: json.RawMessage(c.From), To: json.RawMessage(c.To), RollsNodes: c.RollsNodes(), DeletesPool: c.DeletesPool(), Derived: c.IsDerived()})
		}
		group := &d.Changes[d.index[key]]
		group.Runtimes = append(group.Runtimes, rt.Name)
		if c.ByHand != "" {
			group.SetByHand.Add(c.ByHand, rt)
		}
	}
	for _, field := range shoot.KeptStateOf(rt).Fields {
		d.Kept.Add(field, rt)
	}
}

// AddResult is Add for the result of the builder, whose error says that the update would fail.
func (d *Differences) AddResult(rt *kimv1.Runtime, changes []shoot.Change, err error) {
	d.Add(rt, changes)
	if err != nil {
		d.Failing.Add(err.Error(), rt)
	}
}

// Harms tells whether the changes delete a pool or roll nodes, which nobody should set off without being asked.
func (d *Differences) Harms() bool {
	return d.Rolling > 0 || d.DeletingPools > 0
}

// CompareRuntimes lists how two versions of a Runtime differ in what the garden's copy holds.
func CompareRuntimes(from, to *kimv1.Runtime) []shoot.Change {
	return shoot.DiffOf("runtime", runtimecopy.ContentOf(from), runtimecopy.ContentOf(to))
}
