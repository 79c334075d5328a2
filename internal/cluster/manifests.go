package cluster

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/document"
	"github.com/kyma-project/kim/internal/shoot"
)

var deploymentKind = appsv1.SchemeGroupVersion.WithKind("Deployment")

// Manifests install one Deployment and what it needs. All syncs share them, so nothing may change them.
type Manifests struct {
	// Hash stands for their meaning: comments and layout do not count.
	Hash string

	objects    []*unstructured.Unstructured
	deployment *unstructured.Unstructured
	// definedAt holds the place of each CRD, by the kind that it brings.
	definedAt map[schema.GroupKind]int
}

// ParseManifests refuses what could never become ready, and names the document at fault.
func ParseManifests(text string, deployment client.ObjectKey) (Manifests, error) {
	documents, err := document.Read(strings.NewReader(text))
	if err != nil {
		return Manifests{}, err
	}
	m := Manifests{definedAt: map[schema.GroupKind]int{}}
	for i, source := range documents {
		object := &unstructured.Unstructured{}
		if utiljson.Unmarshal(source, &object.Object) != nil || object.GroupVersionKind().Version == "" || object.GetKind() == "" || object.GetName() == "" {
			return Manifests{}, fmt.Errorf("document %d: want one object with apiVersion, kind and metadata.name", i+1)
		}
		m.objects = append(m.objects, object)
		switch {
		case object.GetKind() == "CustomResourceDefinition":
			group, _, _ := unstructured.NestedString(object.Object, "spec", "group")
			kind, _, _ := unstructured.NestedString(object.Object, "spec", "names", "kind")
			m.definedAt[schema.GroupKind{Group: group, Kind: kind}] = i
		case object.GroupVersionKind() == deploymentKind && object.GetName() == deployment.Name && namespaceOf(object) == deployment.Namespace:
			m.deployment = object
		}
	}
	for i, object := range m.objects {
		if m.definedAt[object.GroupVersionKind().GroupKind()] > i {
			return Manifests{}, fmt.Errorf("document %d: the %s %s comes before its CustomResourceDefinition", i+1, object.GetKind(), object.GetName())
		}
	}
	if m.deployment == nil {
		return Manifests{}, fmt.Errorf("there is no Deployment %s, by which to tell that the installation is ready", deployment)
	}
	m.Hash = shoot.Hash(m.objects)
	return m, nil
}

func namespaceOf(object *unstructured.Unstructured) string {
	return cmp.Or(object.GetNamespace(), metav1.NamespaceDefault)
}

// apply goes through the objects in order. mark is set as annotations of the Deployment.
func (m Manifests) apply(ctx context.Context, c *Connection, owner client.FieldOwner, mark map[string]string) error {
	server, err := c.discovering()
	if err != nil {
		return err
	}
	for _, shared := range m.objects {
		object := shared.DeepCopy()
		if shared == m.deployment {
			object.SetAnnotations(labels.Merge(object.GetAnnotations(), mark))
		}
		namespaced, err := server.IsObjectNamespaced(object)
		if err == nil {
			object.SetNamespace("")
			if namespaced {
				object.SetNamespace(namespaceOf(shared))
			}
			err = server.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), owner, client.ForceOwnership)
		}
		if _, own := m.definedAt[shared.GroupVersionKind().GroupKind()]; own && meta.IsNoMatchError(err) {
			return fmt.Errorf("the API for the %s %s is %w", shared.GetKind(), shared.GetName(), errNotYet)
		} else if err != nil {
			return fmt.Errorf("applying the %s %s: %w", shared.GetKind(), shared.GetName(), err)
		}
	}
	return nil
}
