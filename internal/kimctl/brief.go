package kimctl

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/kube"
)

// briefRuntime has the fields that the lists show. A fleet's whole Runtimes would take several times the time and the memory.
type briefRuntime struct {
	Metadata struct {
		Name              string            `json:"name"`
		UID               types.UID         `json:"uid"`
		Generation        int64             `json:"generation"`
		CreationTimestamp metav1.Time       `json:"creationTimestamp"`
		DeletionTimestamp *metav1.Time      `json:"deletionTimestamp"`
		Labels            map[string]string `json:"labels"`
		Annotations       map[string]string `json:"annotations"`
		Finalizers        []string          `json:"finalizers"`
	} `json:"metadata"`
	Spec struct {
		Shoot struct {
			Name     string `json:"name"`
			Region   string `json:"region"`
			Provider struct {
				Type kimv1.ProviderType `json:"type"`
			} `json:"provider"`
		} `json:"shoot"`
	} `json:"spec"`
	Status struct {
		State                 kimv1.State        `json:"state"`
		ObservedGeneration    int64              `json:"observedGeneration"`
		ProvisioningCompleted bool               `json:"provisioningCompleted"`
		Conditions            []metav1.Condition `json:"conditions"`
		Shoot                 *kimv1.ShootStatus `json:"shoot"`
	} `json:"status"`
}

// briefRuntimes lists by name, and returns the resource version from which to watch. The Runtimes must never be written back.
func (c *connection) briefRuntimes(ctx context.Context, selector string) (runtimes []kimv1.Runtime, resourceVersion string, err error) {
	if _, err := parseSelector(selector); err != nil {
		return nil, "", err
	}
	if err := c.connect(); err != nil {
		return nil, "", err
	}
	request, err := c.requestForRuntimes(selector)
	if err != nil {
		return nil, "", err
	}
	body, err := request.Stream(ctx)
	if err != nil {
		return nil, "", fmt.Errorf("listing the Runtimes: %w", err)
	}
	var list struct {
		Metadata metav1.ListMeta `json:"metadata"`
		Items    []briefRuntime  `json:"items"`
	}
	err = json.UnmarshalRead(body, &list, jsonv1.DefaultOptionsV1(), json.MatchCaseInsensitiveNames(false), jsonv1.ReportErrorsWithLegacySemantics(false))
	err = errors.Join(err, body.Close())
	if err != nil {
		return nil, "", fmt.Errorf("listing the Runtimes: %w", err)
	}
	runtimes = make([]kimv1.Runtime, len(list.Items))
	for i, item := range list.Items {
		rt, m, status := &runtimes[i], item.Metadata, item.Status
		delete(m.Annotations, corev1.LastAppliedConfigAnnotation)
		rt.ObjectMeta = metav1.ObjectMeta{
			Namespace: c.namespace, Name: m.Name, UID: m.UID, Generation: m.Generation, CreationTimestamp: m.CreationTimestamp, DeletionTimestamp: m.DeletionTimestamp,
			Labels: m.Labels, Annotations: m.Annotations, Finalizers: m.Finalizers,
		}
		rt.Spec.Shoot.Name, rt.Spec.Shoot.Region, rt.Spec.Shoot.Provider.Type = item.Spec.Shoot.Name, item.Spec.Shoot.Region, item.Spec.Shoot.Provider.Type
		rt.Status = kimv1.RuntimeStatus{
			State: status.State, ObservedGeneration: status.ObservedGeneration, ProvisioningCompleted: status.ProvisioningCompleted, Conditions: status.Conditions, Shoot: status.Shoot,
		}
	}
	return runtimes, list.Metadata.ResourceVersion, nil
}

func (c *connection) requestForRuntimes(selector string) (*rest.Request, error) {
	httpClient, err := rest.HTTPClientFor(c.restConfig)
	if err != nil {
		return nil, err
	}
	server, err := apiutil.RESTClientForGVK(kimv1.GroupVersion.WithKind("Runtime"), true, false, c.restConfig, serializer.NewCodecFactory(c.kcp.Scheme()), httpClient)
	if err != nil {
		return nil, err
	}
	return server.Get().Namespace(c.namespace).Resource("runtimes").Param("labelSelector", selector), nil
}

// inventory is what the operator says about the garden and itself.
func (c *connection) inventory(ctx context.Context) (inventory.Inventory, error) {
	if err := c.connect(); err != nil {
		return inventory.Inventory{}, err
	}
	stored, err := kube.Find[corev1.ConfigMap](ctx, c.kcp, c.namespace, inventory.ConfigMapName)
	if err != nil {
		return inventory.Inventory{}, err
	} else if stored == nil {
		return inventory.Inventory{}, fmt.Errorf("the ConfigMap %s does not exist: the operator is an older one, or has not reached the garden yet", inventory.ConfigMapName)
	}
	return inventory.Read(stored.Data)
}
