package shoot

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestWhichChangesRollNodes(t *testing.T) {
	for _, c := range []struct {
		path, from, to string
		rolls          bool
	}{
		{"spec.kubernetes.version", `"1.34.3"`, `"1.34.5"`, false},
		{"spec.kubernetes.version", `"1.34.3"`, `"1.35.2"`, true},
		{"spec.kubernetes.kubelet.featureGates", ``, `{"A":true}`, false},
		{"spec.provider.workers[a].maximum", `3`, `4`, false},
		{"spec.provider.workers[a].machine.type", `"s"`, `"l"`, true},
		{"spec.provider.workers[a].machineControllerManager.maxEvictRetries", `2`, `3`, false},
		{"spec.provider.workers[a].providerConfig.instanceMetadataOptions", ``, `{}`, true},
		{"spec.provider.workers[a].kubernetes", ``, `{"kubelet":{"maxPods":9}}`, false},
		{"spec.provider.workers[a].kubernetes", ``, `{"kubelet":{"kubeReserved":{"cpu":"1"}}}`, true},
		{"spec.provider.workers[a]", ``, `{"name":"a"}`, false},
		{"spec.provider.workers[a]", `{"name":"a"}`, ``, false},
	} {
		NewWithT(t).Expect(Change{Path: c.path, From: c.from, To: c.to}.RollsNodes()).To(Equal(c.rolls), "%+v", c)
	}
}
