package lab

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/test/landscape"
)

// PrivilegedNamespace is the one in each tenant partition whose pods may be privileged.
const PrivilegedNamespace = "kube-system"

// Tenant is a tenant partition. Its namespace and its Vpc in the Mizar partition have its name.
type Tenant struct {
	*Partition

	// CreateArgs are those with which mizar has created the tenant, and written its files to Dir.
	CreateArgs []string
	Dir        string

	Operator, Scheduler *Program
	// Kubelet is nil unless the lab is isolated.
	Kubelet *Kubelet
}

func (l *Lab) startTenants(ctx context.Context) error {
	var starting errgroup.Group
	for _, t := range []*Tenant{l.Red, l.Blue} {
		starting.Go(func() error {
			for _, step := range []func(context.Context) error{t.create, t.startAggregator, t.startOperator, t.startScheduler, t.startKubelet} {
				if err := step(ctx); err != nil {
					return fmt.Errorf("the tenant %s: %w", t.Name, err)
				}
			}
			return nil
		})
	}
	return starting.Wait()
}

// create runs the command that an administrator would, and adds the subnet database.
func (t *Tenant) create(ctx context.Context) error {
	l := t.lab
	webhook, webhookErr := landscape.FreeAddress()
	_, port, portErr := net.SplitHostPort(webhook)
	own, ownErr := l.WriteKubeconfig(t.Config)
	mizar, err := l.WriteKubeconfig(l.Mizar.Config)
	t.Dir = filepath.Join(l.Dir, t.Name)
	t.CreateArgs = []string{
		"create-tenant", "--name", t.Name, "--vpc-range", "10.0.0.0/16", "--kubeconfig", own, "--mizar-kubeconfig", mizar,
		"--ca-dir", l.Authority.Dir, "--out-dir", t.Dir, "--webhook-port", port, "--privileged-namespace", PrivilegedNamespace,
	}
	for _, r := range l.Resources {
		kubeconfig, writeErr := l.WriteKubeconfig(r.Linked)
		t.CreateArgs, err = append(t.CreateArgs, "--resource-partition="+r.Name+"="+kubeconfig), errors.Join(err, writeErr)
	}
	if l.Resources[0].Partition == t.Partition {
		t.CreateArgs = append(t.CreateArgs, "--stock-kubelets")
	}
	if err := errors.Join(webhookErr, portErr, ownErr, err); err != nil {
		return err
	}
	if output, err := exec.CommandContext(ctx, filepath.Join(l.Bin, "mizar"), t.CreateArgs...).CombinedOutput(); err != nil {
		return fmt.Errorf("create-tenant: %w\n%s", err, output)
	}
	rename := func(text string) string { return regexp.MustCompile(`\bred\b`).ReplaceAllString(text, t.Name) }
	return l.Mizar.apply(ctx, rename, "samples/subnet.yaml")
}

// staticPodArgs are those that create-tenant has written, with the directory that a kubelet would mount.
func (t *Tenant) staticPodArgs(role string) (args []string, err error) {
	var pod corev1.Pod
	text, err := os.ReadFile(filepath.Join(t.Dir, "manifests", "mizar-"+role+".yaml"))
	if err := errors.Join(err, yaml.UnmarshalStrict(text, &pod)); err != nil {
		return nil, err
	}
	for _, arg := range pod.Spec.Containers[0].Args {
		args = append(args, strings.Replace(arg, "/etc/mizar", filepath.Join(t.Dir, role), 1))
	}
	return args, nil
}

func (t *Tenant) startAggregator(ctx context.Context) error {
	args, err := t.staticPodArgs("aggregator")
	if err != nil {
		return err
	}
	program, anonymous, err := t.aggregatorWith(args)
	if err != nil {
		return err
	}
	return t.runAggregator(ctx, program, anonymous)
}

func (t *Tenant) startOperator(ctx context.Context) error {
	args, err := t.staticPodArgs("tenant")
	if err != nil {
		return err
	}
	// An operator that a spec has killed would otherwise wait for its own lease to end.
	t.Operator, err = t.lab.startOperator(ctx, t.Name+"-operator", append(args, "--leader-elect=false"))
	return err
}

// startScheduler runs Kubernetes' own, with the rights that it has in any cluster. Only its kubeconfig knows of Mizar.
func (t *Tenant) startScheduler(ctx context.Context) error {
	if !t.lab.HasSchedulers {
		return nil
	}
	account, err := t.NewAccount(ctx, t.Aggregated.Config, "scheduler", "system:kube-scheduler", "system:volume-scheduler")
	if err != nil {
		return err
	}
	kubeconfig, err := t.lab.WriteKubeconfig(account)
	if err != nil {
		return err
	}
	t.Scheduler = &Program{lab: t.lab, name: t.Name + "-scheduler", binary: "kube-scheduler", args: []string{"--kubeconfig", kubeconfig, "--leader-elect=false", "--secure-port=0"}}
	return t.Scheduler.Launch()
}

func (t *Tenant) settled(ctx context.Context) error {
	var (
		vpc     api.Vpc
		subnets api.SubnetList
	)
	if err := errors.Join(t.lab.Mizar.Get(ctx, client.ObjectKey{Namespace: t.Name, Name: t.Name}, &vpc), t.lab.Mizar.List(ctx, &subnets, client.InNamespace(t.Name))); err != nil {
		return err
	}
	done := api.Progress{State: api.StateProvisioned}
	if t.lab.Isolated && vpc.Status.Progress != done || vpc.Status.Message == "" && !t.lab.Isolated {
		return fmt.Errorf("the Vpc %s is %v", vpc.Name, vpc.Status.Progress)
	}
	for _, subnet := range subnets.Items {
		if subnet.Status.State != api.StateFailed && (!subnet.In(&vpc) || t.lab.Isolated && subnet.Status.Progress != done) {
			return fmt.Errorf("the Subnet %s of %s is %v", subnet.Name, t.Name, subnet.Status.Progress)
		}
	}
	return nil
}

// NewPod is one in the namespace default. The scheduler chooses the node if that is empty, and the VPC the subnet.
func NewPod(name, node, subnet string) *corev1.Pod {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name},
		Spec:       corev1.PodSpec{NodeName: node, Containers: []corev1.Container{{Name: "main", Image: "none"}}},
	}
	if subnet != "" {
		pod.Annotations = map[string]string{api.AnnotationSubnet: subnet}
	}
	return pod
}

// Run creates a pod, and returns when it has its network.
func (t *Tenant) Run(ctx context.Context, pod *corev1.Pod) (*Sandbox, error) {
	if err := t.Create(ctx, pod); err != nil {
		return nil, err
	}
	return t.Kubelet.Await(ctx, pod)
}
