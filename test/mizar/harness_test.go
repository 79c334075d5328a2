package mizar_test

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	gomegatypes "github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
	"github.com/kyma-project/kim/test/mizar/lab"
)

// nowhere is a node that no partition has. Its pods get addresses, and need no daemon to give them back.
const nowhere = "nowhere"

var names atomic.Int32

func unique(prefix string) string {
	return fmt.Sprint(prefix, "-", names.Add(1))
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

// run starts a pod on a node, in the subnet if one is given.
func run(tenant *lab.Tenant, node string, subnet ...string) *runningPod {
	GinkgoHelper()
	pod := lab.NewPod(unique("pod"), node, append(subnet, "")[0])
	sandbox := must(tenant.Run(ctx, pod))
	Eventually(current(tenant, pod)).Should(HaveField("Status.PodIP", sandbox.IP.String()))
	return &runningPod{sandbox, pod, tenant}
}

type runningPod struct {
	*lab.Sandbox

	pod    *corev1.Pod
	tenant *lab.Tenant
}

// remove returns when the pod's address is free.
func (p *runningPod) remove() {
	GinkgoHelper()
	Expect(p.tenant.Delete(ctx, p.pod)).To(Succeed())
	Eventually(endpointsOf(p.tenant)).ShouldNot(ContainElement(HaveField("Spec.Pod.UID", p.pod.UID)))
}

func (p *runningPod) endpoint() *api.Endpoint {
	return &api.Endpoint{ObjectMeta: metav1.ObjectMeta{Namespace: p.tenant.Name, Name: api.EndpointName(p.tenant.Name, p.IP.String())}}
}

// expectToReach wants a small and a full-size ping answered, and a megabyte over TCP from the right pod.
func (p *runningPod) expectToReach(other *runningPod) {
	GinkgoHelper()
	// The bouncers are told of a pod at the same time as its node, and may be a moment behind.
	Eventually(func() error { return p.Ping(other.IP, small, moment) }).Should(Succeed())
	Expect(p.Ping(other.IP, fullSize, patience)).To(Succeed())
	Expect(p.Echo(other.IP, 1<<20, patience)).To(Equal(other.Name))
}

func current[T any, P interface {
	*T
	client.Object
}](reader client.Reader, object P) func() (P, error) {
	return func() (P, error) {
		fresh := P(new(T))
		return fresh, reader.Get(ctx, client.ObjectKeyFromObject(object), fresh)
	}
}

func gone(reader client.Reader, object client.Object) func() bool {
	return func() bool {
		return apierrors.IsNotFound(reader.Get(ctx, client.ObjectKeyFromObject(object), object.DeepCopyObject().(client.Object)))
	}
}

func beIn(state api.State, message string) gomegatypes.GomegaMatcher {
	return And(HaveField("Status.State", state), HaveField("Status.Message", ContainSubstring(message)))
}

func merge(writer client.Writer, object client.Object, patch string) error {
	return writer.Patch(ctx, object, client.RawPatch(types.MergePatchType, []byte(patch)))
}

func removeByForce(object client.Object) error {
	return errors.Join(client.IgnoreNotFound(merge(world.Mizar, object, `{"metadata":{"finalizers":null}}`)), client.IgnoreNotFound(world.Mizar.Delete(ctx, object)))
}

// create makes an object that goes with the spec.
func create[T client.Object](server client.Client, object T) T {
	GinkgoHelper()
	Expect(server.Create(ctx, object)).To(Succeed())
	DeferCleanup(func() { Expect(client.IgnoreNotFound(server.Delete(ctx, object))).To(Succeed()) })
	return object
}

func newVpc(name, ip string, prefix int32) *api.Vpc {
	return &api.Vpc{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name}, Spec: api.VpcSpec{Range: api.Range{IP: ip, Prefix: prefix}}}
}

// newSubnet is in the VPC of the tenant.
func newSubnet(tenant *lab.Tenant, ip string, prefix int32) *api.Subnet {
	return &api.Subnet{ObjectMeta: metav1.ObjectMeta{Namespace: tenant.Name, Name: unique("subnet")}, Spec: api.SubnetSpec{VPC: tenant.Name, Range: api.Range{IP: ip, Prefix: prefix}}}
}

// createPod waits for the admission to know the pod's subnet.
func createPod(tenant *lab.Tenant, node, subnet string) *corev1.Pod {
	GinkgoHelper()
	pod := lab.NewPod(unique("pod"), node, subnet)
	Eventually(func() error { return tenant.Create(ctx, pod) }).Should(Succeed())
	return pod
}

// addressesOf lists the addresses that a pod has, without those that are being released.
func addressesOf(tenant *lab.Tenant, pod *corev1.Pod) func() ([]string, error) {
	return func() (addresses []string, err error) {
		endpoints, err := endpointsOf(tenant)()
		for _, endpoint := range endpoints {
			if endpoint.Spec.Pod.UID == pod.UID && endpoint.Status.State != api.StateReleasing {
				addresses = append(addresses, endpoint.Spec.IP)
			}
		}
		return addresses, err
	}
}

func eventsOf(tenant *lab.Tenant, pod *corev1.Pod) func() ([]string, error) {
	return func() (lines []string, err error) {
		var events corev1.EventList
		err = tenant.List(ctx, &events, client.MatchingFields{"involvedObject.uid": string(pod.UID)})
		for _, event := range events.Items {
			lines = append(lines, event.Reason+": "+event.Message)
		}
		return lines, err
	}
}

func droplet(name string) *api.Droplet {
	return &api.Droplet{ObjectMeta: metav1.ObjectMeta{Namespace: api.SystemNamespace, Name: name}}
}

// bouncersOf lists the Droplets of a subnet's bouncers, with a question mark for one that is not Provisioned.
func bouncersOf(tenant *lab.Tenant, subnet string) func() ([]string, error) {
	return func() (droplets []string, err error) {
		var bouncers api.BouncerList
		err = world.Mizar.List(ctx, &bouncers, client.InNamespace(tenant.Name))
		for _, bouncer := range bouncers.Items {
			if bouncer.Spec.Subnet == subnet {
				droplets = append(droplets, placedOn(bouncer.Spec.Droplet, bouncer.Status))
			}
		}
		return droplets, err
	}
}

func dividersOf(tenant *lab.Tenant) func() ([]string, error) {
	return func() (droplets []string, err error) {
		var dividers api.DividerList
		err = world.Mizar.List(ctx, &dividers, client.InNamespace(tenant.Name))
		for _, divider := range dividers.Items {
			droplets = append(droplets, placedOn(divider.Spec.Droplet, divider.Status))
		}
		return droplets, err
	}
}

func placedOn(droplet string, status api.Progress) string {
	if status.State != api.StateProvisioned {
		return droplet + "?"
	}
	return droplet
}

// redBouncer leaves red's default subnet with one bouncer until the spec ends, and returns its node.
func redBouncer() *lab.Node {
	GinkgoHelper()
	return reduceToOne(&api.Subnet{ObjectMeta: metav1.ObjectMeta{Namespace: red.Name, Name: "red-default"}}, "bouncers", bouncersOf(red, "red-default"))
}

// redDivider does the same for red's dividers.
func redDivider() *lab.Node {
	GinkgoHelper()
	return reduceToOne(vpcOf(red), "dividers", dividersOf(red))
}

func reduceToOne(owner client.Object, field string, placed func() ([]string, error)) *lab.Node {
	GinkgoHelper()
	Expect(merge(world.Mizar, owner, fmt.Sprintf(`{"spec":{%q:1}}`, field))).To(Succeed())
	DeferCleanup(func() {
		Expect(merge(world.Mizar, owner, fmt.Sprintf(`{"spec":{%q:null}}`, field))).To(Succeed())
		Eventually(placed).Should(beTwoThatWork())
	})
	Eventually(placed).Should(ConsistOf(Not(HaveSuffix("?"))))
	awaitEqualRoutes()
	return world.Node(must(placed())[0])
}

func beTwoThatWork() gomegatypes.GomegaMatcher {
	return And(HaveLen(2), HaveEach(Not(HaveSuffix("?"))))
}

func asCentral() *daemonapi.Client {
	return daemonapi.NewClient(mutualTLS(must(world.Authority.Client(daemonapi.GroupCentral, "central"))), daemonapi.DefaultPort)
}

func daemonOf(node *lab.Node) daemonapi.Node {
	return daemonapi.Node{Name: node.Name, IP: node.IP}
}

// awaitEqualRoutes returns when every daemon knows of as many bouncers and dividers of red as there are.
func awaitEqualRoutes() {
	GinkgoHelper()
	central, vni := asCentral(), daemonapi.VNI(vniOf(vpcOf(red)))
	for _, node := range world.Nodes {
		Eventually(func(g Gomega) {
			vpcs, err := central.VPCs(ctx, daemonOf(node))
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(vpcs.Find(vni).Dividers).To(HaveLen(len(must(dividersOf(red)()))))
			g.Expect(vpcs.Find(vni).Subnets[0].Bouncers).To(HaveLen(len(must(bouncersOf(red, "red-default")()))))
		}).Should(Succeed())
	}
}

func nodesBut(excluded ...*lab.Node) (others []string) {
	for _, node := range world.Nodes {
		if !slices.Contains(excluded, node) {
			others = append(others, node.Name)
		}
	}
	return others
}

// counter returns by how much a series of the nodes' daemons has grown since this call. No nodes means all.
func counter(series string, nodes ...*lab.Node) func() (float64, error) {
	GinkgoHelper()
	if len(nodes) == 0 {
		nodes = world.Nodes
	}
	sum := func() (sum float64, err error) {
		for _, node := range nodes {
			value, scrapeErr := node.Daemon.Metric(series)
			sum, err = sum+value, errors.Join(err, scrapeErr)
		}
		return sum, err
	}
	start := must(sum())
	return func() (float64, error) {
		now, err := sum()
		return now - start, err
	}
}

func passed(action string, nodes ...*lab.Node) func() (float64, error) {
	GinkgoHelper()
	return counter(fmt.Sprintf("mizar_packets_total{action=%q}", action), nodes...)
}

func dropped(reason string, nodes ...*lab.Node) func() (float64, error) {
	GinkgoHelper()
	return counter(fmt.Sprintf("mizar_dropped_packets_total{reason=%q}", reason), nodes...)
}

// kill ends a program until the spec ends, unless the spec starts it again.
func kill(program *lab.Program) {
	program.Kill()
	DeferCleanup(func() {
		select {
		case <-program.Exited():
			Expect(program.Start(ctx)).To(Succeed())
		default:
		}
	})
}

// restartWith gives a program further flags until the spec ends.
func restartWith(program *lab.Program, args ...string) {
	GinkgoHelper()
	Expect(program.Restart(ctx, args...)).To(Succeed())
	DeferCleanup(func() { Expect(program.Restart(ctx)).To(Succeed()) })
}

func startReplica(program *lab.Program) {
	GinkgoHelper()
	replica := must(program.Replica())
	Expect(replica.Start(ctx)).To(Succeed())
	DeferCleanup(replica.Kill)
}

// unplug takes a node off the network until the spec ends.
func unplug(node *lab.Node) {
	GinkgoHelper()
	Expect(node.SetCable(false)).To(Succeed())
	DeferCleanup(node.SetCable, true)
}

func execute(program string, args ...string) (string, error) {
	output, err := exec.Command(filepath.Join(world.Bin, program), args...).CombinedOutput()
	return string(output), err
}

func kubectl(partition *lab.Partition, args ...string) (string, error) {
	return execute("kubectl", append(args, "--kubeconfig", partition.Kubeconfig, "--cache-dir", world.Dir)...)
}
