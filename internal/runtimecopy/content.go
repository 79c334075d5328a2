// Package runtimecopy is the format of the copy that the garden keeps of each Runtime. It is pure.
package runtimecopy

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// Content is what the copy holds of a Runtime.
type Content struct {
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
	Spec        kimv1.RuntimeSpec `json:"spec"`
}

// leftOut are the annotations that people do not set to stay. That of kubectl would also repeat a login's secret.
var leftOut = append([]string{
	corev1.LastAppliedConfigAnnotation, kimv1.AnnotationProvisioned, kimv1.AnnotationRescued, kimv1.AnnotationLetGo,
	kimv1.AnnotationAccept, kimv1.AnnotationConfirmDeletion, kimv1.AnnotationForceConfiguration, kimv1.AnnotationForceLimits, kimv1.AnnotationRequestNote,
}, kimv1.Requests...)

// Annotations returns those of a Runtime that are copied.
func Annotations(rt *kimv1.Runtime) map[string]string {
	annotations := labels.Merge(rt.Annotations, nil)
	maps.DeleteFunc(annotations, func(key, _ string) bool {
		return slices.Contains(leftOut, key) || strings.HasPrefix(key, kimv1.AnnotationRolloutPrefix)
	})
	if _, set := annotations[kimv1.AnnotationProtection]; !set && rt.Protected() {
		annotations[kimv1.AnnotationProtection] = "true"
	}
	return annotations
}

// ContentOf leaves out what may be a secret. None of that has an effect on a cluster.
func ContentOf(rt *kimv1.Runtime) Content {
	spec := rt.Spec.DeepCopy()
	spec.Unreadable = ""
	if len(spec.Security.Administrators) == 0 {
		spec.Security.Administrators = []string{}
	}
	server := &spec.Shoot.Kubernetes.KubeAPIServer
	dropSecrets(&server.OidcConfig)
	additional := ptr.Deref(server.AdditionalOidcConfig, nil)
	for i := range additional {
		dropSecrets(&additional[i].OIDCConfig)
	}
	return Content{Labels: maps.Clone(rt.Labels), Annotations: Annotations(rt), Spec: *spec}
}

// userInformation is in an issuer's URL only if that was stored before the CRD refused it.
var userInformation = regexp.MustCompile(`//[^/?#]*@`)

func dropSecrets(login *kimv1.OIDCConfig) {
	login.ClientAuthentication = nil
	login.IssuerURL = WithoutUserInformation(login.IssuerURL)
}

// WithoutUserInformation drops the user name and the password from an issuer's URL.
func WithoutUserInformation(issuer string) string {
	return userInformation.ReplaceAllString(issuer, "//")
}

// Runtime returns a new Runtime with the content.
func (c Content) Runtime(namespace, name string) *kimv1.Runtime {
	return &kimv1.Runtime{
		TypeMeta:   metav1.TypeMeta{APIVersion: kimv1.GroupVersion.String(), Kind: "Runtime"},
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: maps.Clone(c.Labels), Annotations: maps.Clone(c.Annotations)},
		Spec:       *c.Spec.DeepCopy(),
	}
}

// Digest changes with any of the content.
func (c Content) Digest() string {
	return digest(encode(c))
}

// SpecDigest changes with the spec.
func (c Content) SpecDigest() string {
	return digest(encode(c.Spec))
}

// RevisionOf leaves out the labels and annotations of others. Backup tools and GitOps agents add their own to what they restore.
func RevisionOf(rt *kimv1.Runtime) kimv1.Revision {
	content := ContentOf(rt)
	maps.DeleteFunc(content.Labels, func(key, _ string) bool {
		return !strings.HasPrefix(key, "kyma-project.io/") && !strings.HasPrefix(key, "operator.kyma-project.io/")
	})
	content.Annotations = nil
	if rt.AnnotatedTrue(kimv1.AnnotationExperimentalAuditPolicy) {
		content.Annotations = map[string]string{kimv1.AnnotationExperimentalAuditPolicy: "true"}
	}
	return kimv1.Revision{
		Digest:    digest(append(encode(content), rt.Name...)),
		Protected: rt.Protected(),
		Suspended: rt.Suspended(),
	}
}

// encode is for values that were decoded from JSON, which cannot fail.
func encode[T any](value T) []byte {
	text, err := json.Marshal(value)
	utilruntime.Must(err)
	return text
}

// digest can be a part of an object's name.
func digest(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8])
}
