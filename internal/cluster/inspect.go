package cluster

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
)

// The functions in this file look at who has access to a cluster, and change nothing.

var accessReviewKind = authorizationv1.SchemeGroupVersion.WithKind("SubjectAccessReview")

// Compare returns the administrators that have no binding of ours, and those that have one and are not listed.
func (a Administrators) Compare(ctx context.Context, c *Connection) (missing, surplus []string, err error) {
	bindings, err := ourBindings(ctx, c)
	if err != nil {
		return nil, nil, err
	}
	for _, binding := range bindings {
		entitled := a.entitled(binding)
		for _, subject := range binding.Subjects {
			if !slices.Contains(entitled, subject) {
				surplus = append(surplus, subject.Name)
			}
		}
	}
	slices.Sort(surplus)
	return slices.DeleteFunc(slices.Clone(a), a.boundBy(bindings).Has), slices.Compact(surplus), nil
}

// builtInGroups are bound to cluster-admin by Kubernetes and by Gardener in every cluster.
var builtInGroups = []string{"system:masters", constants.ShootSystemAdminsGroupName, constants.ShootProjectAdminsGroupName}

// Others returns each subject that is bound to cluster-admin and is no listed administrator, as KIND NAME (BINDING).
// No label or name leaves a binding out, since whoever made it has chosen those.
func (a Administrators) Others(ctx context.Context, c *Connection) ([]string, error) {
	others := []string{}
	err := kube.Each(ctx, c, &rbacv1.ClusterRoleBindingList{}, func(binding *rbacv1.ClusterRoleBinding) {
		if binding.RoleRef != clusterAdmin {
			return
		}
		listed := a.entitled(*binding)
		for _, subject := range binding.Subjects {
			builtIn := subject.Kind == rbacv1.GroupKind && slices.Contains(builtInGroups, subject.Name)
			if !builtIn && !slices.Contains(listed, subject) {
				others = append(others, fmt.Sprintf("%s %s (%s)", subject.Kind, strings.TrimPrefix(subject.Namespace+"/"+subject.Name, "/"), binding.Name))
			}
		}
	})
	if err != nil {
		return nil, fmt.Errorf("listing the ClusterRoleBindings: %w", err)
	}
	return others, nil
}

// Compare returns the client IDs of the logins that the cluster lacks or has in another form, and the names of the providers of ours that fit none.
func (l Logins) Compare(ctx context.Context, c *Connection) (missing, surplus []string, err error) {
	live, err := ourLogins(ctx, c)
	if err != nil {
		return nil, nil, err
	}
	surplus = slices.Sorted(maps.Keys(live))
	for _, login := range l {
		i := slices.IndexFunc(surplus, func(name string) bool { return login.sameAs(fieldOf[Login](live[name], "spec")) })
		if i >= 0 {
			surplus = slices.Delete(surplus, i, i+1)
		} else if !login.skipped() {
			missing = append(missing, login.ClientID)
		}
	}
	return missing, surplus, nil
}

// Providers returns who issues the tokens of each OpenIDConnect and how it names its users, by its name. The customer's own are among them.
func Providers(ctx context.Context, c *Connection) (map[string]kimv1.OIDCConfig, error) {
	live, err := liveLogins(ctx, c)
	if err != nil {
		return nil, err
	}
	providers := map[string]kimv1.OIDCConfig{}
	for name, object := range live {
		login := fieldOf[Login](object, "spec")
		providers[name] = kimv1.OIDCConfig{IssuerURL: login.IssuerURL, ClientID: login.ClientID, UsernameClaim: login.UsernameClaim, UsernamePrefix: login.UsernamePrefix}
	}
	return providers, nil
}

// MayDoEverything asks the cluster's own authorizer about a user who is in no group of their own. The API server stores no such review.
func MayDoEverything(ctx context.Context, c *Connection, user string) (bool, error) {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: user, Groups: []string{"system:authenticated"},
		ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: "*", Group: "*", Resource: "*"},
	}}
	if err := c.Create(ctx, review); err != nil {
		return false, fmt.Errorf("asking the cluster's authorizer: %w", err)
	}
	return review.Status.Allowed, nil
}
