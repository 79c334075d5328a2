package landscape

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"sync/atomic"

	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/config"
)

// Operator is a running manager binary. It has only the rights that config/ grants.
type Operator struct {
	*Process

	// MetricsAddress and ProbeAddress are on loopback.
	MetricsAddress, ProbeAddress string
}

// Unguarded are the flags for a test of something else, which deletes what it likes, restarts the manager, and reads its metrics.
var Unguarded = []string{"--max-deletions-per-hour=0", "--deletion-delay=0", "--leader-elect=false", "--metrics-secure=false"}

// OperatorKubeconfig is the file through which operators reach a server.
func (l *Landscape) OperatorKubeconfig(target Target) string {
	return l.Path("operator-" + string(target) + ".kubeconfig")
}

// admitOperator writes that file, with the address of a proxy if the landscape intercepts.
func (l *Landscape) admitOperator(ctx context.Context, target Target, server *Server, namespace string) error {
	config := rest.AnonymousClientConfig(server.Config)
	if l.options.Intercept {
		p, err := l.startProxy(target, server.Config)
		if err != nil {
			return err
		}
		l.onStop(func() error {
			p.close()
			return nil
		})
		config = p.config()
	}
	return writeToken(ctx, l.OperatorKubeconfig(target), config, server, namespace, operatorAccount)
}

// RenewToken rewrites the operators' kubeconfig of KCP or the garden, with a new token of their service account.
func (l *Landscape) RenewToken(ctx context.Context, target Target) error {
	current, err := Connect(l.OperatorKubeconfig(target))
	if err != nil {
		return err
	}
	if target == KCP {
		return writeToken(ctx, l.OperatorKubeconfig(KCP), current.Config, l.KCP, kimv1.Namespace, operatorAccount)
	}
	return writeToken(ctx, l.OperatorKubeconfig(Garden), current.Config, l.Garden, ProjectNamespace, operatorAccount)
}

// RenewGardenToken is RenewToken for the garden.
func (l *Landscape) RenewGardenToken(ctx context.Context) error {
	return l.RenewToken(ctx, Garden)
}

const operatorAccount = "kim"

func writeToken(ctx context.Context, path string, config *rest.Config, server *Server, namespace, account string) error {
	token := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(30 * 24 * 60 * 60))}}
	if err := server.SubResource("token").Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: account}}, token); err != nil {
		return err
	}
	config.BearerToken = token.Status.Token
	return writeKubeconfig(path, config)
}

// LaunchOperator starts the manager and does not wait for it. The arguments override the landscape's own.
func (l *Landscape) LaunchOperator(args ...string) (*Operator, error) {
	env, err := deployedEnv(cmp.Or(l.MemoryFactor, 1))
	if err != nil {
		return nil, err
	}
	logFile, err := os.CreateTemp(l.Dir, "manager-*.log")
	if err != nil {
		return nil, err
	}
	operator := &Operator{}
	operator.MetricsAddress, err = FreeAddress()
	if err == nil {
		operator.ProbeAddress, err = FreeAddress()
	}
	if err := errors.Join(err, logFile.Close()); err != nil {
		return nil, err
	}
	operator.Process, err = l.launcher.Start("manager", logFile.Name(), append([]string{
		"--kubeconfig", l.OperatorKubeconfig(KCP),
		"--gardener-kubeconfig-path", l.OperatorKubeconfig(Garden),
		"--converter-config-filepath", l.Path("config/config.yaml"),
		"--metrics-bind-address", operator.MetricsAddress,
		"--health-probe-bind-address", operator.ProbeAddress,
	}, args...), append(env, "GORACE=atexit_sleep_ms=0")...)
	return operator, err
}

// deployedEnv is the environment that the Deployment gives the manager. It undoes any tuning of Go that is meant for the servers.
func deployedEnv(memoryFactor float64) ([]string, error) {
	text, err := config.Files.ReadFile("manager/manager.yaml")
	var deployment appsv1.Deployment
	if err := errors.Join(err, yaml.Unmarshal(text, &deployment)); err != nil {
		return nil, err
	}
	env := []string{"GOMAXPROCS=", "GOGC="}
	container := deployment.Spec.Template.Spec.Containers[0]
	for _, variable := range container.Env {
		if from := variable.ValueFrom; from != nil && from.ResourceFieldRef != nil && from.ResourceFieldRef.Resource == "limits.memory" {
			variable.Value = strconv.FormatInt(int64(memoryFactor*container.Resources.Limits.Memory().AsApproximateFloat64()), 10)
		}
		env = append(env, variable.Name+"="+variable.Value)
	}
	return env, nil
}

// PublishOperator stores the operator's Deployment and configuration in KCP, where kimctl looks for
// them. No pod comes of it: the landscape has no nodes.
func (l *Landscape) PublishOperator(ctx context.Context, args ...string) error {
	settings := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: "kim-config"}}
	_, err := controllerutil.CreateOrUpdate(ctx, l.KCP, settings, func() error {
		files, err := os.ReadDir(l.Path("config"))
		settings.Data = map[string]string{}
		for _, file := range files {
			text, readErr := os.ReadFile(l.Path("config/" + file.Name()))
			settings.Data[file.Name()], err = string(text), errors.Join(err, readErr)
		}
		return err
	})
	if err := errors.Join(err, l.KCP.ApplyFiles(ctx, config.Files, "manager/manager.yaml")); err != nil {
		return err
	}
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: "kim"}}
	_, err = controllerutil.CreateOrUpdate(ctx, l.KCP, deployment, func() error {
		deployment.Spec.Template.Spec.Containers[0].Args = append([]string{"--converter-config-filepath=/converter-config/config.yaml"}, args...)
		return nil
	})
	return err
}

// StartOperator starts the manager and waits until its caches are filled.
func (l *Landscape) StartOperator(ctx context.Context, args ...string) (*Operator, error) {
	operator, err := l.LaunchOperator(args...)
	if err != nil {
		return nil, err
	}
	if err := operator.Await(ctx, func() bool { return operator.Ready(ctx) }); err != nil {
		operator.Kill()
		return nil, fmt.Errorf("starting the manager: %w", err)
	}
	return operator, nil
}

// Ready asks /readyz.
func (o *Operator) Ready(ctx context.Context) bool {
	_, err := get(ctx, "http://"+o.ProbeAddress+"/readyz")
	return err == nil
}

// Metrics scrapes /metrics, which takes --metrics-secure=false.
func (o *Operator) Metrics(ctx context.Context) (string, error) {
	return get(ctx, "http://"+o.MetricsAddress+"/metrics")
}

func get(ctx context.Context, address string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, body)
	}
	return string(body), err
}

// nextPort walks a range below the one that the kernel hands out, where no outgoing connection can take a port from us.
var nextPort atomic.Int32

// FreeAddress finds a loopback port for a program that is about to start.
func FreeAddress() (string, error) {
	const first, count = 12000, 18000
	for range 100 {
		address := fmt.Sprintf("127.0.0.1:%d", first+(os.Getpid()*211+int(nextPort.Add(1)))%count)
		if listener, err := net.Listen("tcp", address); err == nil {
			return address, listener.Close()
		}
	}
	return "", errors.New("found no free port on loopback")
}
