package aggregator

import (
	"net/http"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/internalversion"
	internalscheme "k8s.io/apimachinery/pkg/apis/meta/internalversion/scheme"
	"k8s.io/apimachinery/pkg/apis/meta/internalversion/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apiserver/pkg/endpoints/request"
)

func (a *Aggregator) serveNodes(w http.ResponseWriter, r *http.Request, info *request.RequestInfo) error {
	if r.Method != http.MethodGet || info.Subresource != "" {
		refusal := apierrors.NewMethodNotSupported(nodesResource, info.Verb)
		refusal.ErrStatus.Message = "the aggregator only gets, lists and watches Nodes; send this request to the API server of the Node's resource partition"
		return refusal
	}
	if err := a.authorize(r, info.Verb, info.Name); err != nil {
		return err
	}
	if err := a.Ready(r.Context()); err != nil {
		return apierrors.NewServiceUnavailable(err.Error())
	}
	format, err := negotiate(r)
	if err != nil {
		return err
	}
	if info.Verb == "get" {
		node := a.nodes.get(info.Name)
		if node == nil {
			return apierrors.NewNotFound(nodesResource, info.Name)
		}
		format.write(w, r, format.node(node))
		return nil
	}
	q, err := parseQuery(r, info.Name)
	if err != nil {
		return err
	}
	if info.Verb == "watch" {
		return a.watch(w, r, q, format)
	}
	// There are no pages: the API lets a server answer a limit with the whole list.
	all, version := a.nodes.list()
	if q.Continue != "" || q.ResourceVersionMatch == metav1.ResourceVersionMatchExact && q.ResourceVersion != formatVersion(version) {
		return apierrors.NewResourceExpired("the aggregator lists only the present Nodes")
	}
	format.write(w, r, format.list(slices.DeleteFunc(all, func(node *corev1.Node) bool { return !q.matches(node) }), version))
	return nil
}

// A query is the options of a list or a watch.
type query struct {
	internalversion.ListOptions

	// name is set if the request is about one Node, and was authorized for that one only.
	name string
}

func parseQuery(r *http.Request, name string) (query, error) {
	q := query{name: name}
	if err := internalscheme.ParameterCodec.DecodeParameters(r.URL.Query(), metav1.SchemeGroupVersion, &q.ListOptions); err != nil {
		return q, apierrors.NewBadRequest(err.Error())
	}
	if problems := validation.ValidateListOptions(&q.ListOptions, true); len(problems) > 0 {
		return q, apierrors.NewInvalid(metav1.SchemeGroupVersion.WithKind("ListOptions").GroupKind(), "", problems)
	}
	if q.LabelSelector == nil {
		q.LabelSelector = labels.Everything()
	}
	if q.FieldSelector == nil {
		q.FieldSelector = fields.Everything()
	}
	for _, requirement := range q.FieldSelector.Requirements() {
		if !fieldsOf(&corev1.Node{}).Has(requirement.Field) {
			return q, apierrors.NewBadRequest("field label not supported: " + requirement.Field)
		}
	}
	return q, nil
}

func fieldsOf(node *corev1.Node) fields.Set {
	return fields.Set{"metadata.name": node.Name, "spec.unschedulable": strconv.FormatBool(node.Spec.Unschedulable)}
}

func (q query) matches(node *corev1.Node) bool {
	return node != nil && (q.name == "" || q.name == node.Name) && q.LabelSelector.Matches(labels.Set(node.Labels)) && q.FieldSelector.Matches(fieldsOf(node))
}
