package landscape

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	securityv1alpha1 "github.com/gardener/gardener/pkg/apis/security/v1alpha1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/api/v1alpha1"
	"github.com/kyma-project/kim/internal/document"
)

// Scheme knows the kinds of all three sorts of server.
var Scheme = runtime.NewScheme()

func init() {
	utilruntime.Must(errors.Join(clientgoscheme.AddToScheme(Scheme), apiextensionsv1.AddToScheme(Scheme), kimv1.AddToScheme(Scheme),
		v1alpha1.AddToScheme(Scheme), gardener.AddToScheme(Scheme), securityv1alpha1.AddToScheme(Scheme)))
}

// Server is a client of one API server.
type Server struct {
	client.WithWatch

	Config *rest.Config
	// Etcd is the address of its store, if the landscape started it.
	Etcd string
	stop func() error
}

// Environment describes an API server with an etcd of its own, on loopback, whatever the environment variables say.
func (l *Launcher) Environment() *envtest.Environment {
	env := &envtest.Environment{
		Scheme:                   Scheme,
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: 3 * time.Minute,
		ControlPlaneStopTimeout:  time.Minute,
		ControlPlane:             envtest.ControlPlane{Etcd: &envtest.Etcd{Path: l.path("etcd")}, KubectlPath: "kubectl"},
	}
	env.ControlPlane.Etcd.Configure().Set("unsafe-no-fsync", "true").Set("backend-batch-interval", "1s")
	apiServer := env.ControlPlane.GetAPIServer()
	apiServer.Path = l.path("kube-apiserver")
	// A shutdown would otherwise wait a minute for open watches.
	apiServer.Configure().Set("shutdown-watch-termination-grace-period", "1s").Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none")
	return env
}

// StartServer starts an API server. adjust may change its settings first.
func (l *Launcher) StartServer(adjust func(*envtest.APIServer)) (*Server, error) {
	env := l.Environment()
	if adjust != nil {
		adjust(env.ControlPlane.APIServer)
	}
	config, err := env.Start()
	if err != nil {
		return nil, errors.Join(err, env.Stop())
	}
	server, err := NewServer(config)
	if err != nil {
		return nil, errors.Join(err, env.Stop())
	}
	server.Etcd, server.stop = env.ControlPlane.Etcd.URL.String(), env.Stop
	return server, nil
}

// StartServer starts one more API server, which the caller must stop.
func (l *Landscape) StartServer(adjust func(*envtest.APIServer)) (*Server, error) {
	return l.launcher.StartServer(adjust)
}

// NewServer makes a client of a running server.
func NewServer(config *rest.Config) (*Server, error) {
	config = rest.CopyConfig(config)
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	c, err := client.NewWithWatch(config, client.Options{Scheme: Scheme})
	return &Server{WithWatch: c, Config: config}, err
}

// Connect makes a client from a kubeconfig file.
func Connect(path string) (*Server, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return ConnectWith(data)
}

// ConnectWith makes a client from a kubeconfig.
func ConnectWith(kubeconfig []byte) (*Server, error) {
	config, err := clientcmd.RESTConfigFromKubeConfig(kubeconfig)
	if err != nil {
		return nil, err
	}
	return NewServer(config)
}

// Stop ends a server that the landscape started.
func (s *Server) Stop() error {
	if s.stop == nil {
		return nil
	}
	return s.stop()
}

// WriteKubeconfig saves the client's credentials.
func (s *Server) WriteKubeconfig(path string) error {
	return writeKubeconfig(path, s.Config)
}

// writeKubeconfig replaces the file in one step, since others wait for it or read it at any time.
func writeKubeconfig(path string, config *rest.Config) error {
	const name = "landscape"
	err := clientcmd.WriteToFile(clientcmdapi.Config{
		CurrentContext: name,
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		Clusters: map[string]*clientcmdapi.Cluster{name: {
			Server: config.Host, CertificateAuthorityData: config.CAData, TLSServerName: config.ServerName, InsecureSkipTLSVerify: config.Insecure,
		}},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{name: {ClientCertificateData: config.CertData, ClientKeyData: config.KeyData, Token: config.BearerToken}},
	}, path+".new")
	if err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

// ReadObjects reads the manifests in all files that match the patterns.
func ReadObjects(files fs.FS, patterns ...string) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	for _, pattern := range patterns {
		names, err := fs.Glob(files, pattern)
		if err != nil || len(names) == 0 {
			return nil, errors.Join(fmt.Errorf("no file matches %s", pattern), err)
		}
		for _, name := range names {
			text, err := fs.ReadFile(files, name)
			if err != nil {
				return nil, err
			}
			documents, err := document.Read(bytes.NewReader(text))
			for _, source := range documents {
				object := &unstructured.Unstructured{}
				err, objects = errors.Join(err, object.UnmarshalJSON(source)), append(objects, object)
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return objects, nil
}

// ApplyFiles applies manifests, and waits until the CRDs among them are served.
func (s *Server) ApplyFiles(ctx context.Context, files fs.FS, patterns ...string) error {
	objects, err := ReadObjects(files, patterns...)
	if err != nil {
		return err
	}
	var crds []*apiextensionsv1.CustomResourceDefinition
	for _, object := range objects {
		if err := s.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("landscape"), client.ForceOwnership); err != nil {
			return fmt.Errorf("applying %s %s: %w", object.GetKind(), object.GetName(), err)
		}
		if object.GetKind() == "CustomResourceDefinition" {
			crds = append(crds, &apiextensionsv1.CustomResourceDefinition{})
			if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, crds[len(crds)-1]); err != nil {
				return err
			}
		}
	}
	return envtest.WaitForCRDs(s.Config, crds, envtest.CRDInstallOptions{MaxTime: time.Minute, PollInterval: 20 * time.Millisecond})
}
