package kimctl

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/action"
	"github.com/kyma-project/kim/internal/document"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/view"
)

// compose returns the RuntimeRollout, and the Runtimes that it selects.
func (r *rolloutRequest) compose(ctx context.Context, args []string) (options action.RolloutOptions, err error) {
	options = action.RolloutOptions{OneNamed: len(args) == 1, Filtered: len(r.filters) > 0, UpdateTakes: r.updateTakes}
	if r.file != "" {
		options.Wanted, err = r.fromFile(ctx)
		options.TypedSpec = r.typedSpec
	} else {
		err = r.connect()
	}
	if err != nil {
		return options, err
	}
	var named, fleet []kimv1.Runtime
	if len(args) == 0 {
		options.Fleet, err = r.client.ListFleet(ctx, !r.format.IsData())
		fleet = options.Fleet.Runtimes
	} else {
		named, err = r.chosen(ctx, args)
	}
	if err == nil && r.file == "" {
		options.Wanted, err = r.fromFlags(ctx, named, fleet)
	}
	if err != nil {
		return options, err
	}
	selected, err := rollout.SelectionOf(options.Wanted)
	options.Runtimes = view.Where(slices.Concat(named, fleet), selected.Matches)
	if err == nil && len(options.Runtimes) == 0 && (len(fleet) > 0 || !r.all) {
		err = fmt.Errorf("no Runtime in %s matches %s", r.namespace, cmp.Or(rollout.Selector(options.Wanted).String(), "the selection"))
	}
	return options, err
}

// fromFlags takes the Runtimes that were named, or else the whole fleet.
func (r *rolloutRequest) fromFlags(ctx context.Context, named, fleet []kimv1.Runtime) (wanted *kimv1.RuntimeRollout, err error) {
	wanted = r.newRollout(r.rolloutName)
	wanted.Spec = kimv1.RuntimeRolloutSpec{
		Change: r.change(), Emergency: strings.TrimSpace(r.emergency),
		MaintenanceWindows: kimv1.WindowsRespect, Timeout: &metav1.Duration{Duration: r.timeout}, MaxFailures: r.maxFailures,
		Stages: []kimv1.RolloutStage{{Name: "all", MaxConcurrent: r.waveSize}},
	}
	if !r.respectWindows {
		wanted.Spec.MaintenanceWindows = kimv1.WindowsIgnore
	}
	if r.format.IsData() {
		wanted.Name = cmp.Or(wanted.Name, action.DefaultName(wanted.Spec.Change))
	}
	wanted.Spec.Exclude, err = r.exclusions(ctx)
	switch {
	case err != nil:
	case len(named) == 1:
		wanted.Spec.Selector.MatchLabels = map[string]string{kimv1.LabelRuntimeID: named[0].ID()}
	case len(named) > 1:
		wanted.Spec.Include = &kimv1.RuntimeSelection{Names: slices.Sorted(slices.Values(view.Names(named)))}
	default:
		err = r.selectAmong(fleet, &wanted.Spec)
	}
	return wanted, err
}

func (r *rolloutRequest) selectAmong(fleet []kimv1.Runtime, spec *kimv1.RuntimeRolloutSpec) error {
	selector, err := facts.ParseSelector(r.selector)
	if err != nil {
		return err
	}
	matching := view.Where(fleet, func(rt *kimv1.Runtime) bool { return selector.Matches(labels.Set(rt.Labels)) && r.filters.Matches(rt) })
	spec.Include = r.filters.Selection(matching)
	switch {
	case len(matching) == 0 && len(r.filters) > 0:
		return errors.New("no Runtime matches the filters")
	case len(matching) == 0 && r.selector != "":
		return fmt.Errorf("no Runtime in %s matches %s", r.namespace, r.selector)
	case spec.Include != nil && len(spec.Include.Names) > kimv1.MaxSelectedNames:
		return fmt.Errorf("%d Runtimes match, and a rollout lists at most %d names; narrow the filters", len(matching), kimv1.MaxSelectedNames)
	}
	spec.Selector, err = labelSelector(r.selector, matching)
	return err
}

// exclusions refuses a name that fits no Runtime, since the one that was meant would be updated.
func (r *rolloutRequest) exclusions(ctx context.Context) (*kimv1.RuntimeSelection, error) {
	exclude := r.excluded.Selection(nil)
	if len(r.excludedNames) == 0 {
		return exclude, nil
	}
	runtimes, err := r.client.Facts.Chosen(ctx, r.excludedNames, "")
	if err != nil {
		return nil, fmt.Errorf("--exclude: %w", err)
	}
	exclude = cmp.Or(exclude, &kimv1.RuntimeSelection{})
	exclude.Names = slices.Sorted(slices.Values(view.Names(runtimes)))
	return exclude, nil
}

func (r *rolloutRequest) newRollout(name string) *kimv1.RuntimeRollout {
	return &kimv1.RuntimeRollout{
		TypeMeta:   metav1.TypeMeta{APIVersion: kimv1.GroupVersion.String(), Kind: "RuntimeRollout"},
		ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, Name: name},
	}
}

// labelSelector takes all that -l does, which metav1.ParseToLabelSelector does not. A comparison of numbers becomes
// the list of the values that the matching Runtimes have.
func labelSelector(text string, matching []kimv1.Runtime) (selector metav1.LabelSelector, err error) {
	requirements, err := labels.ParseToRequirements(text)
	for _, requirement := range requirements {
		next := metav1.LabelSelectorRequirement{Key: requirement.Key(), Operator: metav1.LabelSelectorOpIn, Values: requirement.Values().List()}
		switch requirement.Operator() {
		case selection.NotEquals, selection.NotIn:
			next.Operator = metav1.LabelSelectorOpNotIn
		case selection.Exists:
			next.Operator = metav1.LabelSelectorOpExists
		case selection.DoesNotExist:
			next.Operator = metav1.LabelSelectorOpDoesNotExist
		case selection.GreaterThan, selection.LessThan:
			next.Values = nil
			for _, rt := range matching {
				next.Values = append(next.Values, rt.Labels[next.Key])
			}
			next.Values = slices.Compact(slices.Sorted(slices.Values(next.Values)))
		}
		selector.MatchExpressions = append(selector.MatchExpressions, next)
	}
	return selector, err
}

func (r *rolloutRequest) fromFile(ctx context.Context) (*kimv1.RuntimeRollout, error) {
	wanted, err := r.readRollout()
	if err == nil {
		err = r.connect()
	}
	if err == nil {
		err = r.admit(ctx, wanted)
	}
	if err == nil {
		_, selectionErr := rollout.SelectionOf(wanted)
		err = errors.Join(selectionErr, rollout.Validate(wanted.Spec.Change))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", fileName(r.file), err)
	}
	return wanted, nil
}

func (r *rolloutRequest) readRollout() (*kimv1.RuntimeRollout, error) {
	input, err := r.open(r.file)
	if err != nil {
		return nil, err
	}
	documents, err := document.Read(input)
	err = errors.Join(err, input.Close())
	if err != nil {
		return nil, err
	} else if len(documents) != 1 {
		return nil, fmt.Errorf("want one RuntimeRollout, not %s", view.Count(len(documents), "document"))
	}
	var (
		given kimv1.RuntimeRollout
		typed struct {
			Spec json.RawMessage `json:"spec"`
		}
	)
	unknown, err := document.Decode(documents[0], &given)
	err = cmp.Or(err, json.Unmarshal(documents[0], &typed))
	r.typedSpec = typed.Spec
	wanted := r.newRollout(given.Name)
	switch {
	case err != nil:
		return nil, err
	case given.TypeMeta != wanted.TypeMeta:
		return nil, fmt.Errorf("want a RuntimeRollout of %s, not %q of %q", wanted.APIVersion, given.Kind, given.APIVersion)
	case len(unknown) > 0:
		return nil, fmt.Errorf("unknown field %s", strings.Join(unknown, ", "))
	case cmp.Or(given.Namespace, r.namespace) != r.namespace:
		return nil, fmt.Errorf("the RuntimeRollout is in the namespace %s, not %s", given.Namespace, r.namespace)
	}
	wanted.GenerateName, wanted.Labels, wanted.Annotations, wanted.Spec = given.GenerateName, given.Labels, given.Annotations, given.Spec
	return wanted, nil
}
