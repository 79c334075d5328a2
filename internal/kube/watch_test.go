package kube_test

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metafuzzer "k8s.io/apimachinery/pkg/apis/meta/fuzzer"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/randfill"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
)

func TestEventsDecodeAsInClientGo(t *testing.T) {
	g, scheme := NewWithT(t), runtime.NewScheme()
	g.Expect(kimv1.AddToScheme(scheme)).To(Succeed())
	codecs := serializer.NewCodecFactory(scheme)
	usual := runtime.WithoutVersionDecoder{Decoder: codecs.UniversalDeserializer()}
	filler := randfill.NewWithSeed(1).NilChance(0.3).NumElements(0, 2).Funcs(metafuzzer.Funcs(codecs)...).Funcs(
		func(config *runtime.RawExtension, c randfill.Continue) {
			config.Raw, _ = json.Marshal(map[string]any{c.String(0): c.Int63()})
		})

	for name, kind := range map[string]client.Object{"Runtime": &kimv1.Runtime{}, "GardenerCluster": &kimv1.GardenerCluster{}} {
		var (
			stream bytes.Buffer
			wanted []runtime.Object
		)
		for range 300 {
			object := kind.DeepCopyObject().(client.Object)
			filler.Fill(object)
			object.GetObjectKind().SetGroupVersionKind(kimv1.GroupVersion.WithKind(name))
			object.SetManagedFields([]metav1.ManagedFieldsEntry{{Manager: "keb", FieldsV1: metav1.NewFieldsV1(`{"f:spec":{}}`)}})
			text, err := json.Marshal(object)
			g.Expect(err).NotTo(HaveOccurred())
			text = append([]byte(`{"unknown":[{"a":null}],"Spec":1,`), text[1:]...)
			stream.WriteString(`{"type":"MODIFIED","object":` + string(text) + "}\n")

			want, err := runtime.Decode(usual, text)
			g.Expect(err).NotTo(HaveOccurred())
			want.(client.Object).SetManagedFields(nil)
			wanted = append(wanted, want)
		}
		decoder := kube.NewEventDecoder(io.NopCloser(iotest.HalfReader(&stream)), kind)
		var got []runtime.Object
		for range wanted {
			action, object, err := decoder.Decode()
			g.Expect(action, err).To(Equal(watch.Modified))
			got = append(got, object)
		}
		// Only now, to show that no object points into the decoder's buffer.
		for i := range wanted {
			g.Expect(got[i]).To(Equal(wanted[i]))
		}
	}
}

func TestHowAWatchEnds(t *testing.T) {
	const whole, half = `{"type":"BOOKMARK","object":{"metadata":{"resourceVersion":"7"}}}` + "\n", `{"type":"ADDED","object":{"metadata":{"na`
	for name, c := range map[string]struct {
		rest io.Reader
		want OmegaMatcher
	}{
		"closed":               {strings.NewReader(""), BeIdenticalTo(io.EOF)},
		"closed in an event":   {strings.NewReader(half), BeIdenticalTo(io.EOF)},
		"reset in an event":    {io.MultiReader(strings.NewReader(half), iotest.ErrReader(syscall.ECONNRESET)), BeIdenticalTo(syscall.ECONNRESET)},
		"not JSON":             {strings.NewReader("<html>"), MatchError(ContainSubstring("invalid character '<'"))},
		"a field's wrong type": {strings.NewReader(`{"type":"ADDED","object":{"spec":{"shoot":1}}}`), MatchError(ContainSubstring("/spec/shoot"))},
		"no object":            {strings.NewReader(`{"type":"ADDED"}`), MatchError("a watch event has no object")},
	} {
		t.Run(name, func(t *testing.T) {
			g, decoder := NewWithT(t), kube.NewEventDecoder(io.NopCloser(io.MultiReader(strings.NewReader(whole), c.rest)), &kimv1.Runtime{})
			action, object, err := decoder.Decode()
			g.Expect(action, err).To(Equal(watch.Bookmark))
			g.Expect(object).To(HaveField("ResourceVersion", "7"))
			_, _, err = decoder.Decode()
			g.Expect(err).To(c.want)
		})
	}
}

func TestAnExpiredWatchSaysSo(t *testing.T) {
	const event = `{"type":"ERROR","object":{"kind":"Status","apiVersion":"v1","status":"Failure","reason":"Expired","code":410}}`
	action, object, err := kube.NewEventDecoder(io.NopCloser(strings.NewReader(event)), &kimv1.Runtime{}).Decode()
	g := NewWithT(t)
	g.Expect(action, err).To(Equal(watch.Error))
	g.Expect(apierrors.FromObject(object)).To(Satisfy(apierrors.IsResourceExpired))
}
