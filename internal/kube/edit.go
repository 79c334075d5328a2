package kube

import (
	"context"
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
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

// EditMeta is Edit for labels, annotations and finalizers. It also works for a Runtime whose spec cannot be encoded.
func EditMeta(ctx context.Context, writer client.Writer, object client.Object, edit func()) error {
	before := meta.AsPartialObjectMetadata(object).DeepCopy()
	edit()
	after := meta.AsPartialObjectMetadata(object)
	if equality.Semantic.DeepEqual(before, after) {
		return nil
	}
	patch, err := client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}).Data(after)
	if err != nil {
		return err
	}
	return writer.Patch(ctx, object, client.RawPatch(types.MergePatchType, patch))
}

// PatchStatus stores the status that an object has been given. It carries an optimistic lock, so a status
// for one generation never lands on the next.
func PatchStatus[Status any](ctx context.Context, writer client.StatusClient, object client.Object, status *Status) error {
	text, err := json.Marshal(status)
	if err != nil {
		return err
	}
	patch := fmt.Appendf(nil, `[{"op":"replace","path":"/metadata/resourceVersion","value":%q},{"op":"add","path":"/status","value":%s}]`, object.GetResourceVersion(), text)
	return writer.Status().Patch(ctx, object, client.RawPatch(types.JSONPatchType, patch))
}
