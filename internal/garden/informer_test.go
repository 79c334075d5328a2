package garden

import (
	"context"
	"fmt"
	"strconv"
	"testing"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
)

// A Shoot that is missing from the cache would look lost, so no page may be.
func TestTheCacheGetsEveryPageOfShoots(t *testing.T) {
	const fleet = 1201
	for name, c := range map[string]struct {
		expires bool
		limits  []int64
	}{
		"in pages":                        {false, []int64{500, 500, 500}},
		"at once, when the pages run out": {true, []int64{500, 500, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			g, watched := NewWithT(t), make(chan metav1.ListOptions, 1)
			var limits []int64
			informer := newInformer(&toolscache.ListWatch{
				ListWithContextFunc: func(_ context.Context, options metav1.ListOptions) (runtime.Object, error) {
					limits = append(limits, options.Limit)
					if c.expires && options.Continue != "" {
						return nil, apierrors.NewResourceExpired("too old")
					}
					page := &gardener.ShootList{ListMeta: metav1.ListMeta{ResourceVersion: "7"}}
					for i, _ := strconv.Atoi(options.Continue); i < fleet; i++ {
						if options.Limit > 0 && len(page.Items) == int(options.Limit) {
							page.Continue = strconv.Itoa(i)
							break
						}
						page.Items = append(page.Items, gardener.Shoot{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint(i), Finalizers: []string{"gardener"}}})
					}
					return page, nil
				},
				WatchFuncWithContext: func(_ context.Context, options metav1.ListOptions) (watch.Interface, error) {
					watched <- options
					return watch.NewFake(), nil
				},
			}, &gardener.Shoot{}, 0, nil)
			go informer.RunWithContext(t.Context())

			g.Expect(<-watched).To(And(HaveField("ResourceVersion", "7"), HaveField("SendInitialEvents", BeNil())))
			g.Expect(toolscache.WaitForCacheSync(t.Context().Done(), informer.HasSynced)).To(BeTrue())
			g.Expect(informer.GetStore().List()).To(And(HaveLen(fleet), HaveEach(HaveField("Finalizers", BeEmpty()))))
			g.Expect(limits).To(Equal(c.limits))
		})
	}
}
