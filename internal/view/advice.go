package view

import (
	"fmt"
	"strings"
)

// An ActionKind is something that a person can do or look at. Each front end has its own words for it.
type ActionKind string

// The kinds that are about one Runtime. Without a subject, they name the action in general.
const (
	Describe        ActionKind = "Describe"
	CheckAccess     ActionKind = "CheckAccess"
	History         ActionKind = "History"
	Wait            ActionKind = "Wait"
	Diff            ActionKind = "Diff"
	JudgeSeeds      ActionKind = "JudgeSeeds"
	Reconcile       ActionKind = "Reconcile"
	ReconcileAsIs   ActionKind = "ReconcileAsIs"
	Rotate          ActionKind = "Rotate"
	Resume          ActionKind = "Resume"
	Retry           ActionKind = "Retry"
	Revoke          ActionKind = "Revoke"
	Adopt           ActionKind = "Adopt"
	PreviewAdoption ActionKind = "PreviewAdoption"
	Protect         ActionKind = "Protect"
	Unprotect       ActionKind = "Unprotect"
	ConfirmDeletion ActionKind = "ConfirmDeletion"
	Unkeep          ActionKind = "Unkeep"
	Rescue          ActionKind = "Rescue"
	Recover         ActionKind = "Recover"
)

// The kinds that are about one rollout.
const (
	ShowRollout    ActionKind = "ShowRollout"
	WatchRollout   ActionKind = "WatchRollout"
	ResumeRollout  ActionKind = "ResumeRollout"
	PauseRollout   ActionKind = "PauseRollout"
	ApproveRollout ActionKind = "ApproveRollout"
	RecheckRollout ActionKind = "RecheckRollout"
	SkipFailed     ActionKind = "SkipFailed"
	AbortRollout   ActionKind = "AbortRollout"
	UndoRollout    ActionKind = "UndoRollout"
)

// The kinds that are about one reason, and about one Seed.
const (
	ListByReason ActionKind = "ListByReason"
	ShowSeed     ActionKind = "ShowSeed"
)

// The kinds that have no subject.
const (
	ShowFleet       ActionKind = "ShowFleet"
	ShowWholeFleet  ActionKind = "ShowWholeFleet"
	ListSick        ActionKind = "ListSick"
	ListFailed      ActionKind = "ListFailed"
	ReleaseBrake    ActionKind = "ReleaseBrake"
	ShowHistory     ActionKind = "ShowHistory"
	ListDeletions   ActionKind = "ListDeletions"
	ListRollouts    ActionKind = "ListRollouts"
	ListCalendars   ActionKind = "ListCalendars"
	ListVersions    ActionKind = "ListVersions"
	PreviewRecovery ActionKind = "PreviewRecovery"
	Render          ActionKind = "Render"
	TryFile         ActionKind = "TryFile"
)

// An Action is what advice points to.
type Action struct {
	Kind ActionKind `json:"kind"`
	// Subject names the Runtime, the rollout, the reason or the Seed.
	Subject string `json:"subject,omitempty"`
}

// On gives the kind a subject.
func (kind ActionKind) On(subject string) Action {
	return Action{Kind: kind, Subject: subject}
}

// Advice is a text with actions in it. kimctl spells each as a command.
type Advice []Phrase

// A Phrase is a text, and the action that follows it, if any.
type Phrase struct {
	Text   string  `json:"text"`
	Action *Action `json:"action,omitempty"`
}

// Advise takes a text with %s for each value. An Action or an ActionKind stays an action, and any other value becomes text.
func Advise(format string, values ...any) Advice {
	texts := strings.SplitN(format, "%s", len(values)+1)
	advice := Advice{{Text: texts[0]}}
	for i, value := range values[:len(texts)-1] {
		last := &advice[len(advice)-1]
		switch value := value.(type) {
		case Action:
			last.Action = &value
		case ActionKind:
			last.Action = &Action{Kind: value}
		default:
			last.Text += fmt.Sprint(value)
		}
		advice = append(advice, Phrase{Text: texts[i+1]})
	}
	return advice
}

// Spell returns the whole text, with a front end's words for each action.
func (advice Advice) Spell(words func(Action) string) string {
	var text strings.Builder
	for _, phrase := range advice {
		text.WriteString(phrase.Text)
		if phrase.Action != nil {
			text.WriteString(words(*phrase.Action))
		}
	}
	return text.String()
}
