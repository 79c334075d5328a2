package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

type nothing = struct{}

// OperatorAPI must be served with TLS that verifies the client's certificate.
func (n *Node) OperatorAPI() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /v1/host", handle(func(r *http.Request) (daemonapi.Host, error) {
		_, err := n.caller(r, daemonapi.GroupCentral)
		return n.host(), err
	}))
	mux.Handle("GET /v1/vpcs", handle(func(r *http.Request) (daemonapi.VPCs, error) {
		_, err := n.caller(r, daemonapi.GroupCentral)
		return n.listVPCs(), err
	}))
	mux.Handle("PUT /v1/vpcs", fromCentral(n, n.putVPCs))
	mux.Handle("PUT /v1/peers", fromCentral(n, n.putPeers))
	mux.Handle("GET /v1/vpcs/{vni}", handle(func(r *http.Request) (daemonapi.Members, error) {
		tenant, vni, err := n.tenantAndVNI(r)
		if err != nil {
			return daemonapi.Members{}, err
		}
		return n.listMembers(tenant, vni)
	}))
	mux.Handle("PUT /v1/vpcs/{vni}", handle(func(r *http.Request) (nothing, error) {
		tenant, vni, err := n.tenantAndVNI(r)
		if err != nil {
			return nothing{}, err
		}
		members, err := decodeValid[daemonapi.Members](r)
		if err != nil {
			return nothing{}, err
		}
		return nothing{}, n.putMembers(r.Context(), tenant, vni, members)
	}))
	return http.MaxBytesHandler(mux, daemonapi.MaxBody)
}

func fromCentral[T validator](n *Node, put func(context.Context, T) error) http.Handler {
	return handle(func(r *http.Request) (nothing, error) {
		if _, err := n.caller(r, daemonapi.GroupCentral); err != nil {
			return nothing{}, err
		}
		value, err := decodeValid[T](r)
		if err != nil {
			return nothing{}, err
		}
		return nothing{}, put(r.Context(), value)
	})
}

// PluginAPI trusts its caller, so it must be served on a socket that only root can open.
func (n *Node) PluginAPI() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /v1/add", handleBody(n.add))
	mux.Handle("POST /v1/check", handleBody(n.check))
	mux.Handle("POST /v1/delete", handleBody(func(_ context.Context, attachment daemonapi.Attachment) (nothing, error) {
		return nothing{}, n.kernel.DeleteInterface(attachment)
	}))
	mux.Handle("POST /v1/gc", handleBody(func(_ context.Context, valid []daemonapi.Attachment) (nothing, error) {
		return nothing{}, n.kernel.DeleteOtherInterfaces(valid)
	}))
	mux.Handle("GET /v1/status", handle(func(*http.Request) (nothing, error) {
		n.mutex.Lock()
		defer n.mutex.Unlock()
		return nothing{}, n.reached()
	}))
	return http.MaxBytesHandler(mux, daemonapi.MaxBody)
}

// caller returns the common name of a client in the group, if its request is meant for this node.
func (n *Node) caller(r *http.Request, group string) (string, error) {
	if r.TLS == nil || len(r.TLS.VerifiedChains) == 0 {
		return "", daemonapi.Refuse(http.StatusUnauthorized, "a client certificate is required")
	}
	subject := r.TLS.VerifiedChains[0][0].Subject
	if !slices.Contains(subject.Organization, group) {
		return "", daemonapi.Refuse(http.StatusForbidden, "this needs a certificate of the organization %s, not one of %q", group, subject)
	}
	if meant := r.Header.Get(daemonapi.NodeHeader); meant != n.name {
		return "", daemonapi.Refuse(http.StatusMisdirectedRequest, "this is the node %s, but the header %s names %q", n.name, daemonapi.NodeHeader, meant)
	}
	return subject.CommonName, nil
}

func (n *Node) tenantAndVNI(r *http.Request) (string, daemonapi.VNI, error) {
	tenant, err := n.caller(r, daemonapi.GroupTenants)
	if err != nil {
		return "", 0, err
	}
	vni, err := strconv.ParseUint(r.PathValue("vni"), 10, 24)
	if err != nil {
		return "", 0, daemonapi.Refuse(http.StatusBadRequest, "%q is not a VNI", r.PathValue("vni"))
	}
	return tenant, daemonapi.VNI(vni), nil
}

// decode refuses unknown fields, since a misspelt list would read as an empty one and disconnect its pods.
func decode[T any](r *http.Request) (value T, err error) {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&value); err != nil {
		return value, daemonapi.Refuse(http.StatusBadRequest, "reading the request: %v", err)
	}
	return value, nil
}

func decodeValid[T validator](r *http.Request) (T, error) {
	value, err := decode[T](r)
	if err != nil {
		return value, err
	}
	if err := value.Validate(); err != nil {
		return value, daemonapi.Refuse(http.StatusBadRequest, "%v", err)
	}
	return value, nil
}

func handleBody[In, Out any](serve func(context.Context, In) (Out, error)) http.Handler {
	return handle(func(r *http.Request) (out Out, err error) {
		in, err := decode[In](r)
		if err != nil {
			return out, err
		}
		return serve(r.Context(), in)
	})
}

func handle[Out any](serve func(*http.Request) (Out, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		out, err := serve(r)
		if refusal, refused := errors.AsType[*daemonapi.Error](err); refused {
			http.Error(w, err.Error(), refusal.Status)
		} else if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		} else {
			w.Header().Set("Content-Type", "application/json")
			err = json.NewEncoder(w).Encode(out)
		}
		if err != nil {
			log.FromContext(r.Context()).Error(err, "A request failed", "method", r.Method, "path", r.URL.Path)
		}
	})
}
