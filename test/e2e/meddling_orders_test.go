package e2e_test

import (
	"slices"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/sets"
)

// An order is what a customer has last asked for. The soak keeps it by itself: no Runtime, and no record of the manager's, has a say in it.
type order struct {
	administrators, logins, pools orderedNames
	maximum                       int32
}

// orderedNames follows a list of the order, and what the cluster may and must have of it at any moment.
type orderedNames struct {
	asked []string
	// mustHave were there and have been asked for ever since. mayHave have not been seen gone since they were last asked for.
	mustHave, mayHave sets.Set[string]
}

func (o *orderedNames) ask(names ...string) []string {
	o.asked = names
	o.mustHave, o.mayHave = o.mustHave.Intersection(sets.New(names...)), o.mayHave.Union(sets.New(names...))
	return names
}

func (o *orderedNames) without(name string) []string {
	return o.ask(slices.DeleteFunc(slices.Clone(o.asked), func(asked string) bool { return asked == name })...)
}

// expectNoSurprise fails at once if something has come or gone that nobody has asked for.
func (o *orderedNames) expectNoSurprise(have []string, what string) {
	Expect(have).To(ContainElements(sets.List(o.mustHave)), "one of the %s is lost", what)
	Expect(sets.New(have...).Difference(o.mayHave)).To(BeEmpty(), "one of the %s has come unasked", what)
}

// settle takes note of a cluster that is just as asked, and for which nothing is under way.
func (o *orderedNames) settle() {
	o.mustHave, o.mayHave = sets.New(o.asked...), sets.New(o.asked...)
}

func (o *order) settle() {
	o.administrators.settle()
	o.logins.settle()
	o.pools.settle()
}
