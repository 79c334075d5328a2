// Package keb_test plays KEB against the manager, on the garden that the sandbox offers to KEB's CI.
package keb_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/kyma-project/kim/config"
	"github.com/kyma-project/kim/test/landscape"
)

// patience is for a busy machine.
const patience = 2 * time.Minute

var (
	ctx   = context.Background()
	world *landscape.Landscape
	// recordings holds what the real KEB wrote. It lies beside a checkout, if at all.
	recordings = filepath.Join(landscape.RepositoryBin(), "..", "..", "shared", "keb")
)

func TestKEB(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(patience)
	SetDefaultEventuallyPollingInterval(25 * time.Millisecond)
	RunSpecs(t, "KEB")
}

var _ = BeforeSuite(func() {
	log.SetLogger(logr.Discard())
	var err error
	world, err = landscape.Start(ctx, landscape.Options{Bin: landscape.RepositoryBin(), ForKEB: true, GardenArgs: []string{"--reuse-keys"}})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(world.Stop)
	Expect(world.KCP.ApplyFiles(ctx, config.Files, "samples/features/acl.yaml")).To(Succeed())
	operator, err := world.StartOperator(ctx, append([]string{"--api-server-acl-enabled", "--gardener-ratelimiter-qps=500", "--gardener-request-timeout=20s"}, landscape.Unguarded...)...)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(operator.Stop)
})

func skipWithoutRecordings() {
	if _, err := os.Stat(recordings); err != nil {
		Skip("there is no folder ../shared beside this checkout")
	}
}
