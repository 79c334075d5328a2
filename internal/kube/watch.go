package kube

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
)

// NewJSONInformer is an informer for a custom resource that a whole fleet has. Custom resources come as
// JSON, and client-go scans each event of a watch several times; this one does so once. Lists, which
// only older servers need, stay with the given lister. It has no selector of its own.
func NewJSONInformer(request func() *rest.Request, lister toolscache.Lister, kind runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
	return toolscache.NewSharedIndexInformer(&toolscache.ListWatch{
		ListWithContextFunc: toolscache.ToListerWithContext(lister).ListWithContext,
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.Watch, options.AllowWatchBookmarks = true, true
			body, err := request().SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion).Stream(ctx)
			if err != nil {
				return nil, err
			}
			reporter := apierrors.NewClientErrorReporter(http.StatusInternalServerError, http.MethodGet, "ClientWatchDecoding")
			return watch.NewStreamWatcherWithLogger(klog.FromContext(ctx), NewEventDecoder(body, kind), reporter), nil
		},
	}, kind, resync, indexers)
}

// NewEventDecoder reads a watch's JSON events into copies of an empty object. It leaves out managedFields.
func NewEventDecoder(body io.ReadCloser, kind runtime.Object) watch.Decoder {
	d := &eventDecoder{stream: stream{ReadCloser: body}, kind: kind}
	d.text = jsontext.NewDecoder(&d.stream, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return d
}

type eventDecoder struct {
	stream stream
	text   *jsontext.Decoder
	kind   runtime.Object
}

var withoutManagedFields = json.WithUnmarshalers(json.UnmarshalFromFunc(func(text *jsontext.Decoder, _ *[]metav1.ManagedFieldsEntry) error {
	return text.SkipValue()
}))

func (d *eventDecoder) Decode() (watch.EventType, runtime.Object, error) {
	var event struct {
		Type    watch.EventType `json:"type"`
		Payload payload         `json:"object"`
	}
	event.Payload = payload{of: &event.Type, kind: d.kind}
	if err := json.UnmarshalDecode(d.text, &event, withoutManagedFields); err != nil {
		// The watcher knows a lost connection by its bare error, and resumes. Any other makes it fetch the whole fleet again.
		if d.stream.err != nil {
			return "", nil, d.stream.err
		}
		return "", nil, err
	}
	if event.Payload.object == nil {
		return "", nil, errors.New("a watch event has no object")
	}
	event.Payload.object.GetObjectKind().SetGroupVersionKind(schema.GroupVersionKind{})
	return event.Type, event.Payload.object, nil
}

func (d *eventDecoder) Close() {
	_ = d.stream.Close()
}

// payload picks its Go type by the type of its event, which servers send first.
type payload struct {
	of           *watch.EventType
	kind, object runtime.Object
}

func (p *payload) UnmarshalJSONFrom(text *jsontext.Decoder) error {
	if *p.of == watch.Error {
		p.object = &metav1.Status{}
	} else {
		p.object = p.kind.DeepCopyObject()
	}
	return json.UnmarshalDecode(text, p.object)
}

// stream remembers how it ended.
type stream struct {
	io.ReadCloser
	err error
}

func (s *stream) Read(buffer []byte) (n int, err error) {
	if n, err = s.ReadCloser.Read(buffer); n == 0 {
		s.err = err
	}
	return n, err
}
