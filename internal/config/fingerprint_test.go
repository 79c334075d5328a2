package config

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestALaterKeyCountsOnlyOnceItIsSet(t *testing.T) {
	type section struct {
		First string `json:"first"`
		Later int    `json:"later"`
	}
	type settings struct {
		Early   section `json:"early"`
		Between string  `json:"between"`
		Late    section `json:"late"`
		Last    *bool   `json:"last"`
	}
	defaults := settings{Early: section{Later: 7}, Between: "usual", Late: section{Later: 8}}
	for want, edit := range map[string]func(*settings){
		`{"early":{"first":""},"last":null}`:                      func(*settings) {},
		`{"early":{"first":"\u003c"},"last":null}`:                func(s *settings) { s.Early.First = "<" },
		`{"early":{"first":"","later":0},"last":null}`:            func(s *settings) { s.Early.Later = 0 },
		`{"early":{"first":""},"between":"other","last":null}`:    func(s *settings) { s.Between = "other" },
		`{"early":{"first":""},"late":{"first":"x"},"last":null}`: func(s *settings) { s.Late.First = "x" },
	} {
		edited := defaults
		edit(&edited)
		NewWithT(t).Expect(withoutLaterDefaults(edited, defaults, `{"early": {"first": 0}, "last": 0}`)).To(BeEquivalentTo(want))
	}
}
