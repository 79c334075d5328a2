package workload

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	podsecurity "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
)

// Rules judge the objects that can reach into a node.
type Rules struct {
	baseline             policy.Evaluator
	privilegedNamespaces []string
}

// NewRules takes the namespaces whose pods are trusted with the nodes, such as that of a storage driver.
func NewRules(privilegedNamespaces []string) (Rules, error) {
	// Host ports and the hosts of probes have rules of their own, which also hold in the privileged namespaces.
	checks := slices.DeleteFunc(policy.DefaultChecks(), func(check policy.Check) bool {
		return check.ID == "hostPorts" || check.ID == "hostProbesAndHostLifecycle"
	})
	baseline, err := policy.NewEvaluator(checks, nil)
	return Rules{baseline, privilegedNamespaces}, err
}

// NewPod judges a pod whose probes have been given their address.
func (r Rules) NewPod(pod *corev1.Pod) Findings {
	f := bandwidth(pod)
	if pod.Spec.HostNetwork {
		f.refuse("%s", HostNetworkRefusal)
	}
	r.checkBaseline(&f, pod)
	checkProbes(&f, pod)
	checkNetworkSettings(&f, pod)
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		for _, port := range container.Ports {
			if port.HostPort != 0 {
				f.refuse("the container %s has the hostPort %d, but Mizar does not forward a node's ports to pods", container.Name, port.HostPort)
			}
		}
	}
	return f
}

// HostNetworkRefusal holds in every namespace.
const HostNetworkRefusal = "spec.hostNetwork is not allowed: the node's network carries the packets of all tenants"

// UpdatedPod judges only what an update adds: annotations and ephemeral containers.
func (r Rules) UpdatedPod(old, pod *corev1.Pod) Findings {
	f := bandwidth(pod).Since(bandwidth(old))
	added := &corev1.Pod{Spec: corev1.PodSpec{HostUsers: pod.Spec.HostUsers}}
	added.Namespace = pod.Namespace
	for _, container := range pod.Spec.EphemeralContainers {
		if !slices.ContainsFunc(old.Spec.EphemeralContainers, func(c corev1.EphemeralContainer) bool { return c.Name == container.Name }) {
			added.Spec.EphemeralContainers = append(added.Spec.EphemeralContainers, container)
		}
	}
	r.checkBaseline(&f, added)
	return f
}

// Template warns of what the pods of a controller will be refused for or warned of, since that reaches only the controller.
func (r Rules) Template(namespace string, template *corev1.PodTemplateSpec) (f Findings) {
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: *template.Spec.DeepCopy()}
	pod.Namespace = namespace
	SetProbeAddress(pod, api.ProberAddress.Next())
	pods := r.NewPod(pod)
	f.Warnings = pods.Warnings
	for _, refusal := range pods.Refusals {
		f.WarnOfRefusedPods(refusal)
	}
	return f
}

// Volume refuses a node's own directories and disks, unless they are reserved for a claim in a privileged namespace.
func (r Rules) Volume(volume *corev1.PersistentVolume) (f Findings) {
	claim := volume.Spec.ClaimRef
	privileged := claim != nil && slices.Contains(r.privilegedNamespaces, claim.Namespace)
	if !privileged && (volume.Spec.HostPath != nil || volume.Spec.Local != nil) {
		f.refuse("a hostPath or local volume is not allowed, because all tenants share the nodes")
	}
	return f
}

func (r Rules) checkBaseline(f *Findings, pod *corev1.Pod) {
	if slices.Contains(r.privilegedNamespaces, pod.Namespace) {
		return
	}
	level := podsecurity.LevelVersion{Level: podsecurity.LevelBaseline, Version: podsecurity.LatestVersion()}
	if result := policy.AggregateCheckResults(r.baseline.EvaluatePod(level, &pod.ObjectMeta, &pod.Spec)); !result.Allowed {
		f.refuse("all tenants share the nodes, so a pod must meet the baseline Pod Security Standard: %s", result.ForbiddenDetail())
	}
}

const (
	networksAnnotation = "k8s.v1.cni.cncf.io/networks"
	portRangeSysctl    = "net.ipv4.ip_local_port_range"
	// lastServicePort ends the range into which Services rewrite the ports of their clients.
	lastServicePort = 32767
)

func checkNetworkSettings(f *Findings, pod *corev1.Pod) {
	if _, found := pod.Annotations[networksAnnotation]; found {
		f.warn("the annotation %s has no effect: Mizar gives a pod one interface, in its VPC", networksAnnotation)
	}
	if pod.Spec.SecurityContext == nil {
		return
	}
	for _, sysctl := range pod.Spec.SecurityContext.Sysctls {
		bounds := strings.Fields(sysctl.Value)
		if strings.ReplaceAll(sysctl.Name, "/", ".") != portRangeSysctl || len(bounds) == 0 {
			continue
		}
		// The node refuses a value that is not a number.
		if first, err := strconv.Atoi(bounds[0]); err == nil && first <= lastServicePort {
			f.warn("the sysctl %s starts at %d, so connections can collide: Services rewrite their clients' ports into 1024-%d", portRangeSysctl, first, lastServicePort)
		}
	}
}

func bandwidth(pod *corev1.Pod) (f Findings) {
	for _, key := range []string{"kubernetes.io/ingress-bandwidth", "kubernetes.io/egress-bandwidth"} {
		if _, found := pod.Annotations[key]; found {
			f.refuse("Mizar does not limit bandwidth, so the annotation %s would have no effect", key)
		}
	}
	return f
}
