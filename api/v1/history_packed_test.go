package v1_test

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

func TestAPackedHistoryIsWrittenWhole(t *testing.T) {
	const stored = `{"state":"Ready","history":[{"serial":1,"startTime":"2030-01-01T00:00:00Z","endTime":"2030-01-01T00:10:00Z","cause":"Spec",` +
		`"values":[{"field":"a","old":"\"<1>\"","new":"2"}],"by":"keb","reason":"é","result":"Succeeded"}],"events":[{"time":"2030-01-02T00:00:00Z","kind":"Health","by":"ada"}]}`
	g := NewWithT(t)
	var status kimv1.RuntimeStatus
	g.Expect(json.Unmarshal([]byte(stored), &status)).To(Succeed())
	packed := *status.DeepCopy()
	g.Expect(packed.PackHistory()).To(Succeed())
	g.Expect(packed.History).To(BeEmpty())
	g.Expect(json.Marshal(packed)).To(MatchJSON(stored))
	g.Expect(packed.Unpacked()).To(Equal(status))
}
