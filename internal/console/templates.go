package console

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
)

var (
	//go:embed templates
	templateFiles embed.FS
	//go:embed assets
	assets embed.FS
)

// serveAsset lets a browser keep the file, since its address changes with its content.
func serveAsset(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "private, max-age=86400")
	http.ServeFileFS(w, r, assets, "assets/"+r.PathValue("name"))
}

func assetLink(name string) (string, error) {
	content, err := assets.ReadFile("assets/" + name)
	digest := sha256.Sum256(content)
	return fmt.Sprintf("/assets/%s?v=%x", name, digest[:4]), err
}

func (c *Console) parseTemplates() (*template.Template, error) {
	return template.New("").Funcs(template.FuncMap{
		"asset": assetLink, "runtimeLink": runtimeLink, "seedLink": seedLink, "rolloutLink": rolloutLink, "filterLink": filterLink, "groupLink": groupLink,
		"command": c.Commands.Action,
		"action":  func(kind view.ActionKind, subject string) view.Action { return kind.On(subject) },
		"number":  number, "count": count, "shorten": shorten, "when": when, "join": strings.Join,
		"firstTexts": firstOf[string],
		"stateTone":  stateTone, "healthTone": healthTone, "conditionTone": conditionTone,
	}).ParseFS(templateFiles, "templates/*.html")
}

var english = message.NewPrinter(language.English)

func number(n int) string {
	return english.Sprint(n)
}

// count is view.Count with commas in the number.
func count(n int, noun string) string {
	return strings.Replace(view.Count(n, noun), fmt.Sprint(n), number(n), 1)
}

// shorten is for a text that others have written. It spells out the characters that would reorder or hide a part of it.
func shorten(limit int, text string) string {
	return term.Escape(kimv1.Shorten(strings.Join(strings.Fields(text), " "), limit))
}

// A moment is a time as a page shows it: relative, with UTC on hover.
type moment struct{ Span, Relative, UTC, Machine string }

func when(t time.Time) moment {
	m := moment{UTC: t.UTC().Format(time.DateTime) + " UTC", Machine: t.UTC().Format(time.RFC3339)}
	if now := time.Now(); t.After(now) {
		m.Span = view.Span(now, t)
		m.Relative = "in " + m.Span
	} else {
		m.Span = view.Span(t, now)
		m.Relative = m.Span + " ago"
	}
	return m
}

// A tone is a class of the stylesheet. Each has a symbol or a shape beside its colour.
type tone string

const (
	bad  tone = "bad"
	warn tone = "warn"
	busy tone = "busy"
	calm tone = "calm"
	idle tone = "idle"
)

func stateTone(state kimv1.State) tone {
	switch state {
	case kimv1.StateReady:
		return calm
	case kimv1.StateFailed:
		return bad
	}
	return busy
}

func healthTone(health kimv1.Health) tone {
	switch health {
	case kimv1.HealthUnhealthy:
		return bad
	case kimv1.HealthUnknown:
		return warn
	case kimv1.HealthProgressing, kimv1.HealthMigrating:
		return busy
	case kimv1.HealthHealthy:
		return calm
	}
	return idle
}

func conditionTone(status gardener.ConditionStatus) tone {
	switch status {
	case gardener.ConditionTrue:
		return calm
	case gardener.ConditionFalse:
		return bad
	case gardener.ConditionProgressing:
		return busy
	}
	return warn
}
