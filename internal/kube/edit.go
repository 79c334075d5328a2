package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Edit changes an object with a merge patch under an optimistic lock, and sends nothing if nothing
// changes. The patch names only what the edit touched, so the object may come from a slimmed cache.
func Edit(ctx context.Context, writer client.Writer, object client.Object, edit func()) error {
	before, _ := object.DeepCopyObject().(client.Object)
	edit()
	if equality.Semantic.DeepEqual(before, object) {
		return nil
	}
	return writer.Patch(ctx, object, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
}

// EditMeta is Edit for a change to labels, annotations or finalizers. It spares copying and encoding the rest.
// The object keeps the change even if the write fails.
func EditMeta(ctx context.Context, writer client.Writer, object client.Object, edit func()) error {
	finalizers, labels, annotations := slices.Clone(object.GetFinalizers()), maps.Clone(object.GetLabels()), maps.Clone(object.GetAnnotations())
	edit()
	var patch struct {
		Metadata struct {
			ResourceVersion string             `json:"resourceVersion"`
			Finalizers      *[]string          `json:"finalizers,omitempty"`
			Labels          map[string]*string `json:"labels,omitempty"`
			Annotations     map[string]*string `json:"annotations,omitempty"`
		} `json:"metadata"`
	}
	meta := &patch.Metadata
	meta.ResourceVersion, meta.Labels, meta.Annotations = object.GetResourceVersion(), changed(labels, object.GetLabels()), changed(annotations, object.GetAnnotations())
	if !slices.Equal(finalizers, object.GetFinalizers()) {
		meta.Finalizers = new(object.GetFinalizers())
	} else if len(meta.Labels)+len(meta.Annotations) == 0 {
		return nil
	}
	text, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	return forReceipt(ctx, object, func(ctx context.Context, receipt client.Object) error {
		return writer.Patch(ctx, receipt, client.RawPatch(types.MergePatchType, text))
	})
}

// PatchStatus stores the status that an object has been given. It carries an optimistic lock, so a verdict
// on one generation never lands on the next.
func PatchStatus[Status any](ctx context.Context, writer client.StatusClient, object client.Object, status *Status) error {
	text, err := json.Marshal(status)
	if err != nil {
		return err
	}
	patch := fmt.Appendf(nil, `[{"op":"replace","path":"/metadata/resourceVersion","value":%q},{"op":"add","path":"/status","value":%s}]`, object.GetResourceVersion(), text)
	return forReceipt(ctx, object, func(ctx context.Context, receipt client.Object) error {
		return writer.Status().Patch(ctx, receipt, client.RawPatch(types.JSONPatchType, patch))
	})
}

// changed is the merge patch between two maps.
func changed(before, after map[string]string) map[string]*string {
	patch := map[string]*string{}
	for key, value := range after {
		if was, ok := before[key]; !ok || was != value {
			patch[key] = new(value)
		}
	}
	for key := range before {
		if _, ok := after[key]; !ok {
			patch[key] = nil
		}
	}
	return patch
}
