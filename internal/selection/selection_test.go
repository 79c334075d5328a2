package selection_test

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/selection"
)

func TestWhatASelectionMatches(t *testing.T) {
	g := NewWithT(t)
	var known kimv1.Runtime
	g.Expect(yaml.Unmarshal([]byte(`{metadata: {name: rt, labels: {ring: early}}, spec: {shoot: {name: c-1, region: eu-1, provider: {type: aws}}},
		status: {shoot: {seed: north, kubernetesVersion: 1.34.5, images: [{name: linux, version: 1877.8.0-gen2}]}}}`), &known)).To(Succeed())
	restored := known
	restored.Status = kimv1.RuntimeStatus{}
	for spec, want := range map[string][3]bool{
		`{}`:                                    {true, true, true},
		`selector: {matchLabels: {ring: late}}`: {false, false, false},
		`include: {names: [C-1], regions: [eu-1]}`:      {true, true, true},
		`include: {names: [rt], providers: [gcp]}`:      {false, false, false},
		`exclude: {names: [other], providers: [aws]}`:   {false, false, false},
		`include: {versions: ["1.3"]}`:                  {false, false, true},
		`include: {versions: ["1.34"], seeds: [north]}`: {true, false, true},
		`exclude: {versions: [1877.8.0]}`:               {false, false, true},
		`exclude: {seeds: [south]}`:                     {true, false, true},
	} {
		var given kimv1.RolloutCalendarSpec
		g.Expect(yaml.UnmarshalStrict([]byte(spec), &given)).To(Succeed())
		s, err := selection.New(given.Selector, given.Include, given.Exclude)
		g.Expect([3]bool{s.Matches(&known), s.Matches(&restored), s.MayMatch(&restored)}, err).To(Equal(want), spec)
	}
	s, err := selection.New(nil, &kimv1.RuntimeSelection{Seeds: []string{"north", "nord"}}, &kimv1.RuntimeSelection{Names: []string{"c-1", "c-2"}})
	g.Expect(s.Unmatched([]kimv1.Runtime{known}), err).To(Equal([]string{`"nord" in include.seeds`, `"c-2" in exclude.names`}))
}
