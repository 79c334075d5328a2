package aggregator

import (
	"context"
	"net/http"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	// longestWatch bounds the time for which a caller who has lost its rights goes on seeing Nodes.
	longestWatch     = 30 * time.Minute
	bookmarkInterval = time.Minute
)

func (a *Aggregator) watch(w http.ResponseWriter, r *http.Request, q query, f format) error {
	fromNow := q.ResourceVersion == "" || q.ResourceVersion == "0"
	version, err := strconv.ParseUint(q.ResourceVersion, 10, 64)
	if err != nil && !fromNow {
		return apierrors.NewBadRequest("invalid resource version: " + q.ResourceVersion)
	}
	var initial []*corev1.Node
	if ptr.Deref(q.SendInitialEvents, fromNow) {
		initial, version = a.nodes.list()
	} else if fromNow {
		_, version = a.nodes.list()
	}

	timeout := longestWatch
	if seconds := ptr.Deref(q.TimeoutSeconds, 0); seconds > 0 && seconds < int64(longestWatch.Seconds()) {
		timeout = time.Duration(seconds) * time.Second
	}
	ctx, cancel := context.WithTimeout(r.Context(), timeout)
	defer cancel()
	// A client that has stopped reading would hold the handler for ever.
	if err := http.NewResponseController(w).SetWriteDeadline(time.Now().Add(timeout + time.Minute)); err != nil {
		return err
	}
	out := f.stream(w)
	for _, node := range initial {
		out.send(q.event(change{after: node}))
	}
	if ptr.Deref(q.SendInitialEvents, false) && q.AllowWatchBookmarks {
		out.send(bookmark(version, map[string]string{metav1.InitialEventsAnnotationKey: "true"}))
	}
	a.follow(ctx, q, version, out)
	if out.err != nil && ctx.Err() == nil {
		log.FromContext(ctx).Error(out.err, "Cannot write to a watch")
	}
	return nil
}

// follow sends the changes after a version, until the context ends or the client is gone.
func (a *Aggregator) follow(ctx context.Context, q query, version uint64, out *stream) {
	bookmarks := time.NewTicker(bookmarkInterval)
	defer bookmarks.Stop()
	for out.err == nil {
		changes, changed, known := a.nodes.since(version)
		if !known {
			out.send(watch.Event{Type: watch.Error, Object: statusOf(apierrors.NewResourceExpired("too old resource version: " + formatVersion(version)))})
			return
		}
		for _, c := range changes {
			out.send(q.event(c))
			version = c.version
		}
		out.flush()
		select {
		case <-changed:
		case <-bookmarks.C:
			if q.AllowWatchBookmarks {
				out.send(bookmark(version, nil))
			}
		case <-ctx.Done():
			return
		}
	}
}

// event is a change as this watch sees it: a Node that leaves its selectors is deleted. It is empty if the watch sees nothing.
func (q query) event(c change) watch.Event {
	switch was, is := q.matches(c.before), q.matches(c.after); {
	case was && is:
		return watch.Event{Type: watch.Modified, Object: c.after}
	case is:
		return watch.Event{Type: watch.Added, Object: c.after}
	case was:
		last := *c.before
		last.ResourceVersion = formatVersion(c.version)
		return watch.Event{Type: watch.Deleted, Object: &last}
	default:
		return watch.Event{}
	}
}

func bookmark(version uint64, annotations map[string]string) watch.Event {
	return watch.Event{Type: watch.Bookmark, Object: &corev1.Node{ObjectMeta: metav1.ObjectMeta{ResourceVersion: formatVersion(version), Annotations: annotations}}}
}
