package lab

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
	"github.com/kyma-project/kim/test/landscape"
)

// Tenant is a tenant partition. Its namespace and its Vpc in the Mizar partition have its name.
type Tenant struct {
	*Partition

	Operator, Scheduler *Program
	// Kubelet is nil unless the lab is isolated.
	Kubelet *Kubelet
}

func (l *Lab) startTenants(ctx context.Context) error {
	var starting errgroup.Group
	for _, t := range []*Tenant{l.Red, l.Blue} {
		starting.Go(func() error {
			for _, step := range []func(context.Context) error{t.startOperator, t.startScheduler, t.startKubelet} {
				if err := step(ctx); err != nil {
					return fmt.Errorf("the tenant %s: %w", t.Name, err)
				}
			}
			return nil
		})
	}
	return starting.Wait()
}

func (t *Tenant) startOperator(ctx context.Context) error {
	l := t.lab
	webhook, err := landscape.FreeAddress()
	if err != nil {
		return err
	}
	rename := func(text string) string { return regexp.MustCompile(`\bred\b`).ReplaceAllString(text, t.Name) }
	fillIn := strings.NewReplacer("127.0.0.1:9657", webhook, `caBundle: ""`, "caBundle: "+base64.StdEncoding.EncodeToString(l.Authority.PEM)).Replace
	if err := errors.Join(l.Mizar.apply(ctx, rename, "samples/tenant.yaml"), t.apply(ctx, fillIn, "tenant-partition.yaml")); err != nil {
		return err
	}
	own, ownErr := t.kubeconfigFor(ctx, t.Config, api.SystemNamespace, "tenant-operator")
	mizar, mizarErr := l.Mizar.kubeconfigFor(ctx, l.Mizar.Config, t.Name, "tenant-operator")
	certs, certsErr := l.Authority.Client(daemonapi.GroupTenants, t.Name)
	webhookCerts, err := l.Authority.Loopback()
	if err := errors.Join(ownErr, mizarErr, certsErr, err, l.startAggregator(ctx, t.Partition)); err != nil {
		return err
	}
	t.Operator, err = l.startOperator(ctx, t.Name+"-operator", []string{
		"tenant", "--kubeconfig", own, "--mizar-kubeconfig", mizar, "--vpc", t.Name, "--cert-dir", certs,
		"--webhook-bind-address", webhook, "--webhook-cert-dir", webhookCerts,
	})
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
