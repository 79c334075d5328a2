package runtime

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/shoot"
)

// A copier writes the copies that no other write takes along. It has queues of its own, so that a
// Runtime whose administrators have changed is Ready however long the garden takes.
type copier struct {
	fleet.Fleet

	// requests has a *copyRequest under a Runtime's name. After a restart, the first pass asks again.
	requests sync.Map
	// The background has one worker, so a fleet that was taken over cannot hold up a customer's change.
	urgent, background kube.Trigger
	// passes brings a pass of the Runtime controller, which asks again or reports a failure.
	passes *kube.Trigger
}

// A copyRequest is what a pass has decided to write.
type copyRequest struct {
	header runtimecopy.Header
	// state is what the Shoot said about its Runtime then.
	state string
	// stamps are the annotations that go with the copy.
	stamps map[string]string
	// onlyParts says that the Shoot has the header, and that only a large copy's ConfigMaps are left to do.
	onlyParts bool
	// failure is the error of the first attempt that failed.
	failure string
}

func (c *copier) controllers() []kube.Controller {
	at := func(priority kube.Priority) reconcile.Func {
		return func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
			return c.reconcile(garden.WithPriority(ctx, priority), request.Name)
		}
	}
	return []kube.Controller{
		{Name: "copy", Options: kube.ControllerOptions(10), Reconciler: at(kube.UnderWay), Sources: []source.Source{&c.urgent}},
		{Name: "copy-background", Options: kube.ControllerOptions(1), Reconciler: at(kube.Background), Sources: []source.Source{&c.background}},
	}
}

func (c *copier) load(name string) *copyRequest {
	stored, _ := c.requests.Load(name)
	request, _ := stored.(*copyRequest)
	return request
}

// request returns the failure of an earlier attempt at the same write, which is then left to its back-off.
func (c *copier) request(name string, next copyRequest, urgent bool) (failure string) {
	if earlier := c.load(name); earlier != nil && earlier.state == next.state && reflect.DeepEqual(earlier.header, next.header) {
		return earlier.failure
	}
	c.requests.Store(name, &next)
	if urgent {
		c.urgent.Pull(name, kube.UnderWay)
	} else {
		c.background.Pull(name, kube.Background)
	}
	return ""
}

func (c *copier) forget(name string) {
	c.requests.Delete(name)
}

var errOvertaken = errors.New("the Runtime or its Shoot has changed since the copy was asked for")

func (c *copier) reconcile(ctx context.Context, name string) (reconcile.Result, error) {
	request := c.load(name)
	if request == nil {
		return reconcile.Result{}, nil
	}
	err := c.write(ctx, request)
	switch {
	case kube.IsRace(err):
		return reconcile.Result{RequeueAfter: kube.Backoff(1, garden.Pause())}, nil
	case err == nil || errors.Is(err, errOvertaken):
		forgotten := c.requests.CompareAndDelete(name, request)
		if forgotten && (err != nil || request.failure != "") {
			c.passes.Pull(name, kube.Background)
		}
		return reconcile.Result{}, nil
	case request.failure == "":
		failed := *request
		failed.failure = err.Error()
		c.requests.CompareAndSwap(name, request, &failed)
		c.passes.Pull(name, kube.Background)
	}
	return reconcile.Result{}, err
}

func (c *copier) write(ctx context.Context, request *copyRequest) error {
	header := request.header
	rt, runtimeErr := kube.Peek[kimv1.Runtime](ctx, c.KCP.Cache, kimv1.Namespace, header.Name)
	live, shootErr := c.Facts.From(c.Garden.Cached()).Shoot(ctx, header.Shoot)
	if err := errors.Join(runtimeErr, shootErr); err != nil {
		return err
	}
	if rt == nil || live == nil || live.DeletionTimestamp != nil || runtimecopy.State(live) != request.state {
		return errOvertaken
	}
	content := runtimecopy.ContentOf(rt)
	if content.Digest() != header.ContentDigest {
		return errOvertaken
	}

	for _, part := range runtimecopy.Parts(live, header, content) {
		if err := client.IgnoreAlreadyExists(c.Garden.Direct.Create(ctx, part)); err != nil {
			return err
		}
	}
	if !request.onlyParts {
		desired := withAnnotations(live, request.stamps)
		runtimecopy.Put(desired, header, content)
		// Past the caching client, or the Runtime's next pass would wait for this write.
		if err := c.Garden.Direct.Patch(ctx, desired, client.RawPatch(types.JSONPatchType, shoot.Patch(live, desired))); err != nil {
			return err
		}
		shoot.Slim(desired)
		c.Garden.Written.Note(desired)
	}
	return c.removeParts(ctx, header.Shoot, header.PartNames())
}

// removeParts deletes the ConfigMaps of a Shoot's copies, apart from some.
func (c *copier) removeParts(ctx context.Context, shootName string, keep []string) error {
	parts, err := c.Facts.CopyParts(ctx, shootName)
	for i := range parts {
		if !slices.Contains(keep, parts[i].Name) {
			err = errors.Join(err, client.IgnoreNotFound(c.Garden.Direct.Delete(ctx, &parts[i])))
		}
	}
	return err
}
