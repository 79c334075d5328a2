// Package workload decides, from values alone, which of a tenant's objects are safe on shared nodes, and which ask for
// something that Mizar does not carry out.
package workload

import (
	"fmt"
	"slices"
)

// Findings say what is wrong with an object. An object without refusals is admitted.
type Findings struct {
	Refusals, Warnings []string
}

func (f *Findings) refuse(format string, args ...any) {
	f.Refusals = append(f.Refusals, fmt.Sprintf(format, args...))
}

func (f *Findings) warn(format string, args ...any) {
	f.Warnings = append(f.Warnings, fmt.Sprintf(format, args...))
}

// WarnOfRefusedPods tells the author of a template why its pods will be refused.
func (f *Findings) WarnOfRefusedPods(cause string) {
	f.warn("its pods will be refused: %s", cause)
}

// Since turns the refusals that an object had before an update into warnings, so that an existing object stays updatable.
func (f Findings) Since(old Findings) Findings {
	since := Findings{Warnings: slices.Clone(f.Warnings)}
	for _, refusal := range f.Refusals {
		if slices.Contains(old.Refusals, refusal) {
			since.Warnings = append(since.Warnings, refusal)
		} else {
			since.Refusals = append(since.Refusals, refusal)
		}
	}
	return since
}
