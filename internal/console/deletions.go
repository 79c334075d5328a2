package console

import (
	"cmp"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/view"
)

type deletionsData struct {
	view.Deletions
	// Recent and Production count what the brake has seen in the last hour.
	Recent, Production int
	Lines              []deletionLine
	Pager              pager
}

type deletionLine struct {
	view.Deletion
	Message string
	Next    view.Advice
}

func deletionsPage(r *reports, at address) (page, error) {
	data := deletionsData{Deletions: view.DeletionsOf(r.Runtimes, r.Brake, r.BrakeErr)}
	data.Recent, data.Production = data.Counted(r.Now)
	shown, pages, err := onePage(at, data.Deletions.Deletions, rowsPerPage/2)
	data.Pager = pages
	data.Lines = convert(shown, func(d view.Deletion) deletionLine {
		about, _ := r.About(d.Name) // The deletion is from the same facts.
		return deletionLine{Deletion: d, Message: about.Runtime.Summary().Message, Next: view.NextFor(about.Runtime, r.Now)}
	})
	return page{section: "Deletions", template: "deletions", title: "Deletions", data: data}, cmp.Or(err, at.only(pageParameter))
}

// Tone marks the deletions that wait for a person.
func (d deletionLine) Tone() tone {
	switch {
	case d.Held:
		return warn
	case d.Reason == kimv1.ReasonConflict || d.Reason == kimv1.ReasonGardenerErr:
		return bad
	}
	return busy
}

// BrakeIsOff is false too if the limit is not known.
func (d deletionsData) BrakeIsOff() bool {
	return d.Limit != nil && *d.Limit == 0
}
