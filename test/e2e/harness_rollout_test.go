package e2e_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

const atOnce = "--respect-maintenance-windows=false"

func rolloutYAML(name, spec string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: RuntimeRollout, metadata: {name: %s, namespace: %s}, spec: {%s}}", kimv1.GroupVersion, name, kimv1.Namespace, spec)
}

// tryRollout creates a RuntimeRollout from the fields of its spec, as a person types them.
func tryRollout(name, spec string) error {
	GinkgoHelper()
	object := &unstructured.Unstructured{}
	Expect(yaml.Unmarshal([]byte(rolloutYAML(name, spec)), object)).To(Succeed())
	return world.KCP.Create(ctx, object, client.FieldValidation(metav1.FieldValidationStrict))
}

// startRollout selects every Runtime and ignores the windows.
func startRollout(name, spec string) {
	GinkgoHelper()
	Expect(tryRollout(name, "selector: {}, maintenanceWindows: Ignore, "+spec)).To(Succeed())
}

func rolloutNamed(name string) *kimv1.RuntimeRollout {
	GinkgoHelper()
	return find[kimv1.RuntimeRollout](world.KCP, kimv1.Namespace, name)
}

func patchRollout(name, spec string) error {
	return world.KCP.Patch(ctx, rolloutNamed(name), merge(`{"spec":`+spec+`}`))
}

// verdictOf is "Phase Reason: message", or empty while the status is about an earlier generation.
func verdictOf(name string) string {
	GinkgoHelper()
	stored := rolloutNamed(name)
	if stored.Status.ObservedGeneration != stored.Generation {
		return ""
	}
	return fmt.Sprintf("%s %s: %s", stored.Status.Phase, stored.Summary().Reason, stored.Summary().Message)
}

func awaitRollout(name, pattern string) {
	GinkgoHelper()
	Eventually(verdictOf).WithArguments(name).Should(MatchRegexp(pattern))
}

func versionsOf(fleet ...*kimv1.Runtime) (versions []string) {
	GinkgoHelper()
	for _, rt := range fleet {
		versions = append(versions, shootOf(rt).Spec.Kubernetes.Version)
	}
	return versions
}
