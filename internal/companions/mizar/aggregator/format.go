package aggregator

import (
	"errors"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/runtime/serializer/streaming"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/apiserver/pkg/endpoints/handlers/negotiation"
	"k8s.io/client-go/kubernetes/scheme"
	restwatch "k8s.io/client-go/rest/watch"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// codecs write a list item by item, not through a buffer of its whole size.
var codecs = serializer.NewCodecFactory(scheme.Scheme, serializer.WithStreamingCollectionEncodingToJSON(), serializer.WithStreamingCollectionEncodingToProtobuf())

// A format is what the client has asked for: JSON or protobuf, and Nodes or kubectl's table of them.
type format struct {
	runtime.SerializerInfo

	table bool
	// wholeRows puts the Nodes into a table, and not only their metadata. kubectl sorts by them.
	wholeRows bool
}

// offer tells the negotiation that we can make tables.
type offer struct{}

func (offer) AllowsMediaTypeTransform(_, subtype string, target *schema.GroupVersionKind) bool {
	return target == nil || subtype == "json" && *target == metav1.SchemeGroupVersion.WithKind("Table")
}
func (offer) AllowsServerVersion(string) bool  { return false }
func (offer) AllowsStreamSchema(s string) bool { return s == "watch" }

func negotiate(r *http.Request) (format, error) {
	options, info, err := negotiation.NegotiateOutputMediaType(r, codecs, offer{})
	if err == nil && info.StreamSerializer == nil {
		err = negotiation.NewNotAcceptableError([]string{runtime.ContentTypeJSON, runtime.ContentTypeProtobuf})
	}
	return format{info, options.Convert != nil, r.URL.Query().Get("includeObject") == string(metav1.IncludeObject)}, err
}

// node is a copy with its kind. An encoder that added the kind itself would write to a Node that others are reading.
func (f format) node(node *corev1.Node) runtime.Object {
	if f.table {
		return f.tableOf([]*corev1.Node{node}, node.ResourceVersion)
	}
	typed := *node
	typed.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Node"}
	return &typed
}

func (f format) list(nodes []*corev1.Node, version uint64) runtime.Object {
	if f.table {
		return f.tableOf(nodes, formatVersion(version))
	}
	list := &corev1.NodeList{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "NodeList"}, ListMeta: metav1.ListMeta{ResourceVersion: formatVersion(version)},
		Items: make([]corev1.Node, len(nodes)),
	}
	for i, node := range nodes {
		list.Items[i] = *node
	}
	return list
}

func (f format) write(w http.ResponseWriter, r *http.Request, object runtime.Object) {
	w.Header().Set("Content-Type", f.MediaType)
	if status, failed := object.(*metav1.Status); failed {
		w.WriteHeader(int(status.Code))
	}
	if err := f.Serializer.Encode(object, w); err != nil && r.Context().Err() == nil {
		log.FromContext(r.Context()).Error(err, "Cannot write an answer", "path", r.URL.Path)
	}
}

func statusOf(err error) *metav1.Status {
	var known apierrors.APIStatus
	if !errors.As(err, &known) {
		known = apierrors.NewServiceUnavailable(err.Error())
	}
	status := known.Status()
	status.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}
	return &status
}

func writeError(w http.ResponseWriter, r *http.Request, err error) {
	json, _ := runtime.SerializerInfoForMediaType(codecs.SupportedMediaTypes(), runtime.ContentTypeJSON)
	format{SerializerInfo: json}.write(w, r, statusOf(err))
}

// A stream writes the events of a watch. After its first error it writes no more.
type stream struct {
	format   format
	events   *restwatch.Encoder
	response *http.ResponseController
	err      error
}

func (f format) stream(w http.ResponseWriter) *stream {
	mediaType := f.MediaType
	if mediaType != runtime.ContentTypeJSON {
		mediaType += ";stream=watch"
	}
	w.Header().Set("Content-Type", mediaType)
	frames := streaming.NewEncoder(f.StreamSerializer.NewFrameWriter(w), f.StreamSerializer.Serializer)
	return &stream{format: f, events: restwatch.NewEncoder(frames, f.Serializer), response: http.NewResponseController(w)}
}

func (s *stream) send(event watch.Event) {
	if node, isNode := event.Object.(*corev1.Node); isNode {
		event.Object = s.format.node(node)
	}
	if s.err == nil && event.Object != nil {
		s.err = s.events.Encode(&event)
	}
}

func (s *stream) flush() {
	if s.err == nil {
		s.err = s.response.Flush()
	}
}
