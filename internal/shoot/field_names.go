package shoot

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"
)

// A Field is one of a Shoot's, with the path under which a Change shows it. A * in place of a name stands for all items of a list.
type Field []step

type step struct{ key, item string }

// Fields are those that a person has named.
type Fields []Field

// These two are no fields of the Shoot, but a forced update changes them too.
const loginPath, sharedTenantPath = "configMap[*]", "cluster.defaultSharedIASTenant"

// shortNames stand for paths.
var shortNames = map[string][]string{
	"image":                 {"spec.provider.workers[*].machine.image"},
	"machineType":           {"spec.provider.workers[*].machine.type"},
	"kubernetesVersion":     {"spec.kubernetes.version"},
	"poolKubernetesVersion": {"spec.provider.workers[*].kubernetes.version"},
	"pools":                 {"spec.provider.workers"},
	"maintenanceWindow":     {"spec.maintenance.timeWindow"},
	"autoUpdate":            {"spec.maintenance.autoUpdate"},
	"login":                 {loginPath, sharedTenantPath, "spec.kubernetes.kubeAPIServer.structuredAuthentication"},
	"acl":                   {"spec.extensions[acl]"},
}

// ShortFieldNames lists the names that stand for paths.
func ShortFieldNames() []string {
	return slices.Sorted(maps.Keys(shortNames))
}

// ParseFields takes short names, and paths with or without their "spec.".
func ParseFields(names ...string) (fields Fields, err error) {
	for _, name := range names {
		name = strings.TrimPrefix(strings.TrimSpace(name), ".")
		paths := []string{name}
		for short, long := range shortNames {
			if strings.EqualFold(short, strings.ReplaceAll(name, "-", "")) {
				paths = long
			}
		}
		for _, path := range paths {
			field, err := parseField(path)
			if err != nil {
				return nil, fmt.Errorf("unknown field %.300q: %w. Name a path as diff shows it, or one of %s", name, err, strings.Join(ShortFieldNames(), ", "))
			}
			fields = append(fields, field.whole())
		}
	}
	return fields, nil
}

// whole takes a window's begin or end for the window, and an image's name or version for the image. One half of either is of no use.
func (f Field) whole() Field {
	if n := len(f); n > 2 && f[0].key == "spec" && (f[n-3].key == "maintenance" && f[n-2].key == "timeWindow" || f[n-3].key == "machine" && f[n-2].key == "image") {
		return f[:n-1]
	}
	return f
}

// fieldsNamed is for names in our own code.
func fieldsNamed(names ...string) Fields {
	fields, err := ParseFields(names...)
	if err != nil {
		panic(err)
	}
	return fields
}

// changeable has the shape of all that a Change can be about.
type changeable struct {
	Metadata  editedMetadata     `json:"metadata"`
	Spec      gardener.ShootSpec `json:"spec"`
	ConfigMap []struct {
		Name string `json:"name"`
	} `json:"configMap"`
	Cluster struct {
		SharedTenant runtime.RawExtension `json:"defaultSharedIASTenant"`
	} `json:"cluster"`
}

var firstStep = regexp.MustCompile(`^([^.\[\]\s]+)(?:\[([^\[\]]+)])?(?:\.(.+))?$`)

func parseField(path string) (field Field, err error) {
	kind := reflect.TypeFor[changeable]()
	if first := firstStep.FindStringSubmatch(path); first != nil {
		if _, _, atTheTop := childOf(kind, first[1]); !atTheTop {
			path = "spec." + path
		}
	}
	for {
		// The keys of labels have dots in them.
		if kind.Kind() == reflect.Map {
			return append(field, step{key: path}), nil
		}
		match := firstStep.FindStringSubmatch(path)
		if match == nil {
			return nil, fmt.Errorf("%.300q is no path", path)
		}
		next, rest := step{key: match[1], item: match[2]}, match[3]
		// Inside a provider's or an extension's config, there can be any field.
		if kind != reflect.TypeFor[runtime.RawExtension]() {
			next, kind, err = stepInto(kind, next, rest != "")
		}
		if err != nil {
			return nil, fmt.Errorf("%s %w", cmp.Or(field.String(), "a Shoot"), err)
		}
		field, path = append(field, next), rest
		if path == "" {
			return field, nil
		}
	}
}

// stepInto returns the step as Gardener spells it, and the type that it leads to.
func stepInto(kind reflect.Type, next step, goesOn bool) (step, reflect.Type, error) {
	key, child, found := childOf(kind, next.key)
	if !found {
		return next, nil, fmt.Errorf("has no field %.100s", next.key)
	}
	next.key = key
	if next.item == "" && (child.Kind() != reflect.Slice || !goesOn) {
		return next, child, nil
	}
	if child.Kind() == reflect.Slice {
		_, _, hasName := childOf(child.Elem(), "name")
		_, _, hasType := childOf(child.Elem(), "type")
		if hasName || hasType {
			return step{key: key, item: cmp.Or(next.item, "*")}, child.Elem(), nil
		}
	}
	return next, nil, fmt.Errorf("has no named items in %s", key)
}

func childOf(kind reflect.Type, wanted string) (key string, child reflect.Type, found bool) {
	if kind.Kind() != reflect.Struct {
		return "", nil, false
	}
	for _, field := range reflect.VisibleFields(kind) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && strings.EqualFold(key, wanted) {
			child = field.Type
			if child.Kind() == reflect.Pointer {
				child = child.Elem()
			}
			return key, child, true
		}
	}
	return "", nil, false
}

func (f Field) String() string {
	words := make([]string, len(f))
	for i, s := range f {
		words[i] = s.key
		if s.item != "" {
			words[i] += "[" + s.item + "]"
		}
	}
	return strings.Join(words, ".")
}

func (s step) takes(item string) bool {
	return s.item == "" || s.item == "*" || item == "" || item == "*" || s.item == item
}

// overlaps tells whether one of two fields is the other, or lies inside it.
func (f Field) overlaps(other Field) bool {
	for i := range min(len(f), len(other)) {
		if f[i].key != other[i].key || !f[i].takes(other[i].item) {
			return false
		}
	}
	return true
}

// Overlap tells whether two lists have a field, or a part of one, in common.
func (fields Fields) Overlap(others Fields) bool {
	return slices.ContainsFunc(fields, func(f Field) bool { return slices.ContainsFunc(others, f.overlaps) })
}

// The fields that a rollout can set through a Runtime's spec.
var (
	KubernetesVersionField     = fieldsNamed("kubernetesVersion")
	PoolKubernetesVersionField = fieldsNamed("poolKubernetesVersion")
	ImageField                 = fieldsNamed("image")
	MachineTypeField           = fieldsNamed("machineType")
)

// OfPool narrows fields of all pools to those of one.
func (fields Fields) OfPool(name string) (narrowed Fields) {
	for _, field := range fields {
		field = slices.Clone(field)
		for i := range field {
			if field[i].key == "workers" {
				field[i].item = name
			}
		}
		narrowed = append(narrowed, field)
	}
	return narrowed
}

// Paths are names that ParseFields takes.
func (fields Fields) Paths() (paths []string) {
	for _, field := range fields {
		paths = append(paths, field.String())
	}
	return paths
}
