package relist_test

import (
	"context"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"

	"github.com/kyma-project/kim/internal/companions/mizar/relist"
)

func TestAWatchIsResumedOnlyIfTheServerCannotHaveBeenRestored(t *testing.T) {
	var outage error
	server := &toolscache.ListWatch{
		ListWithContextFunc: func(context.Context, metav1.ListOptions) (runtime.Object, error) {
			return &metav1.List{ListMeta: metav1.ListMeta{ResourceVersion: "100"}}, outage
		},
		WatchFuncWithContext: func(context.Context, metav1.ListOptions) (watch.Interface, error) {
			return watch.NewEmptyWatch(), outage
		},
	}
	source, expire := toolscache.ToListerWatcherWithContext(relist.AfterFailure(relist.AfterRewind(server))), Satisfy(apierrors.IsResourceExpired)
	for _, step := range []struct {
		name, seen string
		outage     error
		lists      bool
		want       OmegaMatcher
	}{
		{"the server is ahead", "99", nil, false, Succeed()},
		{"it is down", "99", syscall.ECONNREFUSED, false, MatchError(syscall.ECONNREFUSED)},
		{"it is back, and ahead", "99", nil, false, expire},
		{"the informer lists again", "99", nil, true, Succeed()},
		{"and resumes after that", "100", nil, false, Succeed()},
		{"the server is behind", "101", nil, false, expire},
		{"the informer lists from its own version", "101", nil, true, expire},
		{"and then from none", "", nil, true, Succeed()},
	} {
		outage = step.outage
		_, err := source.WatchWithContext(t.Context(), metav1.ListOptions{ResourceVersion: step.seen, SendInitialEvents: &step.lists})
		NewWithT(t).Expect(err).To(step.want, step.name)
	}
}
