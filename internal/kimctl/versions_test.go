package kimctl

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/seed"
	"github.com/kyma-project/kim/internal/selection"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/view"
)

var (
	kubernetesVersions = strings.Fields("1.31.1 1.31.10 1.32.2 1.33.4 1.33.8 1.34.3 1.34.5 1.35.2")
	imageVersions      = strings.Fields("1.0.0 1.0.0-gen2 1.1.0 2.0.0 2.0.0-gen2 10.0.0")
	imageNames         = []string{"gardenlinux", "gardenlinux-fips"}
)

// A randomFleet has CloudProfiles, and Runtimes with the Shoots that the builder makes of them.
type randomFleet struct {
	*rand.Rand
	builder  shoot.Builder
	profiles map[string]gardener.CloudProfileSpec
	inputs   []shoot.Input
}

func (f *randomFleet) one(of ...string) string {
	return of[f.IntN(len(of))]
}

func (f *randomFleet) offer(version string) gardener.ExpirableVersion {
	offer := gardener.ExpirableVersion{Version: version}
	if f.IntN(2) == 0 {
		offer.ExpirationDate = new(metav1.NewTime(now.AddDate(0, 0, f.IntN(100)-20)))
	}
	if f.IntN(8) == 0 {
		offer.ExpirationDate, offer.Lifecycle = nil, []gardener.LifecycleStage{{Classification: gardener.ClassificationPreview}}
	}
	return offer
}

func (f *randomFleet) profile() (profile gardener.CloudProfileSpec) {
	for _, version := range kubernetesVersions {
		if f.IntN(8) > 0 {
			profile.Kubernetes.Versions = append(profile.Kubernetes.Versions, f.offer(version))
		}
	}
	for _, name := range imageNames {
		image := gardener.MachineImage{Name: name}
		for _, version := range imageVersions {
			offer := gardener.MachineImageVersion{ExpirableVersion: f.offer(version), Architectures: strings.Fields(f.one("amd64", "amd64 arm64", "amd64 arm64"))}
			if f.IntN(5) == 0 {
				offer.KubeletVersionConstraint = new(f.one(">= 1.33", "< 1.35"))
			}
			image.Versions = append(image.Versions, offer)
		}
		profile.MachineImages = append(profile.MachineImages, image)
	}
	return profile
}

func (f *randomFleet) addRuntime(name string) {
	rt := runtimeIn(name, kimv1.StateReady, 1, kimv1.ConditionConfigured, "", "")
	rt.UID, rt.Labels["ring"] = "uid", f.one("early", "late")
	controlPlane := f.IntN(len(kubernetesVersions))
	provider := &rt.Spec.Shoot.Provider
	provider.AdditionalWorkers = []kimv1.Worker{*provider.Workers[0].DeepCopy()}
	rt.Spec.Shoot.Kubernetes.Version, provider.AdditionalWorkers[0].Name = &kubernetesVersions[controlPlane], "second"
	for _, pool := range []*kimv1.Worker{&provider.Workers[0], &provider.AdditionalWorkers[0]} {
		pool.Machine.Image = &gardener.ShootMachineImage{Name: f.one(imageNames...), Version: new(f.one(imageVersions...))}
		pool.Machine.Architecture = new(f.one("amd64", "amd64", "arm64"))
		if f.IntN(3) == 0 {
			pool.Kubernetes = &gardener.WorkerKubernetes{Version: new(f.one(kubernetesVersions[controlPlane/3 : controlPlane+1]...))}
		}
	}
	in := shoot.Input{Runtime: rt}
	plan, err := f.builder.Plan(in)
	Expect(err).NotTo(HaveOccurred())
	in.Live, in.Login = plan.Shoot, plan.Login
	if f.IntN(3) == 0 {
		in.Live.Spec.CloudProfile.Kind = "NamespacedCloudProfile"
	}
	in.Live.Status.LastOperation = &gardener.LastOperation{State: gardener.LastOperationStateSucceeded}
	rt.Status.Shoot, _ = shoot.StatusOf(in.Live, &rt.Status, now)
	in.Applied, _ = f.builder.LastApplied(in)
	f.inputs = append(f.inputs, in)
}

// fieldsOn lists the fields of a Shoot that hold a version.
func fieldsOn(live *gardener.Shoot, v inventory.Version) (paths []string) {
	if v.Component == inventory.Kubernetes && live.Spec.Kubernetes.Version == v.Version {
		paths = append(paths, "spec.kubernetes.version")
	}
	for _, pool := range live.Spec.Provider.Workers {
		if v.Component == pool.Machine.Image.Name && *pool.Machine.Image.Version == v.Version {
			paths = append(paths, "spec.provider.workers["+pool.Name+"].machine.image.version")
		}
		if v.Component == inventory.PoolKubernetes && pool.Kubernetes != nil && *pool.Kubernetes.Version == v.Version {
			paths = append(paths, "spec.provider.workers["+pool.Name+"].kubernetes.version")
		}
	}
	return paths
}

// expectAdmitted holds an upgrade against Gardener's rules for versions.
func expectAdmitted(before, after *gardener.Shoot, profile gardener.CloudProfileSpec) {
	GinkgoHelper()
	expectUsable := func(offered []gardener.ExpirableVersion, version string) {
		Expect(offered).To(ContainElement(And(HaveField("Version", version), HaveField("ExpirationDate", Or(BeNil(), HaveField("Time", BeTemporally(">=", now)))))))
	}
	server := semver.MustParse(after.Spec.Kubernetes.Version)
	if from := semver.MustParse(before.Spec.Kubernetes.Version); !from.Equal(server) {
		expectUsable(profile.Kubernetes.Versions, server.String())
		Expect(server.Minor() - from.Minor()).To(BeNumerically("<=", 1))
	}
	for i, pool := range after.Spec.Provider.Workers {
		earlier, kubelet, newKubelet := before.Spec.Provider.Workers[i], server, before.Spec.Kubernetes.Version != server.String()
		if pool.Kubernetes != nil {
			kubelet, newKubelet = semver.MustParse(*pool.Kubernetes.Version), *pool.Kubernetes.Version != *earlier.Kubernetes.Version
		}
		Expect(kubelet.GreaterThan(server) || server.Minor()-kubelet.Minor() > 3).To(BeFalse(), "a kubelet %s with %s", kubelet, server)
		if newKubelet {
			expectUsable(profile.Kubernetes.Versions, kubelet.String())
		}
		image := pool.Machine.Image
		offer := profile.MachineImages[slices.Index(imageNames, image.Name)].Versions[slices.Index(imageVersions, *image.Version)]
		newImage := *image.Version != *earlier.Machine.Image.Version
		if newImage {
			expectUsable([]gardener.ExpirableVersion{offer.ExpirableVersion}, *image.Version)
			Expect(offer.Architectures).To(ContainElement(*pool.Machine.Architecture))
		}
		if offer.KubeletVersionConstraint != nil && (newImage || newKubelet) {
			allowed, err := semver.NewConstraint(*offer.KubeletVersionConstraint)
			Expect(allowed.Check(kubelet), err).To(BeTrue())
		}
	}
}

// parseCommand has a shell split a printed command, and the flags of kimctl read it.
func parseCommand(command string) (kimv1.RolloutChange, selection.Selection) {
	GinkgoHelper()
	words, err := exec.Command("sh", "-c", `printf '%s\n' `+command).Output()
	Expect(err).NotTo(HaveOccurred())
	var ofRollout rolloutFlags
	flags := pflag.NewFlagSet("rollout", pflag.ContinueOnError)
	ofRollout.bindChange(flags)
	ofRollout.bindSettings(flags, true)
	all, text := flags.Bool("all", false, ""), flags.StringP("selector", "l", "", "")
	Expect(flags.Parse(strings.Split(strings.TrimSpace(string(words)), "\n"))).To(Succeed())
	Expect(flags.Args()).To(Equal([]string{"kimctl", "rollout"}))
	Expect(*all).To(Equal(*text == ""))
	stored, err := labelSelector(*text, nil)
	Expect(err).NotTo(HaveOccurred())
	selected, err := selection.New(&stored, nil, &kimv1.RuntimeSelection{Names: ofRollout.excludedNames})
	Expect(err).NotTo(HaveOccurred())
	return ofRollout.change(), selected
}

var _ = It("Every command that 'versions' prints works, and changes what it says and nothing else", func() {
	settings, _, err := config.Load("../../config/samples/operator/config.yaml")
	Expect(err).NotTo(HaveOccurred())
	printed, blocked := map[string]int{}, 0
	for seedNumber := range uint64(12) {
		f := &randomFleet{Rand: rand.New(rand.NewPCG(seedNumber, 0)), builder: shoot.Builder{Config: settings}}
		f.profiles = map[string]gardener.CloudProfileSpec{"aws": f.profile(), "garden-kyma/aws": f.profile()}
		selector := f.one("", "ring in (early, canary)")
		var shown []kimv1.Runtime
		for i := range 15 {
			f.addRuntime(fmt.Sprint("rt", i))
			if selector == "" || f.inputs[i].Runtime.Labels["ring"] == "early" {
				shown = append(shown, *f.inputs[i].Runtime)
			}
		}
		for _, v := range spellVersions(view.VersionsOf(inventory.Of(seed.World{Profiles: f.profiles}, ""), shown, selector, now.Add(time.Second)), nil, "kimctl").Versions {
			blocked += len(v.Blocked)
			if v.Command == "" {
				continue
			}
			printed[v.Component]++
			f.expectExact(v)
		}
	}
	Expect(printed).To(And(HaveLen(4), HaveEach(BeNumerically(">", 5))))
	Expect(blocked).To(BeNumerically(">", 5))
})

func (f *randomFleet) expectExact(v versionInUse) {
	GinkgoHelper()
	asked, selector := parseCommand(v.Command)
	change, changed := rollout.Change{RolloutChange: asked, Builder: f.builder}, 0
	for _, in := range f.inputs {
		var got []shoot.Change
		if selector.Matches(in.Runtime) {
			assessment := change.Assess(in, nil, now)
			Expect(assessment.Err).NotTo(HaveOccurred())
			got = assessment.Changes
		}
		promised := slices.ContainsFunc(v.Runtimes, func(rt *kimv1.Runtime) bool { return rt.Name == in.Runtime.Name })
		for _, names := range v.Blocked {
			promised = promised && !slices.Contains(names, in.Runtime.Name)
		}
		if !promised {
			Expect(got).To(BeEmpty(), "%s on %s", v.Command, in.Runtime.Name)
			continue
		}
		Expect(shoot.Paths(got)).To(ConsistOf(fieldsOn(in.Live, v.Version)), v.Command)
		Expect(got).To(HaveEach(HaveField("To", `"`+v.Next+`"`)), v.Command)
		plan, err := change.Plan(in)
		Expect(err).NotTo(HaveOccurred())
		expectAdmitted(in.Live, plan.Shoot, f.profiles[v.CloudProfile])
		changed++
	}
	Expect(changed).To(BeNumerically(">", 0), v.Command)
}
