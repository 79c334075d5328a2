package landscape

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/config"
)

// Console is a running 'kimctl console'.
type Console struct {
	*Process

	// URL is the link that it has printed.
	URL string
}

// StartConsole runs kimctl with a kubeconfig, and returns once it has printed its link.
func (l *Landscape) StartConsole(ctx context.Context, kubeconfig string, args ...string) (*Console, error) {
	logFile, err := os.CreateTemp(l.Dir, "console-*.log")
	if err != nil {
		return nil, err
	}
	process, err := l.launcher.Start("kimctl", logFile.Name(), append([]string{"console"}, args...), "KUBECONFIG="+kubeconfig, "GARDENER_KUBECONFIG=", "GOMAXPROCS=", "GOGC=")
	if err := errors.Join(err, logFile.Close()); err != nil {
		return nil, err
	}
	console := &Console{Process: process}
	err = process.Await(ctx, func() (whole bool) {
		console.URL, _, whole = strings.Cut(process.Log(), "\n")
		return whole && strings.HasPrefix(console.URL, "http")
	})
	if err != nil {
		process.Kill()
		return nil, fmt.Errorf("starting the console: %w", err)
	}
	return console, nil
}

// Account gives KCP a service account with some of the roles for people, and returns a kubeconfig with its token.
// If the landscape intercepts, the kubeconfig leads through the proxy.
func (l *Landscape) Account(ctx context.Context, name string, roles ...string) (kubeconfig string, err error) {
	objects := []client.Object{&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: name}}}
	for _, role := range roles {
		objects = append(objects, &rbacv1.RoleBinding{
			ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: name + "-" + role},
			RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: role},
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: kimv1.Namespace, Name: name}},
		})
	}
	err = l.KCP.ApplyFiles(ctx, config.Files, "default/roles.yaml")
	for _, object := range objects {
		err = errors.Join(err, client.IgnoreAlreadyExists(l.KCP.Create(ctx, object)))
	}
	operators, connectErr := Connect(l.OperatorKubeconfig(KCP))
	if err := errors.Join(err, connectErr); err != nil {
		return "", err
	}
	kubeconfig = l.Path(name + ".kubeconfig")
	return kubeconfig, writeToken(ctx, kubeconfig, rest.AnonymousClientConfig(operators.Config), l.KCP, kimv1.Namespace, name)
}
