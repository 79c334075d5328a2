package kube_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
)

func protobufOf(g Gomega, kind runtime.TypeMeta, message interface{ Marshal() ([]byte, error) }) string {
	raw, err := message.Marshal()
	g.Expect(err).NotTo(HaveOccurred())
	envelope, err := (&runtime.Unknown{TypeMeta: kind, Raw: raw}).Marshal()
	g.Expect(err).NotTo(HaveOccurred())
	return "k8s\x00" + string(envelope)
}

// The end-to-end specs see a real server's answers. These include what a proxy or a fault could make of them.
func TestAPatchTakesOnlyTheVersionFromItsAnswer(t *testing.T) {
	g, scheme := NewWithT(t), runtime.NewScheme()
	g.Expect(kimv1.AddToScheme(scheme)).To(Succeed())
	metav1.AddToGroupVersion(scheme, schema.GroupVersion{Version: "v1"})
	metadata := protobufOf(g, runtime.TypeMeta{APIVersion: "meta.k8s.io/v1", Kind: "PartialObjectMetadata"},
		&metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: "one", ResourceVersion: "8"}})
	conflict := protobufOf(g, runtime.TypeMeta{APIVersion: "v1", Kind: "Status"},
		&metav1.Status{Status: metav1.StatusFailure, Code: http.StatusConflict, Reason: metav1.StatusReasonConflict, Message: "it has been modified"})

	for name, c := range map[string]struct {
		code              int
		contentType, body string
		outcome           OmegaMatcher
		version           string
	}{
		"metadata":         {http.StatusOK, runtime.ContentTypeProtobuf, metadata, Succeed(), "8"},
		"the whole object": {http.StatusOK, runtime.ContentTypeJSON, `{"metadata":{"resourceVersion":"9"},"status":{"state":"Failed"}}`, Succeed(), "9"},
		"a conflict":       {http.StatusConflict, runtime.ContentTypeProtobuf, conflict, And(MatchError(apierrors.IsConflict, "a conflict"), MatchError("it has been modified")), "7"},
		"half an answer":   {http.StatusOK, runtime.ContentTypeProtobuf, metadata[:len(metadata)/2], MatchError(ContainSubstring("reading the answer to a patch")), "7"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				g.Expect(r.Header.Get("Accept")).To(ContainSubstring("as=PartialObjectMetadata"))
				w.Header().Set("Content-Type", c.contentType)
				w.WriteHeader(c.code)
				_, _ = w.Write([]byte(c.body))
			}))
			defer server.Close()
			kcp, err := client.New(&rest.Config{Host: server.URL, WrapTransport: kube.WithReceipts}, client.Options{
				Scheme: scheme, Mapper: kube.StaticMapper([]schema.GroupVersionKind{kimv1.GroupVersion.WithKind("Runtime")}, nil),
			})
			g.Expect(err).NotTo(HaveOccurred())

			rt := &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: "one", ResourceVersion: "7", Generation: 3}}
			rt.Spec.Shoot.Name, rt.Status.State = "shoot", kimv1.StateReady
			wanted := rt.DeepCopy()
			wanted.ResourceVersion = c.version
			g.Expect(kube.PatchStatus(t.Context(), kcp, rt, &rt.Status)).To(c.outcome)
			g.Expect(rt).To(Equal(wanted))
		})
	}
}
