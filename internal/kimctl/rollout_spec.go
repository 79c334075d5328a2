package kimctl

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/action"
	"github.com/kyma-project/kim/internal/document"
	"github.com/kyma-project/kim/internal/view"
)

// version is the value of a flag.
type version string

func (v *version) Type() string   { return "version" }
func (v *version) String() string { return string(*v) }

func (v *version) Set(text string) error {
	*v = version(strings.TrimPrefix(text, "v"))
	if _, err := semver.StrictNewVersion(string(*v)); err != nil {
		return errors.New("want a version of three numbers, such as 1.34.5")
	}
	return nil
}

// rolloutFlags say what the RuntimeRollout is to be.
type rolloutFlags struct {
	file, rolloutName                    string
	kubernetes, poolKubernetes, image    version
	imageName, fromVersion, cloudProfile string
	waveSize, maxFailures                int32
	respectWindows                       bool
}

func (f *rolloutFlags) change() kimv1.RolloutChange {
	return kimv1.RolloutChange{
		KubernetesVersion: string(f.kubernetes), PoolKubernetesVersion: string(f.poolKubernetes), ImageName: f.imageName, ImageVersion: string(f.image),
		FromVersion: strings.TrimPrefix(f.fromVersion, "v"), CloudProfile: f.cloudProfile, PendingDifferences: f.kubernetes+f.poolKubernetes+f.image == "",
	}
}

func (f *rolloutFlags) bind(flags *pflag.FlagSet) {
	flags.StringVarP(&f.file, "filename", "f", "", "A file with a RuntimeRollout, or - for standard input")
	flags.StringVar(&f.rolloutName, "name", "", "The RuntimeRollout's name (default: made from the change)")
	flags.Var(&f.kubernetes, "kubernetes-version", "Upgrade Kubernetes to this version")
	flags.Var(&f.poolKubernetes, "pool-kubernetes-version", "Upgrade the pools that have a Kubernetes version of their own to this version")
	flags.Var(&f.image, "image-version", "Upgrade the pools that run the image to this version")
	flags.StringVar(&f.imageName, "image-name", "", "The image that --image-version is for (default: the configuration's default image)")
	flags.StringVar(&f.fromVersion, "from-version", "", "Upgrade only what runs exactly this version")
	flags.StringVar(&f.cloudProfile, "cloud-profile", "", "Upgrade only the Shoots of this CloudProfile; NAMESPACE/NAME for a NamespacedCloudProfile")
	flags.Int32Var(&f.waveSize, "wave-size", 10, "How many Runtimes are updated at once")
	flags.Int32Var(&f.maxFailures, "max-failures", 0, "How many Runtimes may fail before the rollout halts")
	flags.BoolVar(&f.respectWindows, "respect-maintenance-windows", true, "Start each update only inside its Shoot's maintenance window; =false starts at once")
}

func (r *rolloutRequest) validate(flags *pflag.FlagSet, args []string) error {
	ofSpec := []string{
		"all", "selector", "name", "kubernetes-version", "pool-kubernetes-version", "image-version", "image-name", "from-version", "cloud-profile",
		"wave-size", "max-failures", "respect-maintenance-windows", "timeout",
	}
	// An unset variable in a script must not widen the rollout.
	for _, name := range []string{"image-name", "from-version", "cloud-profile"} {
		if flag := flags.Lookup(name); flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	switch i := slices.IndexFunc(ofSpec, flags.Changed); {
	case r.file != "" && i >= 0:
		return fmt.Errorf("--%s cannot be used with -f, since the file says that", ofSpec[i])
	case r.file != "" && (len(args) > 0 || r.narrowed()), r.file == "" && (len(args) > 0) == (r.all || r.narrowed()):
		return errors.New("rollout takes either NAMEs, or --all, -l or filters for many Runtimes, or -f")
	case r.rolloutName != "" && (len(r.rolloutName) > 63 || len(validation.IsDNS1123Subdomain(r.rolloutName)) > 0):
		return errors.New("--name takes up to 63 lower-case letters, digits, dashes and dots")
	case r.imageName != "" && r.image == "":
		return errors.New("--image-name needs --image-version")
	case r.fromVersion+r.cloudProfile != "" && r.change().PendingDifferences:
		return errors.New("--from-version and --cloud-profile narrow an upgrade, so name a version to upgrade to")
	case r.waveSize < 1:
		return errors.New("--wave-size must be at least 1")
	case r.maxFailures < 0 || r.timeout < 0 || r.updateTakes < 0:
		return errors.New("--max-failures, --timeout and --expected-update-time must not be negative")
	}
	return nil
}

// compose returns the RuntimeRollout, and the Runtimes that it selects.
func (r *rolloutRequest) compose(ctx context.Context, args []string) (*kimv1.RuntimeRollout, []kimv1.Runtime, error) {
	if r.file != "" {
		return r.composeFromFile(ctx)
	}
	runtimes, err := r.chosen(ctx, args)
	if err != nil {
		return nil, nil, err
	}
	wanted := r.newRollout(r.rolloutName)
	wanted.Spec = kimv1.RuntimeRolloutSpec{
		Change:             r.change(),
		MaintenanceWindows: kimv1.WindowsRespect, Timeout: &metav1.Duration{Duration: r.timeout}, MaxFailures: r.maxFailures,
		Stages: []kimv1.RolloutStage{{Name: "all", MaxConcurrent: r.waveSize}},
	}
	if !r.respectWindows {
		wanted.Spec.MaintenanceWindows = kimv1.WindowsIgnore
	}
	if r.format.IsData() {
		wanted.Name = cmp.Or(wanted.Name, action.DefaultName(wanted.Spec.Change))
	}
	if len(args) == 1 {
		wanted.Spec.Selector.MatchLabels = map[string]string{kimv1.LabelRuntimeID: runtimes[0].ID()}
		return wanted, runtimes, nil
	}
	if len(args) > 0 || len(r.filters) > 0 {
		wanted.Spec.Selector, err = selectorOfIDs(runtimes)
	} else {
		wanted.Spec.Selector, err = labelSelector(r.selector, runtimes)
	}
	return wanted, runtimes, err
}

// maxListedIDs bounds a selector which the operator tries on the whole fleet in each pass.
const maxListedIDs = 2000

// selectorOfIDs picks exactly the Runtimes that were shown, whatever becomes of the state that a filter has asked about.
func selectorOfIDs(runtimes []kimv1.Runtime) (metav1.LabelSelector, error) {
	if len(runtimes) > maxListedIDs {
		return metav1.LabelSelector{}, fmt.Errorf("%d Runtimes match, and a rollout lists at most %d; narrow the filters, or pick them by their labels with -l", len(runtimes), maxListedIDs)
	}
	ids := sets.New[string]()
	for i := range runtimes {
		ids.Insert(runtimes[i].ID())
	}
	return action.ListedIDs(sets.List(ids)), nil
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

func (r *rolloutRequest) composeFromFile(ctx context.Context) (*kimv1.RuntimeRollout, []kimv1.Runtime, error) {
	wanted, err := r.readRollout()
	if err == nil {
		err = r.connect()
	}
	if err == nil {
		err = r.admit(ctx, wanted)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", fileName(r.file), err)
	}
	selector, err := metav1.LabelSelectorAsSelector(&wanted.Spec.Selector)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: spec.selector: %w", fileName(r.file), err)
	}
	r.selector = selector.String()
	runtimes, err := r.chosen(ctx, nil)
	return wanted, runtimes, err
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
