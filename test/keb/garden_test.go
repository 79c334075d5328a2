package keb_test

import (
	"encoding/json"
	"io"
	"net/http"
	"path/filepath"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/document"
	"github.com/kyma-project/kim/internal/kube"
)

var _ = Describe("The garden for KEB", func() {
	It("offers all of KEB's catalogue", func() {
		skipWithoutRecordings()
		var catalogue map[string]struct {
			MachineTypes []string            `json:"machineTypes"`
			VolumeTypes  []string            `json:"volumeTypes"`
			Zones        map[string][]string `json:"zones"`
		}
		Expect(document.Load(filepath.Join(recordings, "catalogue.yaml"), &catalogue)).To(BeEmpty())
		Expect(catalogue).To(HaveLen(len(kimv1.Providers)))
		for name, want := range catalogue {
			var profile gardener.CloudProfile
			Expect(world.Garden.Get(ctx, client.ObjectKey{Name: name}, &profile)).To(Succeed())
			for _, machine := range want.MachineTypes {
				Expect(profile.Spec.MachineTypes).To(ContainElement(HaveField("Name", machine)))
			}
			for _, volume := range want.VolumeTypes {
				Expect(profile.Spec.VolumeTypes).To(ContainElement(HaveField("Name", volume)))
			}
			for region, zones := range want.Zones {
				for _, zone := range zones {
					Expect(profile.Spec.Regions).To(ContainElement(And(HaveField("Name", region), HaveField("Zones", ContainElement(HaveField("Name", zone))))))
				}
			}
		}
	})

	It("has a Seed in each of KEB's default regions, and tells KEB so", func() {
		for provider, regions := range map[string][]string{
			"aws": {"eu-central-1", "eu-west-1", "us-east-1", "ap-southeast-1"}, "azure": {"westeurope", "eastus", "southeastasia", "switzerlandnorth"},
			"gcp": {"europe-west3", "me-central2"}, "openstack": {"eu-de-1"}, "alicloud": {"eu-central-1"}, "gdch": {"us-west16"},
		} {
			for _, region := range regions {
				Eventually(kube.Find[corev1.ConfigMap]).WithArguments(ctx, world.KCP, kimv1.Namespace, "gardener-seeds-cache").
					Should(And(Not(BeNil()), HaveField("Data", HaveKeyWithValue(provider, ContainSubstring("- "+region)))))
			}
		}
	})

	It("has shared and unshared accounts, also with EU access", func() {
		withEU := []string{"aws", "azure", "gcp", "openstack_eu-de-1"}
		for _, hyperscaler := range append([]string{"alicloud", "gdch", "openstack_na-us-1"}, withEU...) {
			for _, eu := range slices.Compact([]bool{false, slices.Contains(withEU, hyperscaler)}) {
				Expect(freeAccounts(hyperscaler, true, eu)).To(HaveLen(1), hyperscaler)
				Expect(len(freeAccounts(hyperscaler, false, eu))).To(BeNumerically(">", 3), hyperscaler)
			}
		}
	})
})

var _ = It("shows the runtime ID in the wide table of Runtimes", func() {
	rt := versionsIn("testdata/trial")[0]
	rt.SetName("listed")
	rt.SetNamespace(metav1.NamespaceDefault) // The operator does not look there.
	Expect(world.KCP.Create(ctx, rt)).To(Succeed())
	api, err := rest.HTTPClientFor(world.KCP.Config)
	Expect(err).NotTo(HaveOccurred())
	server, _, err := rest.DefaultServerUrlFor(world.KCP.Config)
	Expect(err).NotTo(HaveOccurred())
	for _, version := range []string{"v1", "v1alpha1"} {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, server.JoinPath("apis", kimv1.GroupVersion.Group, version, "namespaces/default/runtimes").String(), nil)
		Expect(err).NotTo(HaveOccurred())
		request.Header.Set("Accept", "application/json;as=Table;v=v1;g=meta.k8s.io")
		response, err := api.Do(request)
		Expect(err).NotTo(HaveOccurred())
		body, err := io.ReadAll(response.Body)
		Expect(response.Body.Close(), err).To(Succeed())
		var table metav1.Table
		Expect(json.Unmarshal(body, &table)).To(Succeed())
		column := slices.IndexFunc(table.ColumnDefinitions, func(c metav1.TableColumnDefinition) bool { return c.Name == "Runtime-ID" && c.Priority == 1 })
		Expect(column).NotTo(Equal(-1))
		Expect(table.Rows[0].Cells[column]).To(Equal(rt.GetLabels()[kimv1.LabelRuntimeID]))
	}
})
