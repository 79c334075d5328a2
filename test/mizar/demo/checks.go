package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/test/mizar/lab"
)

const (
	patience = 10 * time.Second
	// fullSize is the pods' MTU on an underlay of 1500.
	fullSize = 1442
	// Both tenants have a Service at serviceAddress.
	serviceAddress = "10.96.0.80"
)

// startPods starts them one by one, so that both tenants give out the same addresses. The schedulers choose the nodes.
func startPods(ctx context.Context, l *lab.Lab) (map[string]*lab.Sandbox, error) {
	fmt.Printf("\n%-12s %-7s %s\n", "POD", "NODE", "ADDRESS")
	pods := map[string]*lab.Sandbox{}
	for _, p := range []struct {
		tenant                  *lab.Tenant
		name, partition, subnet string
	}{
		{l.Red, "web", "rp1", ""}, {l.Red, "api", "rp2", ""}, {l.Red, "cache", "rp1", ""}, {l.Red, "db", "rp2", "database"},
		{l.Blue, "web", "rp1", ""}, {l.Blue, "api", "rp2", ""},
	} {
		pod := lab.NewPod(p.name, "", p.subnet)
		pod.Spec.NodeSelector = map[string]string{api.LabelPartition: p.partition}
		sandbox, err := p.tenant.Run(ctx, pod)
		if err != nil {
			return nil, err
		}
		pods[sandbox.Name] = sandbox
		fmt.Printf("%-12s %-7s %s\n", sandbox.Name, sandbox.Node.Name, sandbox.IP)
	}
	fmt.Println()
	return pods, nil
}

func check(ctx context.Context, l *lab.Lab, pods map[string]*lab.Sandbox) error {
	failed := 0
	report := func(claim string, err error) {
		if err != nil {
			failed++
			fmt.Printf("✗ %s: %v\n", claim, err)
		} else {
			fmt.Println("✓", claim)
		}
	}
	redWeb, blueWeb := pods["red/web"], pods["blue/web"]
	report("red/web reaches red/api, in another partition", reaches(redWeb, pods["red/api"]))
	report("red/web reaches red/db, in another partition and subnet", reaches(redWeb, pods["red/db"]))
	report("red/web and red/api use the direct path", usesDirectPath(l, redWeb, pods["red/api"]))
	sameAddress := reaches(blueWeb, pods["blue/api"])
	if pods["blue/api"].IP != pods["red/api"].IP {
		sameAddress = errors.New("the addresses differ")
	}
	report("blue/web reaches blue/api, at the address of red/api", sameAddress)
	for _, name := range []string{"red/cache", "red/db"} {
		report("blue/web does not reach "+name, doesNotReach(blueWeb, redWeb, pods[name]))
	}
	for _, tenant := range []*lab.Tenant{l.Red, l.Blue} {
		from, to := pods[tenant.Name+"/web"], pods[tenant.Name+"/api"]
		report(fmt.Sprintf("%s reaches %s through the Service at %s", from.Name, to.Name, serviceAddress), reachesThroughService(ctx, tenant, from, to))
	}
	if failed > 0 {
		return fmt.Errorf("%d checks have failed", failed)
	}
	return nil
}

func reaches(from, to *lab.Sandbox) error {
	if err := from.Ping(to.IP, fullSize, patience); err != nil {
		return err
	}
	name, err := from.Echo(to.IP, 1<<20, patience)
	if err == nil && name != to.Name {
		err = fmt.Errorf("%s has answered", name)
	}
	return err
}

func reachesThroughService(ctx context.Context, tenant *lab.Tenant, from, to *lab.Sandbox) error {
	service, err := tenant.Expose(ctx, "api", serviceAddress, lab.EchoPort)
	if err != nil {
		return err
	}
	if err := service.SetBackends(ctx, []*lab.Sandbox{to}); err != nil {
		return err
	}
	var name string
	err = lab.Await(ctx, func() (err error) {
		name, err = from.EchoAt(service.Address, lab.ServicePort, 1<<20, patience)
		return err
	})
	if err == nil && name != to.Name {
		err = fmt.Errorf("%s has answered", name)
	}
	return err
}

// doesNotReach lets a neighbour show that the pod does answer.
func doesNotReach(stranger, neighbour, to *lab.Sandbox) error {
	if stranger.Ping(to.IP, fullSize, time.Second) == nil {
		return errors.New("a ping was answered")
	}
	if name, err := stranger.Echo(to.IP, 1, time.Second); err == nil {
		return fmt.Errorf("%s has answered", name)
	}
	return reaches(neighbour, to)
}

func usesDirectPath(l *lab.Lab, from, to *lab.Sandbox) error {
	bounced := func() (sum float64, err error) {
		for _, node := range l.Nodes {
			count, scrapeErr := node.Daemon.Metric(`mizar_packets_total{action="bounced"}`)
			sum, err = sum+count, errors.Join(err, scrapeErr)
		}
		return sum, err
	}
	// The first packet, in case the path has aged out.
	if err := from.Ping(to.IP, fullSize, patience); err != nil {
		return err
	}
	before, beforeErr := bounced()
	err := from.Ping(to.IP, fullSize, patience)
	after, afterErr := bounced()
	err = errors.Join(beforeErr, err, afterErr)
	if err == nil && after > before {
		err = fmt.Errorf("bouncers have passed %v packets", after-before)
	}
	return err
}
