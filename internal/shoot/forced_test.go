package shoot_test

import (
	"fmt"
	"testing"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/document"
	"github.com/kyma-project/kim/internal/shoot"
)

func TestTheNamesOfFields(t *testing.T) {
	g := NewWithT(t)
	for name, path := range map[string]string{
		"image": "spec.provider.workers[*].machine.image", "maintenance-window": "spec.maintenance.timeWindow", ".Maintenance.timewindow.end": "spec.maintenance.timeWindow",
		"spec.provider.workers.maximum": "spec.provider.workers[*].maximum", "spec.provider.workers[a.b]": "spec.provider.workers[a.b]",
		"metadata.labels.a.b/c": "metadata.labels.a.b/c", "spec.kubernetes.kubelet.featureGates.X": "spec.kubernetes.kubelet.featureGates.X",
		"spec.provider.infrastructureConfig.networks.zones[a].workers": "spec.provider.infrastructureConfig.networks.zones[a].workers",
	} {
		fields, err := shoot.ParseKept(name)
		g.Expect(fields.Paths(), err).To(ConsistOf(path), name)
	}
	for name, cause := range map[string]string{
		"": "is no path", "imag": "spec has no field imag", "spec.provider.workers[a].maximun": "spec.provider.workers[a] has no field maximun", "status": "spec has no field status",
		"spec.region[a]": "has no named items in region", "spec..region": "is no path", "spec.region.x": "has no field x", "metadata.name": "metadata has no field name",
		"login": "access", "acl": "access", "administrators": "access", "spec": "access", "spec.extensions": "access", "spec.extensions[*].providerConfig": "access",
		"spec.kubernetes.kubeAPIServer": "access", "configMap[structured-auth-config-x]": "access", "spec.provider.workersSettings.sshAccess": "access",
	} {
		g.Expect(shoot.ParseKept(name)).Error().To(MatchError(ContainSubstring(cause)), name)
	}
}

// editedByHand is a cluster whose Shoot differs in its window, its login, a pool's size and machine, and a pool of its own.
func editedByHand(g *WithT) (shoot.Builder, shoot.Input) {
	settings, _, err := config.Load("../../config/samples/operator/config.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	builder, in := shoot.Builder{Config: settings}, shoot.Input{Runtime: &kimv1.Runtime{}}
	g.Expect(document.Load("../../config/samples/runtime-aws.yaml", in.Runtime)).To(BeEmpty())
	in.Runtime.UID, in.Runtime.Generation, in.Runtime.Annotations = "uid", 1, map[string]string{}
	second := in.Runtime.Spec.Shoot.Provider.Workers[0]
	second.Name = "second"
	in.Runtime.Spec.Shoot.Provider.AdditionalWorkers = []kimv1.Worker{second}
	plan, err := builder.Plan(in)
	g.Expect(err).NotTo(HaveOccurred())
	in.Live, in.Login, in.Force = plan.Shoot, plan.Login, true
	in.Applied, _ = builder.LastApplied(in)

	pools := in.Live.Spec.Provider.Workers
	pools[0].Maximum, pools[0].Machine.Type, pools[0].Machine.Architecture = 99, "m7g.large", new("arm64")
	in.Live.Spec.Provider.Workers = []gardener.Worker{pools[0], {Name: "mine", Maximum: 1}, pools[1]}
	in.Live.Spec.Maintenance.TimeWindow.Begin = "120000+0000"
	settings.Kubernetes.DefaultOperatorOidc.ClientID, settings.Kubernetes.DefaultVersion = "next", "1.35.2"
	return builder, in
}

func TestWhatAForcedUpdateLeavesOut(t *testing.T) {
	const (
		window, version, login, mine = "spec.maintenance.timeWindow.begin", "spec.kubernetes.version", "configMap[structured-auth-config-d-aws]", "spec.provider.workers[mine]"
		size, machine, architecture  = "spec.provider.workers[cpu-worker-0].maximum", "spec.provider.workers[cpu-worker-0].machine.type", "spec.provider.workers[cpu-worker-0].machine.architecture"
	)
	for _, c := range []struct {
		keep, limits string
		want         []string
	}{
		{"", "", []string{window, version, login, mine, size, machine, architecture}},
		{"maintenanceWindow, kubernetesVersion", "", []string{login, mine, size, machine, architecture}},
		{"machineType " + mine, "", []string{window, version, login, size}},
		{`[{"field":"spec.provider.workers[mine].maximum"},{"field":"login"}]`, "", []string{window, version, login, size, machine, architecture}},
		{"pools", "", []string{window, version, login}},
		{"", `{"only":["login"]}`, []string{login}},
		{"", `{"only":["machineType","kubernetesVersion"]}`, []string{version, machine, architecture}},
		{size, `{"only":["pools"],"except":["machineType"]}`, []string{mine}},
	} {
		g := NewWithT(t)
		builder, in := editedByHand(g)
		in.Runtime.Annotations[kimv1.AnnotationKeep] = c.keep
		if c.limits == "" {
			g.Expect(shoot.Paths(builder.Review(in).Differences)).To(ConsistOf(c.want), "%+v", c)
		} else {
			in.Runtime.Annotations[kimv1.AnnotationForceLimits] = c.limits
		}
		plan, err := builder.Plan(in)
		g.Expect(shoot.Paths(plan.Changes), err).To(ConsistOf(c.want), "%+v", c)
		g.Expect(plan.Overrides).To(BeEmpty())
	}
}

func TestAnEditOfTheRuntimeWinsOverAKeptField(t *testing.T) {
	for _, forced := range []bool{false, true} {
		g := NewWithT(t)
		builder, input := editedByHand(g)
		input.Force, input.Runtime.Generation = forced, 2
		input.Runtime.Annotations[kimv1.AnnotationKeep] = "spec.provider.workers[*].maximum, machineType"
		input.Runtime.Spec.Shoot.Provider.Workers[0].Maximum = 42
		plan, err := builder.Plan(input)
		g.Expect(plan.Overrides, err).To(ConsistOf("spec.provider.workers[*].maximum"))
		g.Expect(plan.Shoot.Spec.Provider.Workers[0]).To(And(HaveField("Maximum", int32(42)), HaveField("Machine.Type", "m7g.large")))
	}
}

func TestAMistypedKeptFieldStopsOnlyForcedUpdates(t *testing.T) {
	g := NewWithT(t)
	builder, in := editedByHand(g)
	in.Runtime.Annotations[kimv1.AnnotationKeep] = "windw"
	g.Expect(builder.Plan(in)).Error().To(MatchError(ContainSubstring(`unknown field "windw"`)))
	in.Force = false
	g.Expect(builder.Plan(in)).Error().NotTo(HaveOccurred())
}

func TestAnImageGoesDownOnlyOnRequest(t *testing.T) {
	const only = `{"only":["image"],"lower":[{"pool":"second","old":{"imageVersion":"%s"},"new":{"imageVersion":"1877.8.0"}}]}`
	for limits, want := range map[string]int{`{"only":["image"]}`: 0, fmt.Sprintf(only, "1877.9.0"): 0, fmt.Sprintf(only, "1877.10.0"): 1} {
		g := NewWithT(t)
		builder, in := editedByHand(g)
		for _, name := range []string{"cpu-worker-0", "second"} {
			shoot.PoolOf(in.Live, name).Machine.Image.Version = new("1877.10.0")
		}
		in.Runtime.Annotations[kimv1.AnnotationForceLimits] = limits
		plan, err := builder.Plan(in)
		g.Expect(plan.Changes, err).To(HaveLen(want), limits)
	}
}
