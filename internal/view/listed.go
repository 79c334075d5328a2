package view

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/shoot"
)

// A Listed is one Runtime in a list.
type Listed struct {
	Name   string      `json:"name"`
	State  kimv1.State `json:"state"`
	Reason string      `json:"reason"`
	// Reasons also has those of the conditions that are false, and of the findings.
	Reasons        []string      `json:"reasons"`
	Suspended      bool          `json:"suspended"`
	Protected      bool          `json:"protected"`
	OutOfSync      bool          `json:"outOfSync"`
	Health         kimv1.Health  `json:"health"`
	Symptoms       string        `json:"symptoms,omitempty"`
	CustomerError  bool          `json:"customerError"`
	Provider       string        `json:"provider"`
	Region         string        `json:"region"`
	Seed           string        `json:"seed"`
	Kubernetes     string        `json:"kubernetesVersion"`
	PoolKubernetes []string      `json:"poolKubernetesVersions,omitempty"`
	Images         []kimv1.Image `json:"images"`
	Shoot          string        `json:"shoot"`
	Plan           string        `json:"plan"`
	Account        string        `json:"globalAccount"`
	Subaccount     string        `json:"subaccount"`
	CloudAccount   string        `json:"cloudAccount"`
	Created        time.Time     `json:"created"`
}

// ListedOf needs only the fields of a brief Runtime.
func ListedOf(rt *kimv1.Runtime) Listed {
	running := runningOf(rt)
	return Listed{
		Name: rt.Name, State: StateOf(rt), Reason: rt.Summary().Reason, Health: running.Health, Symptoms: shoot.Symptoms(running), CustomerError: running.CustomerError,
		Provider: string(rt.Spec.Shoot.Provider.Type), Region: rt.Spec.Shoot.Region, Seed: running.Seed,
		Kubernetes: running.KubernetesVersion, PoolKubernetes: running.PoolKubernetesVersions, Images: running.Images,
		Shoot: rt.Spec.Shoot.Name, Plan: rt.Labels[kimv1.LabelPlanName], Account: rt.Labels[kimv1.LabelGlobalAccountID], Subaccount: rt.Labels[kimv1.LabelSubaccountID],
		Reasons: reasonsOf(rt), Suspended: rt.Suspended(), Protected: rt.Protected(), OutOfSync: meta.IsStatusConditionFalse(rt.Status.Conditions, kimv1.ConditionShootInSync),
		CloudAccount: rt.Spec.Shoot.SecretBindingName, Created: rt.CreationTimestamp.UTC(),
	}
}

// KubernetesVersions has the control plane's version first, and then the others that pools run.
func (l Listed) KubernetesVersions() string {
	others := slices.DeleteFunc(slices.Clone(l.PoolKubernetes), func(version string) bool { return version == l.Kubernetes })
	return strings.Join(append([]string{l.Kubernetes}, others...), ",")
}

// ImageVersions has each as NAME:VERSION.
func (l Listed) ImageVersions() string {
	var images []string
	for _, image := range l.Images {
		images = append(images, image.Name+":"+image.Version)
	}
	return strings.Join(images, ",")
}

func reasonsOf(rt *kimv1.Runtime) []string {
	reasons := []string{cmp.Or(rt.Summary().Reason, reasonNotSeen)}
	for _, condition := range rt.Status.Conditions {
		if condition.Status == metav1.ConditionFalse {
			reasons = append(reasons, condition.Reason)
		}
	}
	if rt.Status.Shoot != nil && rt.Status.Shoot.Health.Sick() {
		reasons = append(reasons, kimv1.ReasonUnhealthy)
	}
	for _, finding := range findingsIn(rt.Name, runningOf(rt), rt.Status.ShootLastErrors) {
		reasons = append(reasons, finding.Reason)
	}
	slices.Sort(reasons)
	return slices.Compact(reasons)
}

// reasonNotSeen stands in until an operator has seen a Runtime.
const reasonNotSeen = "NotSeenYet"

func byText(text func(Listed) string) func(a, b Listed) int {
	return func(a, b Listed) int { return cmp.Compare(text(a), text(b)) }
}

// Orders are those in which a list can be sorted.
var Orders = map[string]func(a, b Listed) int{
	"name": byText(func(l Listed) string { return l.Name }), "state": byText(func(l Listed) string { return string(l.State) }),
	"provider": byText(func(l Listed) string { return l.Provider }), "region": byText(func(l Listed) string { return l.Region }),
	"plan": byText(func(l Listed) string { return l.Plan }), "account": byText(func(l Listed) string { return l.Account }),
	"shoot":   byText(func(l Listed) string { return l.Shoot }),
	"seed":    byText(func(l Listed) string { return l.Seed }),
	"version": func(a, b Listed) int { return inventory.Compare(a.Kubernetes, b.Kubernetes) },
	"age":     func(a, b Listed) int { return a.Created.Compare(b.Created) },
	"health":  func(a, b Listed) int { return compareHealths(a.Health, b.Health) },
}

// compareHealths puts the sickest first, and last those that Gardener has not checked.
func compareHealths(a, b kimv1.Health) int {
	return cmp.Or(rank(a == "")-rank(b == ""), slices.Index(kimv1.Healths, a)-slices.Index(kimv1.Healths, b))
}
