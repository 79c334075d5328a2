package kube

import (
	"context"
	"errors"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ErrNotFilled says that a Mirror's first list is under way.
var ErrNotFilled = errors.New("the first list is still under way")

// A Mirror holds the objects of one kind, as an informer would. Unlike an informer, it tells whether its watch is up:
// a reflector retries a refused connection in silence, and its store then looks as current as ever.
type Mirror[T client.Object] struct {
	// Empty and List are of the kind.
	Empty T
	List  client.ObjectList
	// Fields is a field selector, or empty.
	Fields string
	// Slim is called once on each object before it is stored. It may be nil.
	Slim func(T) error
	// Changed is called after each change of the objects or of the state.
	Changed func()

	mu      sync.Mutex
	objects map[string]T
	state   MirrorState
}

// MirrorState says how far a Mirror's objects can be trusted.
type MirrorState struct {
	// Filled is true once a list has succeeded.
	Filled bool
	// Err says why the watch is down, and LostAt since when.
	Err    error
	LostAt time.Time
}

// Missing says why the Mirror has nothing to show, or is nil.
func (s MirrorState) Missing() error {
	switch {
	case s.Filled:
		return nil
	case s.Err != nil:
		return s.Err
	}
	return ErrNotFilled
}

// Objects returns the stored objects themselves, in no order. Do not change them.
func (m *Mirror[T]) Objects() ([]T, MirrorState) {
	m.mu.Lock()
	defer m.mu.Unlock()
	objects := make([]T, 0, len(m.objects))
	for _, object := range m.objects {
		objects = append(objects, object)
	}
	return objects, m.state
}

// Run lists and watches until the context ends. It starts afresh if the server has gone back to an earlier state.
func (m *Mirror[T]) Run(ctx context.Context, server client.WithWatch, namespace string) {
	for ctx.Err() == nil {
		run, restart := context.WithCancelCause(ctx)
		source := m.observed(WithRewindCheck(m.source(server, namespace), restart))
		// A person waits for the recovery, so the pauses are shorter than the usual half minute.
		backoff := wait.Backoff{Duration: 500 * time.Millisecond, Factor: 2, Jitter: 0.5, Cap: 4 * time.Second, Steps: 4}
		toolscache.NewReflectorWithOptions(source, m.Empty, mirrorStore[T]{m}, toolscache.ReflectorOptions{Backoff: &backoff}).RunWithContext(run)
		restart(nil)
	}
}

// source slims each object as it arrives, so that a whole list of them is never in memory.
func (m *Mirror[T]) source(server client.WithWatch, namespace string) *toolscache.ListWatch {
	slim := func(object runtime.Object) error {
		if own, ok := object.(T); ok && m.Slim != nil {
			return m.Slim(own)
		}
		return nil
	}
	request := func(options metav1.ListOptions) (client.ObjectList, *client.ListOptions) {
		options.FieldSelector = m.Fields
		list, _ := m.List.DeepCopyObject().(client.ObjectList)
		return list, &client.ListOptions{Namespace: namespace, Raw: &options, Limit: options.Limit, Continue: options.Continue}
	}
	return &toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			options.ResourceVersion = "" // For an older state, a server may ignore the page size.
			list, listOptions := request(options)
			if err := server.List(ctx, list, listOptions); err != nil {
				return nil, err
			}
			return list, meta.EachListItem(list, slim)
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			list, listOptions := request(options)
			events, err := server.Watch(ctx, list, listOptions)
			if err != nil {
				return nil, err
			}
			return watch.Filter(events, func(event watch.Event) (watch.Event, bool) {
				if err := slim(event.Object); err != nil {
					m.lose(err)
					return watch.Event{Type: watch.Error, Object: &metav1.Status{Message: err.Error()}}, true
				}
				return event, true
			}), nil
		},
	}
}

// observed notes whether each request has succeeded.
func (m *Mirror[T]) observed(source toolscache.ListerWatcher) *toolscache.ListWatch {
	return &toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			list, err := toolscache.ToListerWithContext(source).ListWithContext(ctx, options)
			if err != nil {
				m.lose(err)
			}
			return list, err
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			events, err := toolscache.ToWatcherWithContext(source).WatchWithContext(ctx, options)
			switch {
			case err != nil:
				m.lose(err)
			// A watch that begins with the whole list has caught up only when that list is stored.
			case !ptr.Deref(options.SendInitialEvents, false):
				m.edit(func() { m.state.Err = nil })
			default:
				m.edit(func() {
					if !m.state.Filled {
						m.state.Err = nil
					}
				})
			}
			return events, err
		},
	}
}

func (m *Mirror[T]) lose(err error) {
	m.edit(func() {
		if m.state.Err == nil {
			m.state.LostAt = time.Now()
		}
		m.state.Err = err
	})
}

func (m *Mirror[T]) edit(change func()) {
	m.mu.Lock()
	change()
	m.mu.Unlock()
	m.Changed()
}

// mirrorStore is a Mirror as its reflector sees it. The reflector passes on only objects of the kind.
type mirrorStore[T client.Object] struct{ *Mirror[T] }

func (s mirrorStore[T]) Add(object any) error {
	return s.Update(object)
}

func (s mirrorStore[T]) Update(object any) error {
	own, _ := object.(T)
	s.edit(func() { s.objects[own.GetName()] = own })
	return nil
}

func (s mirrorStore[T]) Delete(object any) error {
	own, _ := object.(T)
	s.edit(func() { delete(s.objects, own.GetName()) })
	return nil
}

func (s mirrorStore[T]) Replace(all []any, _ string) error {
	objects := make(map[string]T, len(all))
	for _, object := range all {
		own, _ := object.(T)
		objects[own.GetName()] = own
	}
	s.edit(func() { s.objects, s.state = objects, MirrorState{Filled: true} })
	return nil
}

func (mirrorStore[T]) Resync() error {
	return nil
}
