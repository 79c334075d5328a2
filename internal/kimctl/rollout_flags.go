package kimctl

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/rollout"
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
	machineTypes                         map[string]string
	fields                               []string
	// undo is the rollout that is to be undone.
	undo string

	excludedNames         []string
	excluded              view.Query
	waveSize, maxFailures int32
	respectWindows        bool
	emergency             string
}

func (f *rolloutFlags) change() kimv1.RolloutChange {
	return kimv1.RolloutChange{
		KubernetesVersion: string(f.kubernetes), PoolKubernetesVersion: string(f.poolKubernetes), ImageName: f.imageName, ImageVersion: string(f.image),
		FromVersion: strings.TrimPrefix(f.fromVersion, "v"), CloudProfile: f.cloudProfile, MachineTypes: f.machineTypes, Fields: f.fields, Undo: f.undo,
		PendingDifferences: f.kubernetes+f.poolKubernetes+f.image == "" && len(f.machineTypes) == 0 && f.undo == "",
	}
}

// eachValue calls add for each of the values with commas between them. An empty one comes from a variable that was not set, and must not widen the rollout.
func eachValue(add func(value string) error) func(string) error {
	return func(text string) (err error) {
		for _, value := range fieldsIn(text) {
			if value == "" {
				return errors.New("a value is empty")
			}
			err = errors.Join(err, add(value))
		}
		return err
	}
}

func (f *rolloutFlags) bindChange(flags *pflag.FlagSet) {
	flags.StringVarP(&f.file, "filename", "f", "", "A file with a RuntimeRollout, or - for standard input")
	flags.Var(&f.kubernetes, "kubernetes-version", "Upgrade Kubernetes to this version")
	flags.Var(&f.poolKubernetes, "pool-kubernetes-version", "Upgrade the pools that have a Kubernetes version of their own to this version")
	flags.Var(&f.image, "image-version", "Upgrade the pools that run the image to this version")
	flags.StringVar(&f.imageName, "image-name", "", "The image that --image-version is for (default: the configuration's default image)")
	flags.StringVar(&f.fromVersion, "from-version", "", "Upgrade only what runs exactly this version")
	flags.StringVar(&f.cloudProfile, "cloud-profile", "", "Upgrade only the Shoots of this CloudProfile; NAMESPACE/NAME for a NamespacedCloudProfile")
	flags.Func("machine-type", "Give pools another machine type, as `OLD=NEW` such as 'm6i.*=m7i.*'; can be repeated", eachValue(f.addMachineType))
	flags.Func("fields", "Apply only the pending differences in these `fields`: paths as diff shows them, or short names such as login", eachValue(func(field string) error {
		f.fields = append(f.fields, field)
		return nil
	}))
}

func (f *rolloutFlags) addMachineType(pair string) error {
	from, to, isPair := strings.Cut(pair, "=")
	from, to = strings.TrimSpace(from), strings.TrimSpace(to)
	if !isPair {
		return errors.New("want OLD=NEW, such as 'm6i.*=m7i.*'")
	}
	if _, given := f.machineTypes[from]; given {
		return fmt.Errorf("%s is mapped twice", from)
	}
	if f.machineTypes == nil {
		f.machineTypes = map[string]string{}
	}
	f.machineTypes[from] = to
	return nil
}

func (f *rolloutFlags) bindSettings(flags *pflag.FlagSet, respectWindows bool) {
	flags.StringVar(&f.rolloutName, "name", "", "The RuntimeRollout's name (default: made from the change)")
	flags.Int32Var(&f.waveSize, "wave-size", 10, "How many Runtimes are updated at once")
	flags.Int32Var(&f.maxFailures, "max-failures", 0, "How many Runtimes may fail before the rollout halts")
	flags.BoolVar(&f.respectWindows, "respect-maintenance-windows", respectWindows, "Start each update only inside its Shoot's maintenance window; =false starts at once")
	flags.StringVar(&f.emergency, "emergency", "", "Disregard the calendars, for this `reason`")
	flags.Func("exclude", "Leave out the Runtimes of these `NAMEs`", eachValue(func(name string) error {
		f.excludedNames = append(f.excludedNames, name)
		return nil
	}))
	f.excluded = view.Query{}
	for _, filter := range view.Filters {
		if slices.Contains(view.LastingFilters, filter.Name) {
			flags.Func("exclude-"+filter.Name, "Leave out the Runtimes that --"+filter.Name+" picks for these `values`", eachValue(func(value string) error { return f.excluded.Add(filter, value) }))
		}
	}
}

// besideAFile are the flags that say nothing about the RuntimeRollout itself.
var besideAFile = []string{"filename", "yes", "dry-run", "wait", "output", "expected-update-time", "sample", "manager-flag"}

func (r *rolloutRequest) validate(command *cobra.Command, args []string) error {
	var ofSpec []string
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && !slices.Contains(besideAFile, flag.Name) {
			ofSpec = append(ofSpec, flag.Name)
		}
	})
	// An unset variable in a script must not widen the rollout.
	for _, name := range []string{"image-name", "from-version", "cloud-profile", "emergency"} {
		if slices.Contains(ofSpec, name) && strings.TrimSpace(command.Flag(name).Value.String()) == "" {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	switch change := r.change(); {
	case r.file != "" && len(ofSpec) > 0:
		return fmt.Errorf("--%s cannot be used with -f, since the file says that", ofSpec[0])
	case r.file != "" && len(args) > 0, r.file == "" && (len(args) > 0) == (r.all || r.narrowed()):
		return errors.New("rollout takes either NAMEs, or --all, -l or filters for many Runtimes, or -f")
	case r.rolloutName != "" && (len(r.rolloutName) > 63 || len(validation.IsDNS1123Subdomain(r.rolloutName)) > 0):
		return errors.New("--name takes up to 63 lower-case letters, digits, dashes and dots")
	case r.imageName != "" && r.image == "":
		return errors.New("--image-name needs --image-version")
	case r.fromVersion+r.cloudProfile != "" && change.PendingDifferences:
		return errors.New("--from-version and --cloud-profile narrow an upgrade, so name a version to upgrade to")
	case r.fromVersion != "" && len(r.machineTypes) > 0:
		return errors.New("--from-version narrows only an upgrade of versions; pick Runtimes by their version with --version")
	case len(r.fields) > 0 && !change.PendingDifferences:
		return errors.New("--fields narrows the pending differences, so it cannot be used with a version or a machine type")
	case r.waveSize < 1:
		return errors.New("--wave-size must be at least 1")
	case r.maxFailures < 0 || r.timeout < 0 || r.updateTakes < 0 || r.sample < 0:
		return errors.New("--max-failures, --timeout, --expected-update-time and --sample must not be negative")
	}
	return rollout.Validate(r.change())
}
