// Package kubelet_test runs Mizar's DaemonSet and a workload on two nodes, each with a real kubelet and containerd.
package kubelet_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/kyma-project/kim/test/landscape"
	"github.com/kyma-project/kim/test/mizar/lab"
)

var (
	ctx     = context.Background()
	nodeBin = filepath.Join(landscape.RepositoryBin(), "node")
	// cannotRun is why the specs are skipped, if they are.
	cannotRun error
	world     *lab.Lab
	// cluster is the kubelets' API server. It has the Nodes, the DaemonSet and the tenant's pods.
	cluster *lab.Tenant
)

func TestMain(m *testing.M) {
	cannotRun = isolate()
	SetDefaultEventuallyTimeout(2 * time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	m.Run()
}

func isolate() error {
	if os.Getenv("KIM_KUBELET") == "" {
		return errors.New("they take minutes, so only 'make test-mizar-kubelet' runs them")
	}
	for _, name := range []string{"busybox", "containerd", "containerd-shim-runc-v2", "ctr", "runc", "kubelet", "kube-controller-manager", "../kube-scheduler"} {
		if _, err := os.Stat(filepath.Join(nodeBin, name)); err != nil {
			return fmt.Errorf("'make test-mizar-kubelet' provides the programs: %w", err)
		}
	}
	_, err := lab.Isolate()
	return err
}

func TestKubelet(t *testing.T) {
	if cannotRun != nil {
		t.Skip("Skipping the specs with a real kubelet:", cannotRun)
	}
	RegisterFailHandler(Fail)
	RunSpecs(t, "Mizar on real kubelets")
}

var _ = BeforeSuite(func() {
	before := machineSettings()
	DeferCleanup(func() { Expect(machineSettings()).To(Equal(before)) })
	world = must(lab.StartForKubelets(ctx, landscape.RepositoryBin()))
	cluster = world.Red
	DeferCleanup(world.Stop)
	startControllerManager()
	images := writeImages(world.Dir)
	for _, node := range world.Nodes {
		startNode(node, images)
	}
	createDaemonSecret()
})

// machineSettings reads the sysctls that a kubelet would change for the whole machine.
func machineSettings() map[string]string {
	settings := map[string]string{}
	for _, name := range []string{"vm/overcommit_memory", "vm/panic_on_oom", "kernel/panic", "kernel/panic_on_oops", "kernel/keys/root_maxkeys", "kernel/keys/root_maxbytes"} {
		settings[name] = string(must(os.ReadFile(filepath.Join("/proc/sys", name))))
	}
	return settings
}

var _ = JustAfterEach(func() {
	if !CurrentSpecReport().Failed() {
		return
	}
	printObjects(cluster.Partition, "nodes,pods,endpointslices,events")
	printObjects(world.Mizar, "mizar")
	for _, pattern := range []string{"*.log", "*/*.log", "*/logs/*.log", "*/logs/*/*/*.log"} {
		for _, path := range must(filepath.Glob(filepath.Join(world.Dir, pattern))) {
			text := must(os.ReadFile(path))
			GinkgoWriter.Printf("The end of %s:\n%s\n", path, text[max(0, len(text)-2000):])
		}
	}
})

func printObjects(partition *lab.Partition, kinds string) {
	output, err := exec.Command(filepath.Join(world.Bin, "kubectl"), "get", kinds, "--all-namespaces", "--output=wide",
		"--kubeconfig", partition.Kubeconfig, "--cache-dir", world.Dir).CombinedOutput()
	GinkgoWriter.Println(string(output), err)
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}
