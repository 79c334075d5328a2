package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

var loginName = regexp.MustCompile(`^` + kimv1.LoginPrefix + `\d+$`)

var openIDConnectKind = schema.GroupVersionKind{Group: "authentication.gardener.cloud", Version: "v1alpha1", Kind: "OpenIDConnect"}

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

// Logins are a cluster's additional OIDC providers, in the order of their names. An empty entry of the
// Runtime's list stays as a zero Login, which is skipped, so that a message names the others by their index.
type Logins []Login

const loginsField = "spec.shoot.kubernetes.kubeAPIServer.additionalOidcConfig"

// LoginsOf returns the Runtime's list, or the shared tenant if that list is absent or has only empty entries.
func LoginsOf(rt *kimv1.Runtime, shared kimv1.OIDCConfig) (logins Logins) {
	var entries []kimv1.AdditionalOIDCConfig
	if !rt.UsesSharedTenant() {
		entries = *rt.Spec.Shoot.Kubernetes.KubeAPIServer.AdditionalOidcConfig
	} else if shared.Complete() {
		entries = append(entries, kimv1.AdditionalOIDCConfig{OIDCConfig: shared})
	}
	for _, entry := range entries {
		if entry.Empty() {
			logins = append(logins, Login{})
			continue
		}
		logins = append(logins, Login{
			ClientID: entry.ClientID, IssuerURL: entry.IssuerURL,
			UsernameClaim: cmp.Or(entry.UsernameClaim, "sub"), UsernamePrefix: entry.UsernamePrefix,
			GroupsClaim: entry.GroupsClaim, GroupsPrefix: entry.GroupsPrefix,
			SupportedSigningAlgs: slices.DeleteFunc(slices.Clone(entry.SigningAlgs), func(name string) bool { return name == "" }),
			RequiredClaims:       entry.RequiredClaims,
			CABundle:             []byte(entry.CABundle), JWKS: JWKS{Keys: entry.JWKS},
		})
	}
	return logins
}

// Incomplete names an entry that was stored before the CRD refused it. To skip it could lock its users out.
func (l Logins) Incomplete() error {
	if i := slices.IndexFunc(l, Login.incomplete); i >= 0 {
		return fmt.Errorf("%s[%d] lacks clientID or issuerURL, so no provider is added or changed in the cluster", loginsField, i)
	}
	return nil
}

func (l Login) incomplete() bool {
	return !l.skipped() && (l.ClientID == "" || l.IssuerURL == "")
}

func (l Login) skipped() bool {
	return reflect.ValueOf(l).IsZero()
}

// checkIssuer finds a URL that was stored before the CRD refused it. A provider that has it already is left alone.
func (l Login) checkIssuer(index int, live Login) error {
	if err := kimv1.CheckIssuerURL(l.IssuerURL); err != nil && live.IssuerURL != l.IssuerURL {
		return &kimv1.TaskError{Reason: kimv1.ReasonConversionErr, Terminal: true, Message: fmt.Sprintf("%s[%d].issuerURL: %v", loginsField, index, err)}
	}
	return nil
}

// check finds keys that no token could be verified with, such as ones that are encoded in base64 twice.
func (j JWKS) check(index int) error {
	var set struct{ Keys []json.RawMessage }
	if len(j.Keys) == 0 || json.Unmarshal(j.Keys, &set) == nil && set.Keys != nil {
		return nil
	}
	return &kimv1.TaskError{Reason: kimv1.ReasonConversionErr, Terminal: true, Message: fmt.Sprintf(
		`%s[%d].jwks: want a JSON key set such as {"keys":[…]}, encoded in base64 once`, loginsField, index)}
}

var errNoLoginAPI = fmt.Errorf("the cluster's OpenIDConnect API is %w", errNotYet)

// Hash also changes when a Shoot gets the extension that brings the API, so that the providers are then written.
// The Shoot is nil while access is revoked without the garden.
func (l Logins) Hash(live *gardener.Shoot) string {
	if live != nil && !shoot.HasOIDCExtension(live) {
		return shoot.Hash(l) + "-without-extension"
	}
	return shoot.Hash(l)
}

// ApplyFor does not wait for an API that the Shoot does not ask for.
func (l Logins) ApplyFor(live *gardener.Shoot) func(context.Context, *Connection) error {
	return func(ctx context.Context, c *Connection) error {
		if err := l.apply(ctx, c); !errors.Is(err, errNoLoginAPI) || shoot.HasOIDCExtension(live) {
			return err
		}
		return nil
	}
}

// apply follows Revoke, so each provider that it finds is still wanted. Providers are named by their position.
// One that has to make way for another, or is left over, goes only after all other writes have worked.
func (l Logins) apply(ctx context.Context, c *Connection) error {
	if slices.ContainsFunc(l, Login.incomplete) {
		return nil
	}
	live, err := ourLogins(ctx, c)
	if err != nil {
		return err
	}
	var (
		failed error
		later  []func() error
		number int
	)
	for i, login := range l {
		if login.skipped() {
			continue
		}
		object, err := nextLogin(ctx, c, live, &number)
		if err != nil {
			return err
		}
		delete(live, object.GetName())
		has := fieldOf[Login](object, "spec")
		if err := cmp.Or(login.checkIssuer(i, has), login.JWKS.check(i)); err != nil {
			failed = cmp.Or(failed, err)
		} else if object.GetUID() == "" || login.mayBe(has) {
			failed = cmp.Or(failed, login.write(ctx, c, object))
		} else {
			later = append(later, func() error { return login.write(ctx, c, object) })
		}
	}
	for _, object := range live {
		later = append(later, func() error { return removeLogin(ctx, c, object) })
	}
	for i := 0; failed == nil && i < len(later); i++ {
		failed = later[i]()
	}
	return failed
}

// liveLogins returns the OpenIDConnects by name. It finds none in a cluster that lacks the API.
func liveLogins(ctx context.Context, c *Connection, only ...client.ListOption) (map[string]*unstructured.Unstructured, error) {
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(openIDConnectKind.GroupVersion().WithKind("OpenIDConnectList"))
	if err := c.List(ctx, &list, only...); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("listing the OIDC providers: %w", err)
	}
	live := map[string]*unstructured.Unstructured{}
	for i, object := range list.Items {
		// The authenticator drops a provider as soon as its deletion begins.
		if object.GetDeletionTimestamp() == nil {
			live[object.GetName()] = &list.Items[i]
		}
	}
	return live, nil
}

// ourLogins are those with our label and one of our names.
func ourLogins(ctx context.Context, c *Connection) (map[string]*unstructured.Unstructured, error) {
	ours, err := liveLogins(ctx, c, client.MatchingLabels(operated))
	maps.DeleteFunc(ours, func(name string, _ *unstructured.Unstructured) bool { return !loginName.MatchString(name) })
	return ours, err
}

// nextLogin returns the provider of the next name that the customer has not taken: ours, or a new one.
func nextLogin(ctx context.Context, c *Connection, ours map[string]*unstructured.Unstructured, number *int) (*unstructured.Unstructured, error) {
	for {
		name := kimv1.LoginPrefix + strconv.Itoa(*number)
		*number++
		if ours[name] != nil {
			return ours[name], nil
		}
		object := &unstructured.Unstructured{}
		object.SetGroupVersionKind(openIDConnectKind)
		if err := c.Get(ctx, client.ObjectKey{Name: name}, object); apierrors.IsNotFound(err) {
			object.SetName(name)
			object.SetLabels(operated)
			return object, nil
		} else if err != nil {
			return nil, fmt.Errorf("reading the OIDC provider %s: %w", name, err)
		}
	}
}

// write replaces the whole spec if any field of ours differs, and otherwise leaves the server's defaults be.
func (l Login) write(ctx context.Context, c *Connection, object *unstructured.Unstructured) error {
	has, before := fieldOf[Login](object, "spec"), object.DeepCopy()
	err := setField(object, "spec", l)
	switch {
	case err != nil || l.sameAs(has):
	case object.GetUID() != "":
		err = c.Patch(ctx, object, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	default:
		err = c.Create(ctx, object)
		if apierrors.IsNotFound(err) {
			return errNoLoginAPI
		}
	}
	if err != nil {
		return fmt.Errorf("writing the OIDC provider %s: %w", object.GetName(), err)
	}
	c.written.loginsInPlace = append(c.written.loginsInPlace, l)
	if !l.sameAs(has) {
		c.written.addedLogins = append(c.written.addedLogins, l)
	}
	if !l.sameAs(has) && before.GetUID() != "" {
		c.written.removedLogins = append(c.written.removedLogins, has)
	}
	return nil
}

func removeLogin(ctx context.Context, c *Connection, object *unstructured.Unstructured) error {
	login := fieldOf[Login](object, "spec")
	if err := kube.Remove(ctx, c, object); err != nil {
		return err
	}
	c.written.removedLogins = append(c.written.removedLogins, login)
	return nil
}

// sameAs allows for the server's defaults.
func (l Login) sameAs(live Login) bool {
	if slices.Equal(live.algorithms(), l.algorithms()) {
		live.SupportedSigningAlgs = l.SupportedSigningAlgs
	}
	return equality.Semantic.DeepEqual(live, l)
}

// algorithms includes the API's default.
func (l Login) algorithms() []string {
	if len(l.SupportedSigningAlgs) == 0 {
		return []string{"RS256"}
	}
	return l.SupportedSigningAlgs
}
