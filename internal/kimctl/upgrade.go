package kimctl

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/Masterminds/semver/v3"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// version is the value of a flag, or nil.
type version struct{ *semver.Version }

func (v *version) Type() string { return "version" }

func (v *version) String() string {
	if v.Version == nil {
		return ""
	}
	return v.Original()
}

func (v *version) Set(text string) (err error) {
	if v.Version, err = semver.StrictNewVersion(strings.TrimPrefix(text, "v")); err != nil {
		return errors.New("want a version of three numbers, such as 1.34.5")
	}
	return nil
}

// above tells whether the flag is set, and is an upgrade from the live version.
func (v *version) above(live string) bool {
	running, err := semver.NewVersion(live)
	return v.Version != nil && err == nil && v.GreaterThan(running)
}

// An upgrade raises versions in the Runtimes' specs, so the operator applies nothing else with them.
type upgrade struct{ kubernetes, image version }

func (u *upgrade) asked() bool {
	return u.kubernetes.Version != nil || u.image.Version != nil
}

// nextImage is the version for a pool, or empty if it needs none. A pool keeps its flavour, and a version that names one is for such pools alone.
func (u *upgrade) nextImage(live string) string {
	number, flavour := shoot.SplitImageVersion(u.image.String())
	liveNumber, liveFlavour := shoot.SplitImageVersion(live)
	if number == "" || flavour != "" && flavour != liveFlavour || !(&version{semver.MustParse(number)}).above(liveNumber) {
		return ""
	}
	return number + liveFlavour
}

// plan judges by the live Shoot, which maintenance has often taken past its Runtime.
func (u *upgrade) plan(builder shoot.Builder, in shoot.Input) (func(*kimv1.Runtime), []shoot.Change, error) {
	live, image := in.Live.Spec, builder.Config.MachineImage.DefaultName
	raise := u.kubernetes.above(live.Kubernetes.Version)
	if raise {
		if from := semver.MustParse(live.Kubernetes.Version); u.kubernetes.Major() != from.Major() || u.kubernetes.Minor() > from.Minor()+1 {
			return nil, nil, refusal(fmt.Sprintf("Kubernetes cannot skip a minor version: go from %d.%d to %d.%d before %s",
				from.Major(), from.Minor(), from.Major(), from.Minor()+1, u.kubernetes.String()))
		}
	}
	behind := map[string]string{} // The new image version by pool.
	for _, pool := range live.Provider.Workers {
		if running := pool.Machine.Image; running != nil && running.Name == image {
			if next := u.nextImage(ptr.Deref(running.Version, "")); next != "" {
				behind[pool.Name] = next
			}
		}
	}
	if !raise && len(behind) == 0 {
		return nil, nil, nil
	}
	edit := func(rt *kimv1.Runtime) {
		if raise {
			rt.Spec.Shoot.Kubernetes.Version = new(u.kubernetes.String())
		}
		for _, pools := range [][]kimv1.Worker{rt.Spec.Shoot.Provider.Workers, rt.Spec.Shoot.Provider.AdditionalWorkers} {
			for i := range pools {
				if next, ok := behind[cmp.Or(pools[i].Name, kimv1.DefaultWorkerName)]; ok {
					wanted := ptr.Deref(pools[i].Machine.Image, gardener.ShootMachineImage{})
					wanted.Name, wanted.Version = image, &next
					pools[i].Machine.Image = &wanted
				}
			}
		}
	}
	before := in.Runtime
	in.Runtime = before.DeepCopy()
	if edit(in.Runtime); equality.Semantic.DeepEqual(in.Runtime.Spec, before.Spec) {
		return nil, nil, errors.New("its spec needs no change; a rollout without a version applies what is pending")
	}
	in.Runtime.Generation++
	plan, err := builder.Plan(in)
	if err != nil {
		return nil, nil, fmt.Errorf("its update would fail: %w", err)
	}
	return edit, plan.Changes, nil
}
