package kubelet_test

import (
	"os"
	"path/filepath"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/config"
	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/test/landscape"
	"github.com/kyma-project/kim/test/mizar/lab"
)

// start runs a program until the suite ends. Its log is in a directory of the lab that has the name.
func start(name, bin, program string, args ...string) *landscape.Process {
	GinkgoHelper()
	dir := filepath.Join(world.Dir, name)
	Expect(os.MkdirAll(dir, 0o700)).To(Succeed())
	launcher := must(landscape.NewLauncherFor(bin, dir, program))
	DeferCleanup(launcher.Close)
	process := must(launcher.Start(program, filepath.Join(dir, "output.log"), args))
	DeferCleanup(process.Kill)
	return process
}

func startControllerManager() {
	start("controllers", nodeBin, "kube-controller-manager", "--kubeconfig", must(world.WriteKubeconfig(cluster.Config)), "--leader-elect=false", "--secure-port=0",
		"--controllers=daemonset,deployment,replicaset,endpointslice,garbagecollector,nodelifecycle",
		// It would create the default directory on the machine.
		"--flex-volume-plugin-dir", world.Dir)
}

// startNode returns when the kubelet has registered its Node.
func startNode(node *lab.Node, images []string) {
	logs := filepath.Join(world.Dir, node.Name, "logs")
	Expect(os.MkdirAll(logs, 0o700)).To(Succeed())
	args := slices.Concat([]string{node.Name, node.IP, must(node.KubeletKubeconfig(ctx)), nodeBin, logs}, images)
	var process *landscape.Process
	Expect(node.Do(func() error {
		process = start(node.Name, "testdata", "node.sh", args...)
		return nil
	})).To(Succeed())
	Expect(process.Await(ctx, func() bool { return cluster.Get(ctx, client.ObjectKey{Name: node.Name}, &corev1.Node{}) == nil })).To(Succeed())
}

func createDaemonSecret() {
	dir := must(world.Authority.Daemon())
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: api.SystemNamespace, Name: "daemon-tls"}, Data: map[string][]byte{}}
	for _, name := range []string{"tls.crt", "tls.key", "ca.crt"} {
		secret.Data[name] = must(os.ReadFile(filepath.Join(dir, name)))
	}
	Expect(cluster.Create(ctx, secret)).To(Succeed())
}

// runDaemons applies the shipped DaemonSet, and returns when the network takes pods.
func runDaemons() {
	GinkgoHelper()
	Expect(cluster.ApplyFiles(ctx, config.Files, "mizar/daemon.yaml")).To(Succeed())
	Eventually(podsIn(api.SystemNamespace)).Should(HaveExactElements(beReady(), beReady()))
	Eventually(func() ([]corev1.Node, error) {
		var nodes corev1.NodeList
		err := cluster.List(ctx, &nodes)
		return nodes.Items, err
	}).Should(HaveEach(HaveField("Spec.Taints", BeEmpty())))
	Eventually(func() ([]api.Subnet, error) {
		var subnets api.SubnetList
		err := world.Mizar.List(ctx, &subnets)
		return subnets.Items, err
	}).Should(HaveEach(HaveField("Status.State", api.StateProvisioned)))
}
