package garden

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// kubeconfigFile sends each request with what the file says at that moment, so that rotated
// credentials need no restart. At a few requests a second, reading it each time costs nothing.
type kubeconfigFile struct {
	path string

	mu      sync.Mutex
	content []byte
	loaded  *connection
}

type connection struct {
	server    *url.URL
	transport http.RoundTripper
}

func (f *kubeconfigFile) RoundTrip(request *http.Request) (*http.Response, error) {
	current, err := f.current()
	if err != nil {
		return nil, err
	}
	request = request.Clone(request.Context())
	request.Host, request.URL.Scheme, request.URL.Host = "", current.server.Scheme, current.server.Host
	request.URL.Path = strings.TrimSuffix(current.server.Path, "/") + request.URL.Path
	return current.transport.RoundTrip(request)
}

// current keeps the last good connection while the file is missing or half written.
func (f *kubeconfigFile) current() (*connection, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	content, err := os.ReadFile(f.path)
	if f.loaded != nil && (err != nil || bytes.Equal(content, f.content)) {
		return f.loaded, nil
	}
	var next *connection
	f.content = content
	if err == nil {
		next, err = connect(f.path)
	}
	switch {
	case err == nil:
		f.loaded = next
	case f.loaded == nil:
		return nil, fmt.Errorf("reading the garden's kubeconfig %s: %w", f.path, err)
	default:
		log.Log.Error(err, "Keeping the previous kubeconfig of the garden", "path", f.path)
	}
	return f.loaded, nil
}

func connect(path string) (*connection, error) {
	// Not the deferred loader, which would take an empty file to mean the cluster that we run in.
	file, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: path}).Load()
	if err != nil {
		return nil, err
	}
	config, err := clientcmd.NewDefaultClientConfig(*file, &clientcmd.ConfigOverrides{}).ClientConfig()
	if err != nil {
		return nil, err
	}
	server, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, err
	}
	// Packing and unpacking each event of a watch costs both sides more than the bytes do.
	config.DisableCompression = true
	transport, err := rest.TransportFor(config)
	return &connection{server: server, transport: transport}, err
}
