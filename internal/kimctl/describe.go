package kimctl

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/kubeconfig"
	"github.com/kyma-project/kim/internal/ownership"
)

// gardenPatience keeps describe quick when the garden is the problem.
const gardenPatience = 10 * time.Second

func (a *app) describeCommand() *cobra.Command {
	command := a.onRuntime(&cobra.Command{
		Use:   "describe NAME",
		Short: "Show how far a Runtime has come, what blocks it, and what to do",
	}, func(ctx context.Context, rt *kimv1.Runtime) error {
		f := facts{runtime: rt, now: time.Now()}
		if _, stored, err := a.storedKubeconfig(ctx, rt); err != nil {
			f.notes = append(f.notes, "The kubeconfig's dates are left out: "+err.Error())
		} else {
			f.kubeconfig = stored
		}
		if err := a.lookInGarden(ctx, &f); err != nil {
			f.notes = append(f.notes, "Shown from the Runtime's status: "+err.Error())
		}
		return a.print(describe(f, a.name))
	})
	a.bindFormat(command)
	return command
}

// facts are all that could be read about a Runtime.
type facts struct {
	runtime    *kimv1.Runtime
	kubeconfig kubeconfig.Stored
	// shoot and seed are nil if they do not exist or could not be read.
	shoot *gardener.Shoot
	seed  *gardener.Seed
	notes []string
	now   time.Time
}

func (a *app) lookInGarden(ctx context.Context, f *facts) error {
	g, err := a.garden(ctx)
	if err != nil {
		return err
	}
	// Not by the context alone, which the client's discovery ignores.
	type answer struct {
		shoot *gardener.Shoot
		seed  *gardener.Seed
		err   error
	}
	answers, rt := make(chan answer, 1), f.runtime
	go func() {
		var found answer
		live, err := kube.Find[gardener.Shoot](ctx, g, g.project.Namespace(), rt.Spec.Shoot.Name)
		found.err = err
		if ownership.Owns(rt, live) {
			found.shoot = live
			if live.Spec.SeedName != nil {
				found.seed, _ = kube.Find[gardener.Seed](ctx, g, "", *live.Spec.SeedName) // Its name alone will do.
			}
		}
		answers <- found
	}()
	select {
	case found := <-answers:
		f.shoot, f.seed = found.shoot, found.seed
		return found.err
	case <-time.After(gardenPatience):
		return errors.New("the garden did not answer within " + gardenPatience.String())
	}
}

// description is the tree of one Runtime.
type description struct {
	Name       string       `json:"name"`
	State      kimv1.State  `json:"state"`
	Health     kimv1.Health `json:"health,omitempty"`
	Since      time.Time    `json:"since"`
	Reason     string       `json:"reason,omitempty"`
	Message    string       `json:"message,omitempty"`
	Provider   string       `json:"provider"`
	Region     string       `json:"region"`
	Plan       string       `json:"plan,omitempty"`
	Instance   string       `json:"instanceID,omitempty"`
	Subaccount string       `json:"subaccountID,omitempty"`
	Steps      []step       `json:"steps"`
	BlockedAt  string       `json:"blockedAt,omitempty"`
	NextAction string       `json:"nextAction"`
	Warnings   []string     `json:"warnings,omitempty"`
	Notes      []string     `json:"notes,omitempty"`

	now time.Time
}

var marks = map[stepState]painted{
	stepDone: green.of("✓"), stepWaiting: yellow.of("…"), stepFailed: red.of("✗"), stepNotReached: faint.of("-"),
}

func (d description) print(s *screen, _ bool) {
	s.line("Runtime %s  %s for %s", bold.of(d.Name), paintState(d.State), span(d.Since, d.now))
	s.line("│  %s %s, plan %s, instance %s, subaccount %s", d.Provider, d.Region, d.Plan, d.Instance, d.Subaccount)
	width := 0
	for _, step := range d.Steps {
		width = max(width, len(step.Name))
	}
	for i, step := range d.Steps {
		branch, trunk := "├─", "│ "
		if i == len(d.Steps)-1 {
			branch, trunk = "└─", "  "
		}
		s.line("%s %s %s%s  %s", branch, marks[step.State], step.Name, strings.Repeat(" ", width-len(step.Name)), step.Summary)
		for _, detail := range step.Details {
			for _, line := range wrap(detail) {
				s.line("%s   %s  %s", trunk, strings.Repeat(" ", width), line)
			}
		}
	}
	s.line("")
	paragraph := func(title painted, text string) {
		for _, line := range wrap(text) {
			s.line("%s%s%s", title, strings.Repeat(" ", len("Blocked at: ")-len(title.text)), line)
			title = painted{}
		}
	}
	for _, warning := range d.Warnings {
		paragraph(yellow.of("Warning:"), warning)
	}
	if d.BlockedAt != "" {
		paragraph(bold.of("Blocked at:"), d.BlockedAt+" ("+d.Reason+")")
	}
	paragraph(bold.of("Next:"), d.NextAction)
	for _, note := range d.Notes {
		paragraph(faint.of("Note:"), note)
	}
}

// A word may be a quoted command, which has to stay on one line to be copied.
var words = regexp.MustCompile(`'k[a-z0-9 .-]+'\S*|\S+`)

// wrap breaks a text at its line ends, and between words where it is long.
func wrap(text string) (lines []string) {
	const width = 80
	for given := range strings.Lines(text) {
		line := ""
		for _, word := range words.FindAllString(given, -1) {
			if line != "" && len(line)+1+len(word) > width {
				lines, line = append(lines, line), ""
			}
			line = strings.TrimPrefix(line+" "+word, " ")
		}
		lines = append(lines, line)
	}
	return lines
}
