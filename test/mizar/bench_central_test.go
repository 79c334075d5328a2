package mizar_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/procfs"
	"github.com/vishvananda/netlink"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/daemon"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
	"github.com/kyma-project/kim/internal/companions/mizar/serving"
)

// countingKernel stands for the kernels of many nodes. It counts the writes that have exactly so many VPCs.
type countingKernel struct {
	noKernel

	vpcs    int
	reached *atomic.Int64
}

func (k countingKernel) SetVPCs(vpcs daemonapi.VPCs) error {
	if len(vpcs) == k.vpcs {
		k.reached.Add(1)
	}
	return nil
}

// serveDaemons registers Nodes whose daemons all run in this process, at addresses that exist only in the lab's namespace.
func serveDaemons(b *testing.B, count int, kernel daemon.Kernel) {
	Expect(netlink.AddrAdd(must(netlink.LinkByName("lo")), must(netlink.ParseAddr("198.18.0.1/16")))).To(Succeed())
	daemons := map[string]http.Handler{}
	for i := range count {
		name := fmt.Sprint("many-", i)
		daemons[name] = must(daemon.NewNode(ctx, name, kernel, b.TempDir())).OperatorAPI()
	}
	listener := must(tls.Listen("tcp4", fmt.Sprint(":", daemonapi.DefaultPort), mutualTLS(must(world.Authority.Daemon()))))
	running, stop := context.WithCancel(ctx)
	var served, creating errgroup.Group
	served.Go(func() error {
		return serving.Serve(running, "operators", listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			daemons[r.Header.Get(daemonapi.NodeHeader)].ServeHTTP(w, r)
		}))
	})
	b.Cleanup(func() {
		stop()
		Expect(served.Wait()).To(Succeed())
	})
	creating.SetLimit(8)
	for i := range count {
		node := newNode(fmt.Sprint("many-", i), nil)
		node.Status.Addresses = []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: net.IPv4(198, 18, byte(1+i/250), byte(1+i%250)).String()}}
		node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
		creating.Go(func() error { return world.Resources[i%2].Create(ctx, node) })
	}
	Expect(creating.Wait()).To(Succeed())
}

// measureCentral leaves its Nodes in the lab, so it comes last.
func measureCentral(b *testing.B) {
	const nodes, vpcs, window = 1000, 100, time.Minute
	process := must(procfs.NewProc(world.Central.PID()))
	cpu := func() float64 { return must(process.Stat()).CPUTime() }
	measure := func(what string, do func()) {
		start, used := time.Now(), cpu()
		do()
		report(what, time.Since(start).Seconds(), "s")
		report("  the central operator's CPU", cpu()-used, "s")
	}
	settled := func(g Gomega) {
		// These VPCs have no tenants' operators, which would fill their bouncers.
		var bouncers api.BouncerList
		g.Expect(world.Mizar.List(ctx, &bouncers, client.InNamespace("default"))).To(Succeed())
		for _, bouncer := range bouncers.Items {
			if bouncer.Status.State != api.StateProvisioned {
				bouncer.Status.State = api.StateProvisioned
				g.Expect(world.Mizar.Status().Update(ctx, &bouncer)).To(Succeed())
			}
		}
		var all api.VpcList
		var subnets api.SubnetList
		g.Expect(world.Mizar.List(ctx, &all)).To(Succeed())
		g.Expect(world.Mizar.List(ctx, &subnets, client.InNamespace("default"))).To(Succeed())
		g.Expect(all.Items).To(HaveEach(HaveField("Status.Progress", api.Progress{State: api.StateProvisioned})))
		g.Expect(subnets.Items).To(HaveLen(len(all.Items) - 2))
	}
	busy := func() float64 {
		return must(world.Central.Metric(`workqueue_depth{controller="droplet",name="droplet",priority="0"}`))
	}

	var reached atomic.Int64
	measure("1,000 Nodes register, until their Droplets are Provisioned", func() {
		serveDaemons(b, nodes, countingKernel{vpcs: vpcs + 1, reached: &reached})
		Eventually(func(g Gomega) {
			var droplets api.DropletList
			g.Expect(world.Mizar.List(ctx, &droplets)).To(Succeed())
			g.Expect(droplets.Items).To(And(HaveLen(nodes+len(world.Nodes)), HaveEach(HaveField("Status.State", api.StateProvisioned))))
		}, 5*time.Minute, time.Second).Should(Succeed())
	})
	measure("100 VPCs at once, until they are Provisioned", func() {
		for range vpcs - 2 {
			Expect(world.Mizar.Create(ctx, newVpc(unique("vpc"), "10.0.0.0", 16))).To(Succeed())
		}
		Eventually(settled, 5*time.Minute, time.Second).Should(Succeed())
		Eventually(busy, 5*time.Minute).Should(BeZero())
	})
	used := cpu()
	Consistently(settled, window, 10*time.Second).Should(Succeed())
	report("The central operator's CPU in the minute after that", (cpu()-used)/window.Seconds(), "core")
	measure("One more VPC, until every daemon has it", func() {
		Expect(world.Mizar.Create(ctx, newVpc(unique("vpc"), "10.0.0.0", 16))).To(Succeed())
		Eventually(reached.Load, 5*time.Minute).Should(BeNumerically(">=", nodes))
		Eventually(settled, time.Minute, time.Second).Should(Succeed())
		Eventually(busy, time.Minute).Should(BeZero())
	})
	report("The central operator's peak memory", float64(must(process.NewStatus()).VmHWM)/(1<<20), "MiB")
}
