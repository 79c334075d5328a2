// Package mizar_test runs all of Mizar in the lab. The specs share it, and each puts back what it has disturbed.
package mizar_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/test/landscape"
	"github.com/kyma-project/kim/test/mizar/lab"
)

const (
	// patience is for one packet or connection that must get through, on a busy machine.
	patience = 20 * time.Second
	// moment is for one that must not, or that is tried again.
	moment = 300 * time.Millisecond
	// fullSize is the pods' MTU on an underlay of 1500.
	fullSize = 1442
	small    = 100
)

var (
	ctx = context.Background()
	// notIsolated is why the specs cannot send packets, if they cannot.
	notIsolated error
	world       *lab.Lab
	red, blue   *lab.Tenant
)

func TestMain(m *testing.M) {
	_, notIsolated = lab.Isolate()
	if notIsolated != nil {
		fmt.Println("Skipping the specs that send packets:", notIsolated)
	}
	SetDefaultEventuallyTimeout(45 * time.Second)
	SetDefaultEventuallyPollingInterval(25 * time.Millisecond)
	SetDefaultConsistentlyDuration(time.Second)
	SetDefaultConsistentlyPollingInterval(25 * time.Millisecond)
	m.Run()
}

func TestMizar(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Mizar")
}

var _ = BeforeSuite(func() {
	var err error
	world, err = lab.Start(ctx, lab.Options{Bin: landscape.RepositoryBin(), Isolated: notIsolated == nil, CentralArgs: []string{"--daemon-timeout=6s"}})
	Expect(err).NotTo(HaveOccurred())
	red, blue = world.Red, world.Blue
	DeferCleanup(world.Stop)
	DeferCleanup(func() {
		for _, path := range world.Logs() {
			Expect(os.ReadFile(path)).NotTo(Or(ContainSubstring("DATA RACE"), ContainSubstring("panic"), ContainSubstring("is forbidden: User")), path)
		}
	})
})

// The first clean-up to be registered runs last.
var _ = BeforeEach(func() {
	DeferCleanup(func() {
		for _, tenant := range []*lab.Tenant{red, blue} {
			Expect(tenant.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace("default"), client.GracePeriodSeconds(0))).To(Succeed())
		}
		for _, tenant := range []*lab.Tenant{red, blue} {
			// Without daemons, nothing confirms that an address on a node is free.
			if !world.Isolated {
				freeByHand(tenant)
			}
			Eventually(endpointsOf(tenant)).Should(BeEmpty())
		}
		Expect(world.AwaitSettled(ctx)).To(Succeed())
	})
})

var _ = JustAfterEach(func() {
	if !CurrentSpecReport().Failed() {
		return
	}
	GinkgoWriter.Println(kubectl(world.Mizar, "get", "mizar", "--all-namespaces"))
	for _, path := range world.Logs() {
		if info, err := os.Stat(path); err == nil && info.ModTime().After(CurrentSpecReport().StartTime) {
			text, _ := os.ReadFile(path)
			GinkgoWriter.Printf("The end of %s:\n%s\n", filepath.Base(path), text[max(0, len(text)-1500):])
		}
	}
})

func needPackets() {
	if notIsolated != nil {
		Skip("It cannot send packets: " + notIsolated.Error())
	}
}

func freeByHand(tenant *lab.Tenant) {
	Eventually(func(g Gomega) {
		endpoints, err := endpointsOf(tenant)()
		g.Expect(err).NotTo(HaveOccurred())
		for _, endpoint := range endpoints {
			g.Expect(removeByForce(&endpoint)).To(Succeed())
		}
	}).Should(Succeed())
}

func endpointsOf(tenant *lab.Tenant) func() ([]api.Endpoint, error) {
	return func() ([]api.Endpoint, error) {
		var endpoints api.EndpointList
		err := world.Mizar.List(ctx, &endpoints, client.InNamespace(tenant.Name))
		return endpoints.Items, err
	}
}
