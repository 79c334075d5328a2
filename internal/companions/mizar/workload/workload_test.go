package workload_test

import (
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/workload"
)

func parse[T any](g Gomega, text string) *T {
	object := new(T)
	g.Expect(yaml.UnmarshalStrict([]byte(text), object)).To(Succeed())
	return object
}

func newRules(g Gomega) workload.Rules {
	rules, err := workload.NewRules([]string{"trusted"})
	g.Expect(err).NotTo(HaveOccurred())
	return rules
}

// say matches one message with the text, or no message if the text is empty.
func say(text string) OmegaMatcher {
	if text == "" {
		return BeEmpty()
	}
	return ConsistOf(ContainSubstring(text))
}

func TestNewPods(t *testing.T) {
	g := NewWithT(t)
	const trusted = "metadata: {namespace: trusted}\n"
	for _, c := range []struct{ pod, refusal string }{
		{`spec: {containers: [{name: a, ports: [{containerPort: 80}], securityContext: {capabilities: {add: [NET_BIND_SERVICE]}}}]}`, ""},
		{`spec: {hostPID: true}`, "hostPID=true"},
		{`spec: {hostIPC: true}`, "hostIPC=true"},
		{`spec: {volumes: [{name: root, hostPath: {path: /data}}]}`, `hostPath volumes (volume "root")`},
		{`spec: {containers: [{name: a, securityContext: {privileged: true}}]}`, `container "a" must not set securityContext.privileged=true`},
		{`spec: {initContainers: [{name: a, securityContext: {capabilities: {add: [SYS_ADMIN]}}}]}`, `must not include "SYS_ADMIN"`},
		{`spec: {securityContext: {seccompProfile: {type: Unconfined}}}`, "Unconfined"},
		{`spec: {initContainers: [{name: a, ports: [{containerPort: 80, hostPort: 8080}]}]}`, "the container a has the hostPort 8080"},
		{`metadata: {annotations: {kubernetes.io/egress-bandwidth: 1M}}`, "does not limit bandwidth"},
		{`spec: {containers: [{name: a, livenessProbe: {exec: {}}, readinessProbe: {tcpSocket: {host: 248.0.0.2}}}]}`, ""},
		{`spec: {containers: [{name: a, startupProbe: {grpc: {port: 1}}}]}`, "use tcpSocket, httpGet, or exec"},
		{`spec: {containers: [{name: a, livenessProbe: {httpGet: {host: localhost}}}]}`, `livenessProbe of the container a has the host "localhost"`},
		{`spec: {containers: [{name: a, lifecycle: {preStop: {httpGet: {host: 192.0.2.1}}}}]}`, `preStop hook of the container a has the host "192.0.2.1"`},
		{`spec: {containers: [{name: a, livenessProbe: {httpGet: {}}}]}`, "lacks the pod's probe address"},
		{`spec: {containers: [{name: a, livenessProbe: {httpGet: {host: 248.0.0.1}}}]}`, "lacks the pod's probe address"},
		{`spec: {containers: [{name: a, livenessProbe: {httpGet: {host: 248.0.0.2}}, readinessProbe: {httpGet: {host: 248.0.0.3}}}]}`, "readinessProbe of the container a lacks"},
		{trusted + `spec: {hostPID: true, containers: [{name: a, securityContext: {privileged: true}}]}`, ""},
		{trusted + `spec: {hostNetwork: true}`, "spec.hostNetwork is not allowed"},
		{trusted + `spec: {containers: [{name: a, ports: [{containerPort: 80, hostPort: 80}]}]}`, "hostPort 80"},
	} {
		g.Expect(newRules(g).NewPod(parse[corev1.Pod](g, c.pod)).Refusals).To(say(c.refusal), c.pod)
	}
}

func TestUpdatedPods(t *testing.T) {
	g := NewWithT(t)
	const (
		debugger = `{name: a, securityContext: {privileged: true}}`
		limited  = `metadata: {annotations: {kubernetes.io/ingress-bandwidth: 1M}}`
	)
	for _, c := range []struct{ old, pod, refusal string }{
		{`{}`, `spec: {ephemeralContainers: [` + debugger + `]}`, "privileged"},
		{`spec: {hostPID: true, ephemeralContainers: [` + debugger + `]}`, `spec: {hostPID: true, ephemeralContainers: [` + debugger + `, {name: b}]}`, ""},
		{`{}`, limited, "does not limit bandwidth"},
		{limited, limited, ""},
	} {
		g.Expect(newRules(g).UpdatedPod(parse[corev1.Pod](g, c.old), parse[corev1.Pod](g, c.pod)).Refusals).To(say(c.refusal), c.pod)
	}
}

func TestVolumes(t *testing.T) {
	g := NewWithT(t)
	for spec, refusal := range map[string]string{
		`{csi: {driver: a, volumeHandle: b}}`:                    "",
		`{hostPath: {path: /data}}`:                              "not allowed",
		`{local: {path: /data}, claimRef: {namespace: other}}`:   "not allowed",
		`{local: {path: /data}, claimRef: {namespace: trusted}}`: "",
	} {
		g.Expect(newRules(g).Volume(parse[corev1.PersistentVolume](g, "spec: "+spec)).Refusals).To(say(refusal), spec)
	}
}

func TestServices(t *testing.T) {
	g := NewWithT(t)
	for _, c := range []struct{ spec, refusal, warning string }{
		{`type: ClusterIP, ipFamilies: [IPv4], ports: [{port: 53, protocol: TCP}, {port: 53, protocol: UDP}]`, "", ""},
		{`type: ClusterIP, clusterIP: None, ports: [{port: 1, protocol: SCTP}]`, "", ""},
		{`type: ExternalName`, "", ""},
		{`type: NodePort`, "the type NodePort", ""},
		{`type: LoadBalancer`, "the type LoadBalancer", ""},
		{`type: ClusterIP, externalIPs: [192.0.2.1]`, "192.0.2.1 in externalIPs", ""},
		{`type: ClusterIP, ipFamilies: [IPv4, IPv6]`, "IPv6", ""},
		{`type: ClusterIP, ports: [{port: 1, protocol: SCTP}]`, "the port 1 uses SCTP", ""},
		{`type: ClusterIP, sessionAffinity: ClientIP`, "sessionAffinity", ""},
		{`type: ClusterIP, internalTrafficPolicy: Local`, "internalTrafficPolicy", ""},
		{`type: ClusterIP, trafficDistribution: PreferClose`, "", "trafficDistribution has no effect"},
	} {
		findings := workload.Service(parse[corev1.Service](g, "spec: {"+c.spec+"}"))
		g.Expect(findings).To(And(HaveField("Refusals", say(c.refusal)), HaveField("Warnings", say(c.warning))), c.spec)
	}
}

func TestServiceRanges(t *testing.T) {
	for services, refusal := range map[string]string{
		"10.96.0.0/16": "",
		"fd00::/108":   "",
		"10.0.0.0/8":   "the Service range 10.0.0.0/8 overlaps the VPC's range 10.0.0.0/16",
		"10.0.9.0/24":  "10.0.9.0/24 overlaps",
		"250.0.0.0/16": "which Mizar uses for probes",
	} {
		findings := workload.ServiceRanges(netip.MustParsePrefix("10.0.0.0/16"), []netip.Prefix{netip.MustParsePrefix(services)})
		NewWithT(t).Expect(findings.Refusals).To(say(refusal), services)
	}
}

func TestProbeAddressesAreDrawnFromTheWholeRange(t *testing.T) {
	g, firstOctets := NewWithT(t), map[byte]bool{}
	for range 1000 {
		address := workload.NewProbeAddress()
		g.Expect(api.IsProbeAddress(address)).To(BeTrue(), "%s", address)
		firstOctets[address.As4()[0]] = true
	}
	g.Expect(firstOctets).To(HaveLen(4))
}
