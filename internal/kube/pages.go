package kube

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/pager"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// pageSize keeps a fleet's objects from being in memory all at once.
const pageSize = 1000

// Each lists objects from the server itself, in pages. The empty list says what kind they are.
func Each[T client.Object](ctx context.Context, server client.Reader, empty client.ObjectList, do func(T), opts ...client.ListOption) error {
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		page, _ := empty.DeepCopyObject().(client.ObjectList)
		return page, server.List(ctx, page, append(slices.Clip(opts), client.Limit(options.Limit), client.Continue(options.Continue))...)
	})
	pages.PageSize, pages.PageBufferSize = pageSize, 0
	return pages.EachListItemWithAlloc(ctx, metav1.ListOptions{}, func(item runtime.Object) error {
		object, ok := item.(T)
		if !ok {
			return fmt.Errorf("a %T holds a %T", empty, item)
		}
		do(object)
		return nil
	})
}
