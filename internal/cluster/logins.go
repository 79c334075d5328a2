package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
)

var openIDConnectKind = schema.GroupVersionKind{Group: "authentication.gardener.cloud", Version: "v1alpha1", Kind: "OpenIDConnect"}

// ErrNotYet marks what a young cluster will bring about by itself, and is worth asking for again soon.
var ErrNotYet = errors.New("not there yet")

// Login holds the fields of an OpenIDConnect's spec that are ours.
type Login struct {
	ClientID             string            `json:"clientID"`
	IssuerURL            string            `json:"issuerURL"`
	UsernameClaim        string            `json:"usernameClaim,omitempty"`
	UsernamePrefix       *string           `json:"usernamePrefix,omitempty"`
	GroupsClaim          string            `json:"groupsClaim,omitempty"`
	GroupsPrefix         *string           `json:"groupsPrefix,omitempty"`
	SupportedSigningAlgs []string          `json:"supportedSigningAlgs,omitempty"`
	RequiredClaims       map[string]string `json:"requiredClaims,omitempty"`
	CABundle             []byte            `json:"caBundle,omitempty"`
	JWKS                 JWKS              `json:"jwks"`
}

// JWKS holds a provider's public keys.
type JWKS struct {
	Keys []byte `json:"keys,omitempty"`
}

// Logins are a cluster's additional OIDC providers, in the order of their names.
type Logins []Login

// LoginsOf fails for a Runtime that was stored with an incomplete entry: to skip it could lock its users out.
func LoginsOf(rt *kimv1.Runtime, shared kimv1.OIDCConfig) (Logins, error) {
	var entries []kimv1.AdditionalOIDCConfig
	if listed := rt.Spec.Shoot.Kubernetes.KubeAPIServer.AdditionalOidcConfig; listed != nil {
		entries = *listed
	} else if shared.Complete() {
		entries = append(entries, kimv1.AdditionalOIDCConfig{OIDCConfig: shared})
	}
	var logins Logins
	for i, entry := range entries {
		if !entry.Complete() {
			return nil, fmt.Errorf("spec.shoot.kubernetes.kubeAPIServer.additionalOidcConfig[%d] lacks clientID or issuerURL, so the cluster's providers stay as they are", i)
		}
		logins = append(logins, Login{
			ClientID: entry.ClientID, IssuerURL: entry.IssuerURL,
			UsernameClaim: cmp.Or(entry.UsernameClaim, "sub"), UsernamePrefix: entry.UsernamePrefix,
			GroupsClaim: entry.GroupsClaim, GroupsPrefix: entry.GroupsPrefix,
			SupportedSigningAlgs: entry.SigningAlgs, RequiredClaims: entry.RequiredClaims,
			CABundle: []byte(entry.CABundle), JWKS: JWKS{Keys: entry.JWKS},
		})
	}
	return logins, nil
}

func loginName(index int) string {
	return fmt.Sprintf("kyma-oidc-%d", index)
}

// Apply changes providers in place, so that no login which stays is ever interrupted.
func (l Logins) Apply(ctx context.Context, c *Connection) error {
	live, err := listLogins(ctx, c)
	if err != nil {
		return err
	}
	for i, login := range l {
		at := slices.IndexFunc(live, func(object unstructured.Unstructured) bool { return object.GetName() == loginName(i) })
		if at >= 0 {
			err = kube.Edit(ctx, c, &live[at], func() { login.writeTo(&live[at]) })
			live = slices.Delete(live, at, at+1)
		} else {
			object := &unstructured.Unstructured{}
			object.SetGroupVersionKind(openIDConnectKind)
			object.SetName(loginName(i))
			login.writeTo(object)
			if err = c.Create(ctx, object); apierrors.IsNotFound(err) {
				return fmt.Errorf("the cluster's OpenIDConnect API is %w", ErrNotYet)
			}
		}
		if err != nil {
			return fmt.Errorf("writing the OIDC provider %s: %w", loginName(i), err)
		}
	}
	return removeLogins(ctx, c, live)
}

// Revoke only removes: each provider of ours whose issuer and client are no longer listed.
func (l Logins) Revoke(ctx context.Context, c *Connection) error {
	live, err := listLogins(ctx, c)
	if err != nil {
		return err
	}
	return removeLogins(ctx, c, slices.DeleteFunc(live, func(object unstructured.Unstructured) bool {
		has := readLogin(&object)
		return slices.ContainsFunc(l, func(login Login) bool { return login.IssuerURL == has.IssuerURL && login.ClientID == has.ClientID })
	}))
}

// listLogins finds none in a cluster that lacks the API.
func listLogins(ctx context.Context, c *Connection) ([]unstructured.Unstructured, error) {
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(openIDConnectKind.GroupVersion().WithKind("OpenIDConnectList"))
	if err := c.List(ctx, &list); err != nil && !apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("listing the OIDC providers: %w", err)
	}
	return list.Items, nil
}

func removeLogins(ctx context.Context, c *Connection, unwanted []unstructured.Unstructured) error {
	for i := range unwanted {
		if object := &unwanted[i]; object.GetLabels()[kimv1.LabelManagedBy] == kimv1.Manager {
			if err := kube.Remove(ctx, c, object); err != nil {
				return fmt.Errorf("removing the OIDC provider %s: %w", object.GetName(), err)
			}
		}
	}
	return nil
}

// readLogin returns what can be read: a field of the wrong type then differs, and is written again.
func readLogin(object *unstructured.Unstructured) (login Login) {
	spec, _, _ := unstructured.NestedMap(object.Object, "spec")
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(spec, &login)
	return login
}

// writeTo replaces the whole spec if any field of ours differs, and otherwise leaves the server's defaults be.
func (l Login) writeTo(object *unstructured.Unstructured) {
	object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{kimv1.LabelManagedBy: kimv1.Manager}))
	has := readLogin(object)
	if len(l.SupportedSigningAlgs) == 0 && slices.Equal(has.SupportedSigningAlgs, []string{"RS256"}) {
		has.SupportedSigningAlgs = nil // The API's default.
	}
	if !equality.Semantic.DeepEqual(has, l) {
		object.Object["spec"], _ = runtime.DefaultUnstructuredConverter.ToUnstructured(&l) // A plain struct always converts.
	}
}
