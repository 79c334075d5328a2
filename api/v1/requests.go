package v1

import (
	"encoding/json"
	"slices"
	"strings"
)

// Requests are the annotations that ask for something once. Each takes "true", and is then removed when it has been
// served. Or it takes a token, which stays, and which the status echoes: applying the same manifest again asks for nothing.
var Requests = []string{AnnotationForce, AnnotationRecreate, AnnotationRetry, AnnotationReconcile, AnnotationAdopt, AnnotationRotateCA}

// ServedRequest is a request with a token that the operator has served.
type ServedRequest struct {
	// Annotation is the request.
	Annotation string `json:"annotation"`
	// Token is its value, cut at 128 bytes.
	Token string `json:"token"`
}

const (
	maxTokenSize = 128
	// maxServedRequests is how many tokens of each annotation are remembered. An older manifest may bring an earlier token back.
	maxServedRequests = 20
)

// truthWords are no tokens. Somebody who writes "false" or "no" must not get all nodes rolled.
var truthWords = []string{"", "0", "true", "false", "yes", "no", "y", "n", "on", "off", "none", "null", "enabled", "disabled"}

// Token is that of a request, or empty if the annotation has none.
func (r *Runtime) Token(request string) string {
	value := r.Annotations[request]
	if slices.Contains(truthWords, strings.ToLower(strings.TrimSpace(value))) {
		return ""
	}
	return Shorten(value, maxTokenSize)
}

// Requested tells whether one of the Requests waits to be served.
func (r *Runtime) Requested(request string) bool {
	token := r.Token(request)
	return r.AnnotatedTrue(request) || token != "" && !slices.Contains(r.Status.ServedRequests, ServedRequest{Annotation: request, Token: token})
}

// MergeServed returns the latest of the requests in two lists, each once.
func MergeServed(earlier, later []ServedRequest) []ServedRequest {
	merged := slices.DeleteFunc(slices.Clone(earlier), func(request ServedRequest) bool { return slices.Contains(later, request) })
	merged = append(merged, later...)
	// One annotation's tokens must not push out another's, which is still on the Runtime and would be served again.
	left := map[string]int{}
	for _, request := range merged {
		left[request.Annotation]++
	}
	return slices.DeleteFunc(merged, func(request ServedRequest) bool {
		left[request.Annotation]--
		return left[request.Annotation] >= maxServedRequests
	})
}

// AnnotationRequestNote holds a RequestNote as JSON. The operator removes it once the history has it.
const AnnotationRequestNote = "operator.kyma-project.io/request-note"

// A RequestNote says who has made one of the Requests, or has ended a suspension or a protection.
// +kubebuilder:object:generate=false
type RequestNote struct {
	// Annotation is the one that the person has set or removed.
	Annotation string `json:"annotation"`
	Author
}

// RequestNote is empty if the annotation is absent, or holds anything else.
func (r *Runtime) RequestNote() (note RequestNote) {
	text, set := r.Annotations[AnnotationRequestNote]
	if !set || json.Unmarshal([]byte(text), &note) != nil {
		return RequestNote{}
	}
	return note
}
