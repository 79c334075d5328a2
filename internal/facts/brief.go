package facts

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// A Lister reads a whole fleet from KCP itself, with only the fields that the lists show.
type Lister struct {
	// REST is a client for the group of the Runtimes.
	REST      rest.Interface
	Namespace string
}

// briefRuntime has the fields that the lists show. A fleet's whole Runtimes would take several times the time and the memory.
type briefRuntime[More any] struct {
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
			Name              string `json:"name"`
			Region            string `json:"region"`
			SecretBindingName string `json:"secretBindingName"`
			Provider          struct {
				Type kimv1.ProviderType `json:"type"`
			} `json:"provider"`
		} `json:"shoot"`
	} `json:"spec"`
	Status struct {
		State                 kimv1.State          `json:"state"`
		ObservedGeneration    int64                `json:"observedGeneration"`
		ProvisioningCompleted bool                 `json:"provisioningCompleted"`
		Conditions            []metav1.Condition   `json:"conditions"`
		ShootLastErrors       []gardener.LastError `json:"shootLastErrors"`
		Shoot                 *kimv1.ShootStatus   `json:"shoot"`
		More                  More                 `json:",embed"`
	} `json:"status"`
}

// histories are half of a Runtime, so only the list that shows them decodes them.
type histories struct {
	History []kimv1.Operation    `json:"history"`
	Events  []kimv1.HistoryEvent `json:"events"`
}

// Brief lists by name, and returns the resource version from which to watch. The Runtimes must never be written back.
func (l Lister) Brief(ctx context.Context, selector string) (runtimes []kimv1.Runtime, resourceVersion string, err error) {
	return listBrief(ctx, l, selector, func(*kimv1.RuntimeStatus, struct{}) {})
}

// WithHistories is Brief with those of each Runtime's operations and events that may reach into a time.
func (l Lister) WithHistories(ctx context.Context, selector string, since time.Time) ([]kimv1.Runtime, error) {
	runtimes, _, err := listBrief(ctx, l, selector, func(status *kimv1.RuntimeStatus, more histories) {
		status.History = slices.Clone(slices.DeleteFunc(more.History, func(o kimv1.Operation) bool { return o.EndTime != nil && o.EndTime.Time.Before(since) }))
		status.Events = slices.Clone(slices.DeleteFunc(more.Events, func(e kimv1.HistoryEvent) bool { return e.Time.Time.Before(since) }))
	})
	return runtimes, err
}

func listBrief[More any](ctx context.Context, l Lister, selector string, put func(*kimv1.RuntimeStatus, More)) (runtimes []kimv1.Runtime, resourceVersion string, err error) {
	resourceVersion, err = eachListed(ctx, l, selector, func(item *briefRuntime[More]) {
		runtimes = append(runtimes, item.runtime(l.Namespace))
		put(&runtimes[len(runtimes)-1].Status, item.Status.More)
	})
	return runtimes, resourceVersion, err
}

// Whole lists all Runtimes with all their fields but the managed ones, in half the time that a client takes.
func (l Lister) Whole(ctx context.Context) (runtimes []kimv1.Runtime, err error) {
	_, err = eachListed(ctx, l, "", func(rt *kimv1.Runtime) {
		rt.ManagedFields = nil
		runtimes = append(runtimes, *rt)
	})
	return runtimes, err
}

// eachListed hands on each item as it is read, so that the fleet is not in memory twice.
func eachListed[Item any](ctx context.Context, l Lister, selector string, take func(*Item)) (resourceVersion string, err error) {
	if _, err := ParseSelector(selector); err != nil {
		return "", err
	}
	body, err := l.request(selector).Stream(ctx)
	if err != nil {
		return "", fmt.Errorf("listing the Runtimes: %w", err)
	}
	var list struct {
		Metadata metav1.ListMeta `json:"metadata"`
		Items    []listItem      `json:"items"`
	}
	oneByOne := json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, _ *listItem) error {
		var item Item
		err := json.UnmarshalDecode(decoder, &item)
		take(&item)
		return err
	})
	err = json.UnmarshalRead(body, &list, jsonv1.DefaultOptionsV1(), json.MatchCaseInsensitiveNames(false), jsonv1.ReportErrorsWithLegacySemantics(false), json.WithUnmarshalers(oneByOne))
	if err := errors.Join(err, body.Close()); err != nil {
		return "", fmt.Errorf("listing the Runtimes: %w", err)
	}
	return list.Metadata.ResourceVersion, nil
}

type listItem struct{}

func (item *briefRuntime[More]) runtime(namespace string) (rt kimv1.Runtime) {
	m, status := item.Metadata, item.Status
	delete(m.Annotations, corev1.LastAppliedConfigAnnotation)
	rt.ObjectMeta = metav1.ObjectMeta{
		Namespace: namespace, Name: m.Name, UID: m.UID, Generation: m.Generation, CreationTimestamp: m.CreationTimestamp, DeletionTimestamp: m.DeletionTimestamp,
		Labels: m.Labels, Annotations: m.Annotations, Finalizers: m.Finalizers,
	}
	rt.Spec.Shoot.Name, rt.Spec.Shoot.Region, rt.Spec.Shoot.Provider.Type = item.Spec.Shoot.Name, item.Spec.Shoot.Region, item.Spec.Shoot.Provider.Type
	rt.Spec.Shoot.SecretBindingName = item.Spec.Shoot.SecretBindingName
	rt.Status = kimv1.RuntimeStatus{
		State: status.State, ObservedGeneration: status.ObservedGeneration, ProvisioningCompleted: status.ProvisioningCompleted, Conditions: status.Conditions,
		Shoot: status.Shoot, ShootLastErrors: status.ShootLastErrors,
	}
	return rt
}

// Watch follows the Runtimes from a resource version on, and goes on after a lost connection.
func (l Lister) Watch(ctx context.Context, selector, resourceVersion string) (watch.Interface, error) {
	return watchtools.NewRetryWatcherWithContext(ctx, resourceVersion, &toolscache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return l.request(selector).Param("watch", "true").Param("allowWatchBookmarks", "true").Param("resourceVersion", options.ResourceVersion).Watch(ctx)
		},
	})
}

func (l Lister) request(selector string) *rest.Request {
	return l.REST.Get().Namespace(l.Namespace).Resource("runtimes").Param("labelSelector", selector)
}
