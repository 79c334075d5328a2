package weeder

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kyma-project/kim/internal/document"
)

const defaultWatchDuration = 5 * time.Minute

// Config is a configuration that has been found valid.
type Config struct {
	// WatchDuration is how long a window stays open.
	WatchDuration time.Duration
	// Dependants has the pod selectors of each Service, of which any may match.
	Dependants map[string][]labels.Selector
}

type configFile struct {
	WatchDuration *string               `json:"watchDuration"`
	Services      map[string]dependants `json:"servicesAndDependantSelectors"`
	OtherSpelling map[string]dependants `json:"servicesToDependantSelectors"`
}

type dependants struct {
	PodSelectors []podSelector `json:"podSelectors"`
}

// A podSelector is a metav1.LabelSelector that tells a forgotten value from an empty one.
type podSelector struct {
	MatchLabels      map[string]*string                `json:"matchLabels"`
	MatchExpressions []metav1.LabelSelectorRequirement `json:"matchExpressions"`
}

// LoadConfig reads the configuration. An error names the file, the key and the cause.
func LoadConfig(path string) (Config, error) {
	var file configFile
	unknown, err := document.Load(path, &file)
	if err != nil {
		return Config{}, err
	}
	// A misspelt key inside a selector would widen it, and the wrong pods would be deleted.
	if len(unknown) > 0 {
		return Config{}, fmt.Errorf("%s: unknown key %s", path, strings.Join(unknown, ", "))
	}
	config, errs := file.parse()
	if len(errs) > 0 {
		return Config{}, fmt.Errorf("%s: %w", path, errs.ToAggregate())
	}
	return config, nil
}

func (f configFile) parse() (config Config, errs field.ErrorList) {
	config = Config{WatchDuration: defaultWatchDuration, Dependants: map[string][]labels.Selector{}}
	if f.WatchDuration != nil {
		var err error
		config.WatchDuration, err = time.ParseDuration(*f.WatchDuration)
		if err != nil || config.WatchDuration <= 0 {
			errs = append(errs, field.Invalid(field.NewPath("watchDuration"), *f.WatchDuration, "want a positive duration, such as 5m or 90s"))
		}
	}

	services, root := f.Services, field.NewPath("servicesAndDependantSelectors")
	if f.OtherSpelling != nil {
		services, root = f.OtherSpelling, field.NewPath("servicesToDependantSelectors")
		if f.Services != nil {
			errs = append(errs, field.Forbidden(root, "this is another spelling of servicesAndDependantSelectors; keep one of the two"))
		}
	}
	if len(services) == 0 {
		errs = append(errs, field.Required(root, "name at least one Service"))
	}
	for _, name := range slices.Sorted(maps.Keys(services)) {
		for _, problem := range validation.IsDNS1123Label(name) {
			errs = append(errs, field.Invalid(root, name, "not the name of a Service: "+problem))
		}
		selectors, problems := services[name].parse(root.Child(name, "podSelectors"))
		config.Dependants[name], errs = selectors, append(errs, problems...)
	}
	return config, errs
}

func (d dependants) parse(path *field.Path) (selectors []labels.Selector, errs field.ErrorList) {
	if len(d.PodSelectors) == 0 {
		return nil, field.ErrorList{field.Required(path, "give at least one selector")}
	}
	for i, written := range d.PodSelectors {
		given, problems := written.parse(path.Index(i))
		selector, err := metav1.LabelSelectorAsSelector(&given)
		switch {
		case len(problems) > 0:
			errs = append(errs, problems...)
		case err != nil:
			errs = append(errs, field.Invalid(path.Index(i), given, err.Error()))
		case selector.Empty():
			errs = append(errs, field.Required(path.Index(i), "an empty selector would match every pod"))
		default:
			selectors = append(selectors, selector)
		}
	}
	return selectors, errs
}

func (s podSelector) parse(path *field.Path) (selector metav1.LabelSelector, errs field.ErrorList) {
	selector = metav1.LabelSelector{MatchLabels: map[string]string{}, MatchExpressions: s.MatchExpressions}
	for _, key := range slices.Sorted(maps.Keys(s.MatchLabels)) {
		if value := s.MatchLabels[key]; value != nil {
			selector.MatchLabels[key] = *value
		} else {
			errs = append(errs, field.Required(path.Child("matchLabels").Key(key), `give the label's value, or "" if it is empty`))
		}
	}
	return selector, append(errs, metavalidation.ValidateLabelSelector(&selector, metavalidation.LabelSelectorValidationOptions{}, path)...)
}

// Services returns the names of the configured Services, sorted.
func (c Config) Services() []string {
	return slices.Sorted(maps.Keys(c.Dependants))
}

func (c Config) dependsOn(service string, podLabels labels.Set) bool {
	return slices.ContainsFunc(c.Dependants[service], func(s labels.Selector) bool { return s.Matches(podLabels) })
}
