package e2e_test

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/uuid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// peakMemoryOf is the MiB that Go has taken from the system, which never shrinks. The resident size would count the
// race detector's memory too, which is a multiple of the program's.
func peakMemoryOf(operator *landscape.Operator) float64 {
	GinkgoHelper()
	metrics, err := operator.Metrics(ctx)
	Expect(err).NotTo(HaveOccurred())
	_, value, _ := strings.Cut(metrics, "\ngo_memstats_sys_bytes ")
	var bytes float64
	Expect(fmt.Sscan(value, &bytes)).To(Equal(1))
	return bytes / (1 << 20)
}

// expectShortMessages compares lengths, so that a failure does not print the long text.
func expectShortMessages(operator *landscape.Operator, rt *kimv1.Runtime) {
	GinkgoHelper()
	longest := map[string]int{}
	note := func(where, text string) { longest[where] = max(longest[where], len(text)) }
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case string:
			note(path, value)
		case []any:
			for _, item := range value {
				walk(path, item)
			}
		case map[string]any:
			for key, field := range value {
				walk(path+"."+key, field)
			}
		}
	}
	walk("status", fieldOf(world.KCP, untypedRuntime(rt), "status"))
	var events corev1.EventList
	Expect(world.KCP.List(ctx, &events, client.InNamespace(kimv1.Namespace), client.MatchingFields{"involvedObject.name": rt.Name})).To(Succeed())
	for _, event := range events.Items {
		note("an Event", event.Message)
	}
	for where, length := range longest {
		Expect(length).To(BeNumerically("<", 5<<10), where)
	}
	// A line may carry a message more than once, and a stack trace.
	for line := range strings.Lines(operator.Log()) {
		Expect(len(line)).To(BeNumerically("<", 32<<10), "the line of the log that begins with %.200s", line)
	}
}

var _ = Describe("What is too large", Label("large"), func() {
	const (
		// allowedGrowth is in MiB, and well below what it takes to read any of these inputs whole.
		allowedGrowth = 64
		longError     = 1_400_000
	)

	It("costs little memory and keeps nobody's access when it is a customer's 100 OpenIDConnects of 1 MB", func() {
		operator := startManager()
		rt := provision(sample("aws"), administrators("stays", "first", "second"), logins("stays", "first", "second"))
		world.Clusters.Spoil(rt.Name) // Its etcd keeps the size.
		inside, ours, before := clusterOf(rt), providersOf(rt), peakMemoryOf(operator)
		exists := func(name string) bool {
			login := openIDConnect(name)
			err := inside.Get(ctx, client.ObjectKeyFromObject(login), login)
			Expect(client.IgnoreNotFound(err)).To(Succeed())
			return err == nil
		}
		bundle := base64.StdEncoding.EncodeToString(make([]byte, 750_000))
		addLarge := func(prefix string, count int, labels map[string]string) {
			var large []*unstructured.Unstructured
			for i := range count {
				login := customersLogin(fmt.Sprint(prefix, i), labels)
				login.Object["spec"].(map[string]any)["caBundle"] = bundle
				login.SetUID(uuid.NewUUID())
				large = append(large, login)
			}
			putInEtcd(inside.Server, large) // The API server would take a minute to validate them.
		}
		administratorsWithinMemory := func() []string {
			Expect(peakMemoryOf(operator)).To(BeNumerically("<", before+allowedGrowth))
			return administratorsOf(rt)
		}
		addLarge("large-", 100, nil)
		update(rt, administrators("stays", "second"), logins("stays", "first"))
		Eventually(administratorsWithinMemory).Should(Equal([]string{"second", "stays"}))
		Eventually(current(rt)).Should(beReady())
		Expect(peakMemoryOf(operator)).To(BeNumerically("<", before+allowedGrowth))
		Expect(exists(ours[2].GetName())).To(BeFalse())

		By("adding some with a copy of our label, which no selector leaves out")
		addLarge("copied-", 40, ours[0].GetLabels())
		update(rt, administrators("stays"), logins("stays"))
		Eventually(administratorsWithinMemory).Should(Equal([]string{"stays"}))
		Eventually(current(rt)).Should(Or(
			And(beReady(), Satisfy(func(*kimv1.Runtime) bool { return !exists(ours[1].GetName()) })),
			be(kimv1.StatePending, "AccessNotRevoked"), be(kimv1.StatePending, "ClusterRefused"), be(kimv1.StatePending, kimv1.ReasonClusterErr)))
		Expect(peakMemoryOf(operator)).To(BeNumerically("<", before+allowedGrowth))
		Expect(exists("copied-0")).To(BeTrue())
	})

	It("is shortened when it is the error of a customer's webhook", func() {
		operator := startManager()
		rt := provision(sample("aws"), administrators("stays"))
		denyBindingsByWebhook(rt, "not on my cluster "+strings.Repeat("x", longError))
		update(rt, administrators("stays", "new"))
		Eventually(current(rt)).Should(haveCondition(kimv1.ConditionReady, false, "", "not on my cluster"))
		expectShortMessages(operator, rt)
		Expect(current(rt)()).To(be(kimv1.StatePending, "ClusterRefused"))
	})

	It("is shortened when it is an error that Gardener reports", func() {
		operator := startManager()
		rt := provision(sample("aws"), onSharedCluster)
		play(rt, landscape.Script{Ignore: true})
		update(rt, maximum(11))
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonShootUpdating))
		generation := shootOf(rt).Generation
		editShootStatus(rt, func(status *gardener.ShootStatus) {
			status.ObservedGeneration = generation
			status.LastErrors = []gardener.LastError{{
				Description: "a webhook said " + strings.Repeat("x", longError), Codes: []gardener.ErrorCode{gardener.ErrorProblematicWebhook},
			}}
			status.LastOperation = &gardener.LastOperation{
				Type: gardener.LastOperationTypeReconcile, State: gardener.LastOperationStateFailed,
				Description: strings.Repeat("y", 50_000), LastUpdateTime: metav1.Now(),
			}
		})
		Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonGardenerErr, "ERR_PROBLEMATIC_WEBHOOK", "a webhook said"))
		expectShortMessages(operator, rt)
		Expect(current(rt)().Status.ShootLastErrors).To(ConsistOf(HaveField("Description", HavePrefix("a webhook said"))))
	})

	It("fails only its RegistryCacheConfig when it is the exponent of a size", func() {
		flags, listener := prepareRegistryCache()
		startManager(flags...)
		rt := provision(sample("aws"))
		module := addCacheModule(rt)
		sizes := map[string]string{"tiny": "1e-999999999", "huge": "1e999999999"}
		for name, size := range sizes {
			module.add(name, map[string]any{"upstream": name + ".example.org", "volume": map[string]any{"size": size}})
		}
		notify(listener, rt)
		for name := range sizes {
			Eventually(module.statusOf).WithArguments(name).Should(MatchRegexp("^Failed False RegistryCacheExtensionConfigurationFailed .*size"))
		}
		Eventually(module.statusOf).WithArguments("private").Should(HavePrefix("Ready True"))
		Eventually(current(rt)).Should(And(beReady(), HaveField("Spec.ImageRegistryCache", HaveLen(1))))
	})

	DescribeTable("costs little memory and is replaced when it is a kubeconfig of nested YAML aliases", func(length, width, depth int) {
		text := "level0: &level0 " + strings.Repeat("x", length) + "\n"
		for level := range depth {
			aliases := slices.Repeat([]string{fmt.Sprint("*level", level)}, width)
			text += fmt.Sprintf("level%d: &level%[1]d [%s]\n", level+1, strings.Join(aliases, ","))
		}
		operator := startManager()
		rt := provision(sample("aws"), onSharedCluster)
		before, secret := peakMemoryOf(operator), secretOf(rt)
		Expect(modify(world.KCP, secret, func() { secret.Annotations, secret.Data["config"] = nil, []byte(text) })).To(Succeed())
		Eventually(func() bool { return kubeconfigOf(rt) != text }).Should(BeTrue())
		Expect(useKubeconfig(rt)).To(Succeed())
		Expect(peakMemoryOf(operator)).To(BeNumerically("<", before+allowedGrowth))
	},
		Entry("with many levels", 3, 9, 9),
		Entry("with few levels and a long string", 100_000, 30, 2),
	)
})
