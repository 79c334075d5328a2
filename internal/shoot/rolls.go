package shoot

import (
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

var poolPath = regexp.MustCompile(`^spec\.provider\.workers(?:\[([^]]*)]\.?(.*))?$`)

// inPools splits the path of a change to the pools. The field is empty for a whole pool, and the name too for the whole list.
func (change Change) inPools() (name, field string, found bool) {
	match := poolPath.FindStringSubmatch(change.Path)
	if match == nil {
		return "", "", false
	}
	return match[1], match[2], true
}

// The fields whose change replaces nodes, from "Rolling Update Triggers" in Gardener's documentation.
// The provider decides which parts of providerConfig count, so all of them do here.
var (
	kubeletTriggers = []string{
		"kubernetes.kubelet.kubeReserved", "kubernetes.kubelet.systemReserved", "kubernetes.kubelet.evictionHard", "kubernetes.kubelet.cpuManagerPolicy",
	}
	poolTriggers = append([]string{
		"machine.type", "machine.image.name", "machine.image.version", "volume.type", "volume.size", "providerConfig", "cri.name", "kubernetes.version",
	}, kubeletTriggers...)
)

// DeletesPool tells whether a change removes a pool with all its nodes.
func (change Change) DeletesPool() bool {
	_, field, found := change.inPools()
	return found && field == "" && change.To == ""
}

// IsDerived tells whether a change only drops a value that Gardener then derives anew from the pool's machine type.
func (change Change) IsDerived() bool {
	_, field, found := change.inPools()
	return found && change.To == "" && derivedDefaults[strings.ReplaceAll(field, ".", "/")] == "machine/type"
}

// RollsNodes tells whether Gardener drains nodes for a change.
func (change Change) RollsNodes() bool {
	path, triggers := strings.TrimPrefix(change.Path, "spec."), append([]string{"kubernetes.version"}, kubeletTriggers...)
	if _, field, found := change.inPools(); found {
		path, triggers = field, poolTriggers
		if path == "" {
			return change.From != "" && change.To != "" // A pool that comes or goes leaves the nodes of the others alone.
		}
	}
	if path == "kubernetes.version" {
		from, fromErr := semver.NewVersion(strings.Trim(change.From, `"`))
		to, toErr := semver.NewVersion(strings.Trim(change.To, `"`))
		return fromErr != nil || toErr != nil || from.Minor() != to.Minor()
	}
	return slices.ContainsFunc(triggers, func(trigger string) bool {
		// A whole section that comes or goes counts if the trigger is in it.
		if below, ok := strings.CutPrefix(trigger, path+"."); ok {
			return hasValue(change.From, below) || hasValue(change.To, below)
		}
		return path == trigger || strings.HasPrefix(path, trigger+".") || strings.HasPrefix(path, trigger+"[")
	})
}

// hasValue tells whether JSON has a value at a path.
func hasValue(text, path string) bool {
	var value any = parse([]byte(text))
	for key := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value != nil
}

// Drains tells whether Gardener drains the nodes of a pool for a change.
func (change Change) Drains(pool string) bool {
	concernsPool := !poolPath.MatchString(change.Path) || strings.HasPrefix(change.Path, "spec.provider.workers["+pool+"]")
	return concernsPool && (change.RollsNodes() || change.DeletesPool())
}
