package kube_test

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"

	"github.com/kyma-project/kim/internal/kube"
)

func TestNoWatchIsResumedFromTheFuture(t *testing.T) {
	server := &toolscache.ListWatch{
		ListWithContextFunc: func(context.Context, metav1.ListOptions) (runtime.Object, error) {
			return &corev1.ConfigMapList{ListMeta: metav1.ListMeta{ResourceVersion: "100"}}, nil
		},
		WatchFuncWithContext: func(context.Context, metav1.ListOptions) (watch.Interface, error) { return watch.NewEmptyWatch(), nil },
	}
	for seen, rewound := range map[string]bool{"": false, "0": false, "99": false, "100": false, "101": true, "1000": true} {
		var stops []error
		g, options := NewWithT(t), metav1.ListOptions{ResourceVersion: seen}
		source := toolscache.ToListerWatcherWithContext(kube.WithRewindCheck(server, func(err error) { stops = append(stops, err) }))
		_, watchErr := source.WatchWithContext(t.Context(), options)
		_, listErr := source.ListWithContext(t.Context(), options)
		if rewound {
			g.Expect(append(stops, watchErr, listErr)).To(And(HaveLen(4), HaveEach(MatchError(kube.ErrRewound))), seen)
		} else {
			g.Expect(append(stops, watchErr, listErr)).To(HaveExactElements(Succeed(), Succeed()), seen)
		}
	}
}
