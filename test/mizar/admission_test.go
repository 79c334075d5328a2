package mizar_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/test/mizar/lab"
)

// manifest is an object in the namespace default, with a new name.
func manifest(apiVersion, kind, spec string) *unstructured.Unstructured {
	GinkgoHelper()
	object := &unstructured.Unstructured{}
	Expect(yaml.Unmarshal([]byte("{apiVersion: "+apiVersion+", kind: "+kind+", spec: "+spec+"}"), object)).To(Succeed())
	object.SetNamespace("default")
	object.SetName(unique("object"))
	return object
}

type warnings []string

func (w *warnings) HandleWarningHeaderWithContext(_ context.Context, _ int, _, text string) {
	*w = append(*w, text)
}

var _ = Describe("The validation", func() {
	const (
		networking = "networking.k8s.io/v1"
		volume     = `{capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /data}}`
		nodePort   = `{type: NodePort, ports: [{port: 80}]}`
		plain      = `{ports: [{port: 80}]}`
	)
	var (
		warned warnings
		user   client.Client
	)
	BeforeEach(func() {
		config := rest.CopyConfig(red.Config)
		warned, config.WarningHandlerWithContext = nil, &warned
		user = must(client.New(config, client.Options{Mapper: red.RESTMapper()}))
	})
	try := func(object client.Object) error { return user.Create(ctx, object, client.DryRunAll) }

	It("refuses each kind of object that reaches into a node, or that Mizar would ignore", func() {
		for cause, object := range map[string]client.Object{
			"hostPID=true":                     manifest("v1", "Pod", `{hostPID: true, containers: [{name: a, image: none}]}`),
			"uses grpc":                        manifest("v1", "Pod", `{containers: [{name: a, image: none, livenessProbe: {grpc: {port: 80}}}]}`),
			`has the host "192.0.2.1"`:         manifest("v1", "Pod", `{containers: [{name: a, image: none, livenessProbe: {tcpSocket: {host: 192.0.2.1, port: 80}}}]}`),
			"hostPath or local volume":         manifest("v1", "PersistentVolume", volume),
			"the type NodePort":                manifest("v1", "Service", nodePort),
			"does not enforce NetworkPolicies": manifest(networking, "NetworkPolicy", `{podSelector: {}}`),
			"the Service range 10.0.128.0/24 overlaps the VPC's range 10.0.0.0/16": manifest(networking, "ServiceCIDR", `{cidrs: [10.0.128.0/24]}`),
		} {
			Expect(try(object)).To(MatchError(ContainSubstring(cause)))
		}
		Expect(try(manifest("v1", "Service", plain))).To(Succeed())
		Expect(try(manifest(networking, "ServiceCIDR", `{cidrs: [10.97.0.0/24]}`))).To(Succeed())
		trusted := manifest("v1", "Pod", `{hostPID: true, containers: [{name: a, image: none}]}`)
		trusted.SetNamespace(lab.PrivilegedNamespace)
		Expect(try(trusted)).To(Succeed())
		Expect(warned).To(BeEmpty())
	})

	It("refuses a privileged ephemeral container", func() {
		pod := createPod(red, nowhere, "")
		debugger := corev1.EphemeralContainerCommon{Name: "debugger", Image: "none", SecurityContext: &corev1.SecurityContext{Privileged: new(true)}}
		pod.Spec.EphemeralContainers = []corev1.EphemeralContainer{{EphemeralContainerCommon: debugger}}
		Expect(red.SubResource("ephemeralcontainers").Update(ctx, pod)).To(MatchError(ContainSubstring(`container "debugger" must not set securityContext.privileged=true`)))
		debugger.SecurityContext.Privileged = nil
		Expect(red.SubResource("ephemeralcontainers").Update(ctx, pod)).To(Succeed())
	})

	It("warns of a preference that has no effect, and of a controller whose pods it will refuse", func() {
		const template = `{metadata: {labels: {a: b}}, spec: {restartPolicy: Never, hostIPC: true, containers: [{name: a, image: none, livenessProbe: {httpGet: {port: 80}}}]}}`
		Expect(try(manifest("v1", "Service", `{trafficDistribution: PreferClose, ports: [{port: 80}]}`))).To(Succeed())
		Expect(try(manifest("batch/v1", "Job", `{template: `+template+`}`))).To(Succeed())
		Expect(try(manifest("batch/v1", "CronJob", `{schedule: "@daily", jobTemplate: {spec: {template: `+template+`}}}`))).To(Succeed())
		refused := MatchRegexp("its pods will be refused: .*hostIPC=true")
		Expect(warned).To(HaveExactElements(HavePrefix("trafficDistribution has no effect"), refused, refused))
	})

	It("warns of an Ingress, which no traffic can reach", func() {
		Expect(try(manifest(networking, "Ingress", `{defaultBackend: {service: {name: a, port: {number: 80}}}}`))).To(Succeed())
		Expect(warned).To(ConsistOf(ContainSubstring("no traffic from outside the VPC")))
	})

	It("warns of a template's subnet and VPC, of further networks, and of ports that Services use", func() {
		const ports = `securityContext: {sysctls: [{name: net.ipv4.ip_local_port_range, value: "%d 60999"}]}`
		for _, c := range []struct{ annotations, spec, warning string }{
			{"mizar.com/subnet: missing", "", `its pods will be refused: the VPC red has no subnet "missing"`},
			{"mizar.com/vpc: blue", "", `its pods will be refused: the annotation mizar.com/vpc names "blue"`},
			{"k8s.v1.cni.cncf.io/networks: second", "", "k8s.v1.cni.cncf.io/networks has no effect"},
			{"", fmt.Sprintf(ports, 32767), "ip_local_port_range starts at 32767"},
			{"mizar.com/vpc: red, mizar.com/subnet: database", fmt.Sprintf(ports, 32768), ""},
		} {
			warned = nil
			template := `{metadata: {labels: {a: b}, annotations: {` + c.annotations + `}}, spec: {containers: [{name: a, image: none}], ` + c.spec + `}}`
			Expect(try(manifest("apps/v1", "Deployment", `{selector: {matchLabels: {a: b}}, template: `+template+`}`))).To(Succeed())
			if c.warning == "" {
				Expect(warned).To(BeEmpty())
			} else {
				Expect(warned).To(ConsistOf(ContainSubstring(c.warning)))
			}
		}
		pod := manifest("v1", "Pod", `{containers: [{name: a, image: none}], `+fmt.Sprintf(ports, 1024)+`}`)
		pod.SetAnnotations(map[string]string{"k8s.v1.cni.cncf.io/networks": "second"})
		Expect(try(pod)).To(Succeed())
		Expect(warned).To(ConsistOf(ContainSubstring("networks has no effect"), ContainSubstring("starts at 1024")))
	})

	It("lets the objects from before it be updated and deleted, and refuses new Services while the Service range overlaps the VPC", func() {
		webhooks := must(current(red, &admissionv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "mizar"}})())
		Expect(red.Delete(ctx, webhooks)).To(Succeed())
		Eventually(func() error { return try(manifest("v1", "Service", nodePort)) }).Should(Succeed())
		pod := create(red, manifest("v1", "Pod", `{nodeName: nowhere, hostPID: true, containers: [{name: a, image: none}]}`))
		service, policy := create(red, manifest("v1", "Service", nodePort)), create(red, manifest(networking, "NetworkPolicy", `{podSelector: {}}`))
		disk := create(red, manifest("v1", "PersistentVolume", volume))
		cidr := create(red, &networkingv1.ServiceCIDR{ObjectMeta: metav1.ObjectMeta{Name: unique("cidr")}, Spec: networkingv1.ServiceCIDRSpec{CIDRs: []string{"10.0.128.0/24"}}})

		By("an upgrade with create-tenant")
		Expect(execute("mizar", red.CreateArgs...)).To(ContainSubstring("Warning: the Service range 10.0.128.0/24 overlaps"))
		Eventually(func() error { return try(manifest("v1", "Service", plain)) }).Should(MatchError(ContainSubstring("the Service range 10.0.128.0/24 overlaps the VPC's range 10.0.0.0/16")))
		Expect(try(manifest("v1", "Service", `{clusterIP: None}`))).To(Succeed())
		Expect(try(lab.NewPod("new", nowhere, ""))).To(Succeed())
		Expect(merge(user, pod, `{"metadata":{"annotations":{"mizar.com/vpc":null}}}`)).To(Succeed())
		Expect(merge(user, disk, `{"spec":{"claimRef":{"namespace":"default","name":"a"}}}`)).To(Succeed())
		Expect(merge(user, policy, `{"spec":{"podSelector":{"matchLabels":{"a":"b"}}}}`)).To(Succeed())
		Expect(merge(user, service, `{"spec":{"selector":{"a":"b"}}}`)).To(Succeed())
		Expect(warned).To(ContainElements(ContainSubstring("the type NodePort"), ContainSubstring("NetworkPolicies")))
		Expect(merge(user, service, `{"spec":{"sessionAffinity":"ClientIP"}}`)).To(MatchError(ContainSubstring("sessionAffinity")))

		kill(red.Operator)
		for _, object := range []client.Object{pod, disk, policy, service, cidr} {
			Expect(merge(user, object, `{"metadata":{"labels":{"edited":"yes"},"finalizers":null}}`)).To(Succeed())
			Expect(user.Delete(ctx, object, client.GracePeriodSeconds(0))).To(Succeed())
		}
	})
})

var _ = Describe("The probes of a pod", func() {
	const text = `
apiVersion: v1
kind: Pod
metadata: {name: probed, namespace: default}
spec:
  nodeName: nowhere
  initContainers:
    - {name: sidecar, image: none, restartPolicy: Always, startupProbe: {tcpSocket: {port: 81}}}
  containers:
    - name: main
      image: none
      livenessProbe: {httpGet: {port: 80}}
      readinessProbe: {httpGet: {port: 80, host: 248.0.0.2}}
      lifecycle: {postStart: {httpGet: {port: 80}}, preStop: {httpGet: {port: 80}}}
`
	hostsOf := func(pod *corev1.Pod) []string {
		main := pod.Spec.Containers[0]
		return []string{
			pod.Spec.InitContainers[0].StartupProbe.TCPSocket.Host, main.LivenessProbe.HTTPGet.Host, main.ReadinessProbe.HTTPGet.Host,
			main.Lifecycle.PostStart.HTTPGet.Host, main.Lifecycle.PreStop.HTTPGet.Host,
		}
	}

	It("get one new address, and keep it when the pod's manifest is applied again", func() {
		file, pod := filepath.Join(GinkgoT().TempDir(), "pod.yaml"), lab.NewPod("probed", "", "")
		Expect(os.WriteFile(file, []byte(text), 0o600)).To(Succeed())
		Expect(kubectl(red.Partition, "apply", "--validate=false", "-f", file)).To(ContainSubstring("created"))
		pod = must(current(red, pod)())
		address := api.ProbeAddressOf(pod).String()
		Expect(hostsOf(pod)).To(HaveEach(And(Equal(address), Not(Equal("248.0.0.2")))))

		for _, verb := range []string{"apply", "replace"} {
			output, err := kubectl(red.Partition, verb, "--validate=false", "-f", file)
			Expect(err).NotTo(HaveOccurred(), output)
			Expect(hostsOf(must(current(red, pod)()))).To(HaveEach(address))
		}

		copied := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "copied"}, Spec: pod.Spec}
		Expect(red.Create(ctx, copied)).To(Succeed())
		Expect(hostsOf(copied)).To(HaveEach(And(Equal(api.ProbeAddressOf(copied).String()), Not(Equal(address)))))

		By("a change of its image while the operator is down")
		kill(red.Operator)
		copied.Spec.Containers[0].Image = "other"
		Expect(red.Update(ctx, copied)).To(Succeed())
	})
})
