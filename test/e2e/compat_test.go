package e2e_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// sharedDir holds objects recorded from the production operator. It lies beside a checkout, if at all.
var sharedDir = filepath.Join(landscape.RepositoryBin(), "..", "..", "shared")

var compatCases = []string{"aws", "aws-trial", "aws-eu-pools", "aws-options", "azure", "gcp", "openstack", "alicloud"}

var _ = Describe("The production operator's records", Label("recordings"), func() {
	var flags []string

	BeforeEach(func() {
		if _, err := os.Stat(filepath.Join(sharedDir, "compat")); err != nil {
			Skip("there is no folder ../shared beside this checkout")
		}
		Expect(world.KCP.ApplyFiles(ctx, os.DirFS(sharedDir), "landscape/kcp.yaml")).To(Succeed())
		flags = []string{"--converter-config-filepath=" + filepath.Join(sharedDir, "landscape/converter_config.json"), "--api-server-acl-enabled"}
	})

	It("are what each recorded Runtime yields", func() {
		startOperator(flags...)
		for _, name := range compatCases {
			By(name)
			rt := provision(decode[kimv1.Runtime](recorded(name, "runtime")[0]))
			Expect(current(rt)()).To(haveCondition(kimv1.ConditionShootInSync, true, ""))
			expectRecorded(world.Garden, recorded(name, "garden"))
			expectRecorded(world.KCP, recorded(name, "kcp"))
			expectRecorded(clusterOf(rt), recorded(name, "cluster"))
			Expect(providersOf(rt)).To(HaveLen(len(recorded(name, "cluster")) - 1))
			Expect(administratorsOf(rt)).To(ConsistOf(rt.Spec.Security.Administrators))
			deprovision(rt)
		}
	})

	It("are taken over without a change to any Shoot's spec, kubeconfig or binding", func() {
		// Two at a time, since each needs an API server of its own.
		for names := range slices.Chunk(compatCases, 2) {
			By(strings.Join(names, ", "))
			var fleet []*kimv1.Runtime
			var stored []*gardener.Shoot
			for _, name := range names {
				rt := loadStored(name)
				fleet, stored = append(fleet, rt), append(stored, shootOf(rt))
			}
			forgetHistory()
			world.Traffic.Reset()
			operator := startOperator(flags...)
			for i, rt := range fleet {
				Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionShootInSync, true, ""), beSynced()))
				expectOnlyCopy(rt, stored[i])
				Expect(current(rt)().Status.Conditions).NotTo(ContainElement(HaveField("Type", "KymaSystemNSCreated")))
			}
			expectQuiet()
			Expect(requests(to(landscape.Garden), notWatch)).To(And(HaveLen(len(fleet)), HaveEach("garden PATCH shoots")), "the copies")
			Expect(requests(isWrite, func(r landscape.Request) bool {
				return !strings.HasPrefix(r.Resource, "runtimes") && r.Resource != "configmaps" && r.Resource != "shoots"
			})).To(BeEmpty())

			for _, rt := range fleet {
				Expect(statesOf(rt)).To(Equal([]kimv1.State{kimv1.StateReady}))
				generation := shootOf(rt).Generation
				update(rt, administrators("successor@example.org"))
				Eventually(current(rt)).Should(beReady())
				Expect(administratorsOf(rt)).To(Equal([]string{"successor@example.org"}))
				Expect(shootOf(rt).Generation).To(Equal(generation))
				deprovision(rt)
			}
			operator.Kill()
		}
	})

	DescribeTable("include two examples in the design, which provision", func(apiVersion string) {
		startOperator(flags...)
		text, err := os.ReadFile(filepath.Join(sharedDir, "sources/provisioning.md"))
		Expect(err).NotTo(HaveOccurred())
		examples := regexp.MustCompile("(?s)```yaml\n(apiVersion: .*?)```").FindAllStringSubmatch(strings.ReplaceAll(string(text), "\r", ""), -1)
		Expect(examples).To(HaveLen(2))
		for _, example := range examples {
			rt, object := sample("aws"), &unstructured.Unstructured{}
			Expect(yaml.Unmarshal([]byte(strings.NewReplacer(
				"v1alpha1", apiVersion, "name: runtime-id", "name: "+rt.Name, "name: shoot-name", "name: "+rt.Name,
				"hyperscaler secret", "aws-account", "1.28.7", "1.34.3", "1312.3.0", "1877.8.0",
				`enforceSeedLocation: "true"`, "enforceSeedLocation: true",
				"is required\n          type: m6i.large", "is required\n            type: m6i.large",
			).Replace(example[1])), object)).To(Succeed())
			object.SetLabels(rt.Labels)
			Expect(world.KCP.Create(ctx, object, client.FieldValidation("Strict"))).To(Succeed())
			Eventually(current(rt)).Should(beReady())
			Expect(loginOf(rt)).To(ContainSubstring("https://my.cool.tokens.com"))
			deprovision(rt)
		}
	}, Entry(nil, "v1alpha1"), Entry(nil, "v1"))
})

func recorded(name, file string) []*unstructured.Unstructured {
	GinkgoHelper()
	objects, err := landscape.ReadObjects(os.DirFS(sharedDir), "compat/"+name+"/"+file+".yaml")
	Expect(err).NotTo(HaveOccurred())
	return objects
}

func decode[T any](object *unstructured.Unstructured) *T {
	GinkgoHelper()
	typed := new(T)
	Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed)).To(Succeed())
	return typed
}

// expectRecorded allows extra labels and annotations, and ignores only what differs from run to run.
func expectRecorded(server client.Reader, objects []*unstructured.Unstructured) {
	GinkgoHelper()
	for _, want := range objects {
		got := want.DeepCopy()
		Expect(server.Get(ctx, client.ObjectKeyFromObject(want), got)).To(Succeed())
		for key, value := range want.GetLabels() {
			Expect(got.GetLabels()).To(HaveKeyWithValue(key, value))
		}
		for key, value := range want.GetAnnotations() {
			Expect(got.GetAnnotations()).To(HaveKeyWithValue(key, value))
		}
		unstructured.RemoveNestedField(got.Object, "spec", "seedName")
		if _, fixed, _ := unstructured.NestedMap(want.Object, "spec", "maintenance", "timeWindow"); !fixed {
			unstructured.RemoveNestedField(got.Object, "spec", "maintenance", "timeWindow")
		}
		if details, found, _ := unstructured.NestedString(got.Object, "data", "details"); found {
			Expect(unstructured.SetNestedField(got.Object, regexp.MustCompile(`lastReconcileTime: .*\n`).ReplaceAllString(details, ""), "data", "details")).To(Succeed())
		}
		for _, field := range []string{"spec", "data", "type"} {
			if want.Object[field] != nil {
				Expect(got.Object[field]).To(BeComparableTo(want.Object[field]), "%s of %s %s", field, want.GetKind(), want.GetName())
			}
		}
	}
}

// loadStored builds a case as the production operator left it.
func loadStored(name string) *kimv1.Runtime {
	GinkgoHelper()
	stored := recorded(name, "stored")
	rt := decode[kimv1.Runtime](stored[0])
	for _, object := range recorded(name, "garden") {
		if object.GetKind() == "Shoot" {
			// The old operator wrote its configs with the keys in another order than ours, and equal ones must be left alone.
			live := decode[gardener.Shoot](object)
			var config struct {
				Kind       string          `json:"kind"`
				APIVersion string          `json:"apiVersion"`
				Options    json.RawMessage `json:"instanceMetadataOptions"`
			}
			if worker := live.Spec.Provider.Workers[0].ProviderConfig; worker != nil {
				Expect(json.Unmarshal(worker.Raw, &config)).To(Succeed())
				worker.Raw, _ = json.Marshal(config)
			}
			Expect(world.Garden.Create(ctx, live)).To(Succeed())
		} else {
			Expect(world.Garden.Create(ctx, object)).To(Succeed())
		}
	}
	awaitShoot(rt)

	Expect(clusterOf(rt).Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "kyma-system"}})).To(Succeed())
	for _, object := range append(recorded(name, "cluster"), stored[2:]...) {
		Expect(clusterOf(rt).Create(ctx, object)).To(Succeed())
	}
	secret := decode[corev1.Secret](recorded(name, "kcp")[1])
	secret.Annotations = map[string]string{kimv1.AnnotationLastSync: time.Now().UTC().Format(time.RFC3339)}
	secret.Data = map[string][]byte{"config": adminKubeconfig(rt, 24*time.Hour)}
	Expect(world.KCP.Create(ctx, secret)).To(Succeed())
	for _, object := range stored[:2] {
		status := object.Object["status"]
		Expect(world.KCP.Create(ctx, object)).To(Succeed())
		object.Object["status"] = status
		Expect(world.KCP.Status().Update(ctx, object)).To(Succeed())
	}
	return rt
}
