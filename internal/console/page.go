package console

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"html/template"
	"iter"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/kube"
)

// A page is the content of one view.
type page struct {
	// section is the place in the navigation, and template the name of the file that shows data.
	section, template string
	title             string
	data              any
	// redirect, if set, replaces all the rest.
	redirect string
	// status is 200 unless it is set.
	status int
}

// A builder makes a page from reports and an address alone, so that a stream can call it again. Its error becomes a page too.
type builder func(*reports, address) (page, error)

// A failure is an error in the words of a page.
type failure struct {
	Status       int
	Title, Cause string
	// Detail is a server's own message.
	Detail string
}

func (f *failure) Error() string {
	return f.Title + ": " + f.Cause
}

func notFound(title, cause string) error {
	return &failure{Status: http.StatusNotFound, Title: title, Cause: cause}
}

func unknownPage(_ *reports, at address) (page, error) {
	return page{}, notFound("There is no such page", fmt.Sprintf("The console has nothing at %s.", at.path))
}

func isFilling(err error) bool {
	return errors.Is(err, kube.ErrNotFilled)
}

// failureOf explains an error from reading KCP, unless it is a failure already.
func failureOf(err error) *failure {
	if own, ok := errors.AsType[*failure](err); ok {
		return own
	}
	f := &failure{Status: http.StatusServiceUnavailable, Detail: err.Error()}
	switch {
	case isFilling(err):
		f.Title, f.Cause, f.Detail = "Reading the fleet", "The console has just started. A large fleet takes up to a minute.", ""
	case apierrors.IsForbidden(err):
		f.Title, f.Cause = "The console lacks a right in KCP", "It needs the role kim-viewer, as this release defines it."
	case apierrors.IsUnauthorized(err):
		f.Title, f.Cause = "KCP does not accept the console's credentials", "They may have expired. Renew them, and start the console again."
	case meta.IsNoMatchError(err) || apierrors.IsNotFound(err):
		f.Title, f.Cause = "This cluster lacks an API of KIM", "Is this the right kubeconfig and context?"
	default:
		f.Title, f.Cause = "KCP cannot be read", "The console keeps trying. Until then, it cannot tell what state the fleet is in."
	}
	return f
}

// unknownFleet says why there is no fleet to show, or is nil. Where KIM runs, even an empty fleet has the operator's inventory.
func (r *reports) unknownFleet() error {
	switch {
	case r.RuntimesErr != nil || len(r.Runtimes) > 0:
		return r.RuntimesErr
	case errors.Is(r.InventoryErr, facts.ErrNoInventory):
		return &failure{
			Status: http.StatusServiceUnavailable, Title: "KIM does not seem to run in this namespace",
			Cause: "It has no Runtime, and no operator has published anything there. Is this the right context? The Runtimes are usually in " + kimv1.Namespace + ".",
		}
	case isFilling(r.InventoryErr):
		return r.InventoryErr
	}
	return nil
}

// pageAt never shows a fleet that has not been read, since that would look like an empty one.
func pageAt(r *reports, request *http.Request, build builder) page {
	at, err := addressOf(request)
	if err == nil {
		err = r.unknownFleet()
	}
	var p page
	if err == nil {
		p, err = build(r, at)
	}
	if err != nil {
		f := failureOf(err)
		return page{section: p.section, template: "failure", title: f.Title, data: f, status: f.Status}
	}
	return p
}

// A frame is what all pages have around their content.
type frame struct {
	Options
	Title, Section string
	Sections       []section
	// Lost says why the facts may be out of date. They were current at LostAt.
	Lost    error
	LostAt  time.Time
	Content template.HTML
}

type section struct{ Name, Link string }

var sections = []section{{"Now", "/"}, {"Fleet", "/fleet"}, {"Map", "/map"}, {"Versions", "/versions"}, {"Rollouts", "/rollouts"}, {"Deletions", "/deletions"}}

func (c *Console) frameOf(r *reports, p page) (frame, error) {
	var content bytes.Buffer
	err := c.templates.ExecuteTemplate(&content, p.template, p.data)
	//nolint:gosec // A template has escaped the content.
	f := frame{Options: c.Options, Title: p.title + " · KIM", Section: p.section, Sections: sections, Content: template.HTML(content.String())}
	if r.RuntimesErr == nil {
		f.Lost, f.LostAt = r.Lost, r.LostAt
	}
	return f, err
}

// live serves a page, and at the same address the stream of its changes.
func (c *Console) live(build builder) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Accept") == eventStream {
			c.stream(w, request, build)
			return
		}
		r := c.latest.Load()
		c.show(w, request, r, pageAt(r, request, build))
	}
}

func (c *Console) show(w http.ResponseWriter, request *http.Request, r *reports, p page) {
	if p.redirect != "" {
		http.Redirect(w, request, p.redirect, http.StatusSeeOther)
		return
	}
	f, err := c.frameOf(r, p)
	if err != nil {
		c.fail(w, err)
		return
	}
	c.write(w, max(p.status, http.StatusOK), "document", f)
}

// write sends nothing until the template is through, so that an error cannot leave half a page that looks whole.
func (c *Console) write(w http.ResponseWriter, status int, name string, data any) {
	var text bytes.Buffer
	if err := c.templates.ExecuteTemplate(&text, name, data); err != nil {
		c.fail(w, err)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = text.WriteTo(w) // It fails only if the visitor has gone.
}

func (c *Console) fail(w http.ResponseWriter, err error) {
	c.Warn(err)
	http.Error(w, "The console cannot show this page: "+err.Error(), http.StatusInternalServerError)
}

// A spreadsheet is a whole list, without pages.
type spreadsheet struct {
	name string
	rows iter.Seq[[]string]
}

// download refuses while the facts are out of date, since a file has no banner that would say so.
func (c *Console) download(build func(*reports, address) (spreadsheet, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		r := c.latest.Load()
		var file spreadsheet
		refusal := pageAt(r, request, func(r *reports, at address) (_ page, err error) {
			if r.Lost != nil {
				return page{}, r.Lost
			}
			file, err = build(r, at)
			return page{}, err
		})
		if refusal.status != 0 {
			c.show(w, request, r, refusal)
			return
		}
		w.Header().Set("Content-Type", "text/csv; charset=utf-8")
		w.Header().Set("Content-Disposition", `attachment; filename="`+file.name+`.csv"`)
		writer := csv.NewWriter(w)
		defer writer.Flush()
		for row := range file.rows {
			if writer.Write(row) != nil {
				return // The visitor has gone.
			}
		}
	}
}

func rowsOf[T any](header []string, items []T, row func(T) []string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		goOn := yield(header)
		for i := 0; goOn && i < len(items); i++ {
			goOn = yield(row(items[i]))
		}
	}
}
