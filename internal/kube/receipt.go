package kube

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"reflect"

	metainternal "k8s.io/apimachinery/pkg/apis/meta/internalversion/scheme"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// forReceipt makes a write that is under an optimistic lock, and whose change the object has already. All
// that is news in the answer is then the resourceVersion, so the object takes that and keeps the rest.
func forReceipt(ctx context.Context, object client.Object, write func(context.Context, client.Object) error) error {
	receipt, _ := reflect.New(reflect.TypeOf(object).Elem()).Interface().(client.Object)
	receipt.GetObjectKind().SetGroupVersionKind(object.GetObjectKind().GroupVersionKind())
	receipt.SetNamespace(object.GetNamespace())
	receipt.SetName(object.GetName())
	receipt.SetResourceVersion(object.GetResourceVersion())
	err := write(context.WithValue(ctx, receiptKey{}, true), receipt)
	if err == nil {
		object.SetResourceVersion(receipt.GetResourceVersion())
	}
	return err
}

type receiptKey struct{}

// WithReceipts cuts the answers to EditMeta and PatchStatus down to what they take from them. A server
// sends the whole object, for a custom resource as JSON, and decoding that costs more than the request.
// The client could ask for metadata itself, but would then not wait for its cache to see the write.
func WithReceipts(next http.RoundTripper) http.RoundTripper {
	return receipts{next}
}

type receipts struct{ next http.RoundTripper }

func (r receipts) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodPatch || request.Context().Value(receiptKey{}) == nil {
		return r.next.RoundTrip(request)
	}
	request = request.Clone(request.Context())
	request.Header.Set("Accept", runtime.ContentTypeProtobuf+";as=PartialObjectMetadata;g=meta.k8s.io;v=v1,"+runtime.ContentTypeJSON)
	response, err := r.next.RoundTrip(request)
	if err != nil || response.StatusCode != http.StatusOK || response.Header.Get("Content-Type") != runtime.ContentTypeProtobuf {
		return response, err
	}
	defer func() { _ = response.Body.Close() }()
	var (
		body bytes.Buffer
		meta metav1.PartialObjectMetadata
	)
	if _, err := body.ReadFrom(response.Body); err != nil {
		return nil, err
	}
	if err := runtime.DecodeInto(metainternal.Codecs.UniversalDeserializer(), body.Bytes(), &meta); err != nil {
		return nil, fmt.Errorf("reading the answer to a patch: %w", err)
	}
	text := fmt.Appendf(nil, `{"metadata":{"namespace":%q,"name":%q,"resourceVersion":%q}}`, meta.Namespace, meta.Name, meta.ResourceVersion)
	receipt := *response
	receipt.Header.Set("Content-Type", runtime.ContentTypeJSON)
	receipt.Body, receipt.ContentLength = io.NopCloser(bytes.NewReader(text)), int64(len(text))
	return &receipt, nil
}
