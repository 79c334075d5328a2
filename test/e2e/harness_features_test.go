package e2e_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/config"
	"github.com/kyma-project/kim/test/landscape"
)

// install applies a file of config/ until the spec ends. So a feature's rights exist only in its own specs.
func install(server *landscape.Server, path string) {
	GinkgoHelper()
	Expect(server.ApplyFiles(ctx, config.Files, path)).To(Succeed())
	DeferCleanup(func() {
		for _, object := range objectsIn(path) {
			Expect(client.IgnoreNotFound(server.Delete(ctx, object))).To(Succeed())
		}
	})
}

func objectsIn(path string) []*unstructured.Unstructured {
	GinkgoHelper()
	objects, err := landscape.ReadObjects(config.Files, path)
	Expect(err).NotTo(HaveOccurred())
	return objects
}

// foreignObject names an object of an API for which we have no Go type.
func foreignObject(apiVersion, kind, namespace, name string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": apiVersion, "kind": kind, "metadata": map[string]any{"namespace": namespace, "name": name},
	}}
}

// fieldOf reads an object again, and returns a field or nil.
func fieldOf(server client.Reader, object *unstructured.Unstructured, path ...string) any {
	GinkgoHelper()
	Expect(server.Get(ctx, client.ObjectKeyFromObject(object), object)).To(Succeed())
	value, _, _ := unstructured.NestedFieldNoCopy(object.Object, path...)
	return value
}

// extensionConfigOf is empty without the extension or its config.
func extensionConfigOf(rt *kimv1.Runtime, name string) string {
	GinkgoHelper()
	if extension := extensionOf(rt, name); extension != nil && extension.ProviderConfig != nil {
		return string(extension.ProviderConfig.Raw)
	}
	return ""
}

// forceUpdate returns when the operator has carried it out.
func forceUpdate(rt *kimv1.Runtime) {
	GinkgoHelper()
	update(rt, annotate(kimv1.AnnotationForce, "true"))
	Eventually(current(rt)).Should(And(beReady(), HaveField("Annotations", Not(HaveKey(kimv1.AnnotationForce)))))
}

// disown removes this operator's records from a Runtime and its Shoot, so that the next one takes them over.
func disown(rt *kimv1.Runtime) {
	GinkgoHelper()
	Expect(world.Garden.Patch(ctx, shootOf(rt), merge(`{"metadata":{"annotations":{"`+kimv1.AnnotationShootApplied+`":null,"`+kimv1.AnnotationShootCopy+`":null}}}`))).To(Succeed())
	awaitShoot(rt)
	Expect(world.KCP.Status().Patch(ctx, rt, merge(`{"status":{"checkpoint":null,"copy":null,"inCluster":null,"observedGeneration":null,"auditLogCR":null}}`))).To(Succeed())
}

// awaitTakeover returns when the operator has been inside the cluster and has nothing left to do.
func awaitTakeover(rt *kimv1.Runtime) {
	GinkgoHelper()
	Eventually(current(rt)).Should(And(beReady(), beSynced(), HaveField("Status.Copy.Serial", BeNumerically(">", 0))))
	expectQuiet()
}

// selfSigned returns the certificate of a new authority, in PEM.
func selfSigned(commonName string) string {
	GinkgoHelper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	Expect(err).NotTo(HaveOccurred())
	template := &x509.Certificate{Subject: pkix.Name{CommonName: commonName}, IsCA: true, BasicConstraintsValid: true}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	Expect(err).NotTo(HaveOccurred())
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}
