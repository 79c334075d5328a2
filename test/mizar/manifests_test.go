package mizar_test

import (
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/config"
	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/test/landscape"
	"github.com/kyma-project/kim/test/mizar/lab"
)

var _ = Describe("The manifests", func() {
	// The lab applies all others.
	expectKnownFlags := func(spec corev1.PodSpec) {
		GinkgoHelper()
		for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
			help := must(execute("mizar", container.Args[0], "--help"))
			for _, arg := range container.Args[1:] {
				name, _, _ := strings.Cut(arg, "=")
				Expect(help).To(MatchRegexp(`(?m)^  %s\b`, name[1:]))
			}
		}
	}

	It("have static pods that an API server accepts, with flags that exist", func() {
		objects := must(landscape.ReadObjects(config.Files, "mizar/static-pods/*.yaml"))
		Expect(objects).To(HaveLen(3))
		for _, object := range objects {
			var pod corev1.Pod
			Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &pod)).To(Succeed())
			Expect(world.Mizar.Create(ctx, object, client.DryRunAll, client.FieldValidation("Strict"))).To(Succeed())
			expectKnownFlags(pod.Spec)
		}
	})

	It("have a DaemonSet with flags that exist", func() {
		needPackets()
		expectKnownFlags(must(current(world.Mizar, &appsv1.DaemonSet{ObjectMeta: metav1.ObjectMeta{Namespace: api.SystemNamespace, Name: "daemon"}})()).Spec.Template.Spec)
	})

	It("let the operators elect a leader", func() {
		for _, operator := range []*lab.Program{world.Central, red.Operator} {
			restartWith(operator, "--leader-elect")
			Eventually(operator.Log).Should(ContainSubstring("Starting workers"))
		}
		Eventually(addressesOf(red, createPod(red, nowhere, ""))).Should(HaveLen(1))
	})
})
