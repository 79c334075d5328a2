package claims_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// granted lists the runs that have a record.
func (t tenant) granted() (runs []string) {
	for _, record := range records() {
		if record.GetLabels()["provision.konflux.dev/run-namespace"] == string(t) {
			runs = append(runs, record.GetAnnotations()["provision.konflux.dev/run-name"])
		}
	}
	return runs
}

var _ = Describe("A namespace", func() {
	var t tenant
	BeforeEach(func() { t = newTenant() })

	It("makes only so many claims in a period, even if its runs are deleted and the controller restarts", func() {
		controller := start()
		five := keys{"a": small, "b": small, "c": small, "d": small, "e": small}
		for _, name := range []string{"first", "second"} {
			run := t.run(name, five)
			awaitClaims(5)
			Expect(host.Delete(ctx, run)).To(Succeed())
			awaitClaims(0)
		}
		controller.Kill()
		controller = start()
		expectProblem(t.run("third", keys{"a": small}), "LimitExceeded", "too many of the 10 that a namespace may make in 30m0s")
		newTenant().run("run", keys{"a": small})
		awaitClaims(1)

		By("serving the run and deleting the old records when the period is over")
		controller.Kill()
		start("--claim-period=3s")
		Eventually(t.granted).Should(ConsistOf("third"))
	})

	It("holds only its share of a pool, and its runs are served oldest first", func() {
		const one = "spec: {clusterPoolName: shared}"
		pool := createPool("shared", nil)
		patch(pool, `{"spec":{"maxSize":4}}`)
		// The names sort as the runs are made, since their creation times may be equal.
		invalid := t.run("r0", keys{"a": one, "b": one, "c": one, "d": one, "e": one})
		holder := t.run("r1", keys{"a": one})
		large := t.run("r2", keys{"a": one, "b": one})
		next := t.run("r3", keys{"a": one})
		t.run("r4", keys{"a": one})
		t.run("r5", keys{"a": one})
		t.run("r6", keys{"a": small})
		start()
		expectProblem(invalid, "LimitExceeded", "5 claims of pool shared, whose maxSize is 4")
		expectProblem(large, "LimitExceeded", "too many of the 2 that are a namespace's share")
		expectProblem(next, "LimitExceeded", "the older run r2 is served first")
		Eventually(t.granted).Should(ConsistOf("r1", "r6"))

		By("moving up when the first in line gives up")
		patch(large, `{"spec":{"status":"Cancelled"}}`)
		Eventually(t.granted).Should(ConsistOf("r1", "r3", "r6"))

		By("moving up when a run ends")
		setConditions(holder, `{"type":"Succeeded","status":"True"}`)
		Eventually(t.granted).Should(ConsistOf("r1", "r3", "r4", "r6"))

		By("moving up when the pool grows")
		Expect(host.Delete(ctx, invalid)).To(Succeed())
		patch(pool, `{"spec":{"maxSize":6}}`)
		Eventually(t.granted).Should(ContainElement("r5"))
	})
})
