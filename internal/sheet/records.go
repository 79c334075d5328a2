package sheet

import (
	"strconv"
	"strings"
	"time"

	"github.com/kyma-project/kim/internal/view"
)

// The first rows of a list of Runtimes, and of a rollout's members.
var (
	RuntimeHeader = strings.Fields("name state reason health customerError provider region seed kubernetesVersion images shoot plan globalAccount subaccount symptoms created")
	MemberHeader  = strings.Fields("globalAccount subaccount name shoot stage state start expectedStart message")
)

// Runtime is one row under RuntimeHeader.
func Runtime(l view.Listed) []string {
	record := asTexts(l.Name, string(l.State), l.Reason, string(l.Health))
	record = append(record, strconv.FormatBool(l.CustomerError))
	record = append(record, asTexts(l.Provider, l.Region, l.Seed, l.KubernetesVersions(), l.ImageVersions(), l.Shoot, l.Plan, l.Account, l.Subaccount, l.Symptoms)...)
	return append(record, moment(l.Created))
}

// Member is one row under MemberHeader.
func Member(m view.Member) []string {
	return asTexts(m.Account, m.Subaccount, m.Name, m.Shoot, m.Stage, string(m.State), moment(m.Start), moment(m.ExpectedStart), m.Message)
}

func asTexts(cells ...string) []string {
	for i, cell := range cells {
		cells[i] = AsText(cell)
	}
	return cells
}

func moment(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339)
}
