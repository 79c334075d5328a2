package cluster

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

const bindingPrefix = "admin-"

// generatedName matches the names that we derive, and those that the API server drew for the old operator.
var generatedName = regexp.MustCompile(`^admin-([0-9a-f]{16}|[a-z0-9]{5})$`)

var clusterAdmin = rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "cluster-admin"}

// Administrators are the users who are bound to cluster-admin, sorted.
type Administrators []string

// AdministratorsOf skips empty and repeated names.
func AdministratorsOf(rt *kimv1.Runtime) Administrators {
	names := slices.Compact(slices.Sorted(slices.Values(rt.Spec.Security.Administrators)))
	return slices.DeleteFunc(names, func(name string) bool { return strings.TrimSpace(name) == "" })
}

// Revoke only removes. The last administrators wait until a successor is bound, so that the cluster is never without one.
func (a Administrators) Revoke(ctx context.Context, c *Connection, r Revocation) error {
	bindings, err := ourBindings(ctx, c)
	if err != nil {
		return err
	}
	staying := slices.Clone(a)
	for _, binding := range bindings {
		for _, subject := range binding.Subjects {
			if !r.covers(shoot.Hash(subject.Name)) {
				staying = append(staying, subject.Name)
			}
		}
	}
	slices.Sort(staying)
	switch {
	case len(a) == 0 || len(bindings) == 0 || len(staying.boundBy(bindings)) > 0:
		return staying.trim(ctx, c, bindings)
	case r.GrantsFollow:
		return nil
	}
	return Failure(kimv1.ReasonAccessNotRevoked, "a removed administrator keeps access while no other administrator is bound, and nobody can be bound now")
}

// Apply adds the missing bindings, and then removes what Revoke has left.
func (a Administrators) Apply(ctx context.Context, c *Connection) error {
	bindings, err := ourBindings(ctx, c)
	if err != nil {
		return err
	}
	var failed error
	bound := a.boundBy(bindings)
	for _, user := range a {
		if bound.Has(user) {
			continue
		}
		err := bind(ctx, c, user)
		if err == nil {
			bound.Insert(user)
			c.written.bound = append(c.written.bound, user)
			continue
		}
		// A refusal may be about this user alone. Any other error would meet each of them, perhaps after a timeout.
		failed = cmp.Or(failed, fmt.Errorf("binding the administrator %s: %w", user, err))
		if !refused(err) {
			break
		}
	}
	if failed != nil && len(bound) == 0 && len(bindings) > 0 {
		return Failure(kimv1.ReasonAccessNotRevoked, "a removed administrator keeps access while no other administrator is bound: %v", failed)
	}
	return errors.Join(a.trim(ctx, c, bindings), failed)
}

func ourBindings(ctx context.Context, c *Connection) ([]rbacv1.ClusterRoleBinding, error) {
	var list rbacv1.ClusterRoleBindingList
	if err := c.List(ctx, &list, client.MatchingLabels(managed)); err != nil {
		return nil, fmt.Errorf("listing the administrators' bindings: %w", err)
	}
	// The label alone is no proof: it is copied along with a manifest.
	return slices.DeleteFunc(list.Items, func(binding rbacv1.ClusterRoleBinding) bool {
		onlyUsers := !slices.ContainsFunc(binding.Subjects, func(s rbacv1.Subject) bool { return s.Kind != rbacv1.UserKind })
		ours := binding.RoleRef == clusterAdmin && (generatedName.MatchString(binding.Name) || strings.HasPrefix(binding.Name, bindingPrefix) && onlyUsers)
		return !ours || binding.DeletionTimestamp != nil && len(binding.Subjects) == 0
	}), nil
}

// entitled returns the subjects that a binding of ours may keep.
func (a Administrators) entitled(binding rbacv1.ClusterRoleBinding) []rbacv1.Subject {
	return slices.DeleteFunc(slices.Clone(binding.Subjects), func(subject rbacv1.Subject) bool {
		_, listed := slices.BinarySearch(a, subject.Name)
		return !listed || subject.Kind != rbacv1.UserKind
	})
}

// boundBy returns the administrators that have a binding.
func (a Administrators) boundBy(bindings []rbacv1.ClusterRoleBinding) sets.Set[string] {
	bound := sets.New[string]()
	for _, binding := range bindings {
		for _, subject := range a.entitled(binding) {
			bound.Insert(subject.Name)
		}
	}
	return bound
}

// trim tries every binding, whatever becomes of the others, and returns the first error.
func (a Administrators) trim(ctx context.Context, c *Connection, bindings []rbacv1.ClusterRoleBinding) (failed error) {
	for i := range bindings {
		binding, keep, subjects := &bindings[i], a.entitled(bindings[i]), slices.Clone(bindings[i].Subjects)
		var err error
		// A finalizer would keep a deleted binding in force, so such a one loses its subjects first.
		if len(keep) > 0 || len(binding.Finalizers) > 0 {
			err = kube.Edit(ctx, c, binding, func() { binding.Subjects = keep })
		}
		if err == nil && len(keep) == 0 {
			err = kube.Remove(ctx, c, binding)
		}
		if err == nil {
			c.written.noteUnbound(subjects, keep)
		} else if failed == nil {
			failed = Failure(kimv1.ReasonAccessNotRevoked, "a removed administrator keeps access through the binding %s: %v", binding.Name, err)
		}
	}
	return failed
}

// bind derives the binding's name from the user's. If a binding that is not this user's has taken it, the next name is tried.
func bind(ctx context.Context, c *Connection, user string) (err error) {
	for attempt := range 10 {
		sum := sha256.Sum256(fmt.Appendf(nil, "%d/%s", attempt, user))
		err = c.Create(ctx, &rbacv1.ClusterRoleBinding{
			ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprintf("%s%x", bindingPrefix, sum[:8]), Labels: maps.Clone(managed)},
			RoleRef:    clusterAdmin,
			Subjects:   []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: rbacv1.UserKind, Name: user}},
		})
		if !apierrors.IsAlreadyExists(err) {
			break
		}
		// It may be our own after all, from an earlier request that timed out and was carried out since.
		bindings, listErr := ourBindings(ctx, c)
		if listErr != nil || (Administrators{user}).boundBy(bindings).Has(user) {
			return listErr
		}
	}
	return err
}
