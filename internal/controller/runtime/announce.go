package runtime

import (
	"context"
	"os"
	"strings"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/record/util"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/metrics"
)

// +kubebuilder:rbac:groups=events.k8s.io,namespace=kcp-system,resources=events,verbs=create

// waitingEvents bounds those that KCP has not taken yet.
const waitingEvents = 1000

// announce marks a new verdict with a log line and an Event, once.
func (p *pass) announce(ctx context.Context, before kimv1.RuntimeStatus) {
	ready, was := meta.FindStatusCondition(p.status.Conditions, kimv1.ConditionReady), meta.FindStatusCondition(before.Conditions, kimv1.ConditionReady)
	state := p.status.State
	if state == before.State && (state != kimv1.StateFailed || was != nil && was.Reason == ready.Reason) {
		return
	}
	log.FromContext(ctx).Info("State changed", "state", state, "reason", ready.Reason, "message", ready.Message)
	if p.DryRun {
		return
	}
	metrics.CountVerdict(p.Runtime, before)
	select {
	case p.events <- eventOf(p.Runtime, ready):
	default:
		log.FromContext(ctx).Info("Could not record the Event", "cause", "too many wait for KCP")
	}
}

// recordEvents writes them beside the passes, so that none waits for an Event. client-go's recorder would
// hold on to each for minutes, to count repeats that we never send.
func (r *Reconciler) recordEvents(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case event := <-r.events:
			if err := r.KCP.Direct.Create(ctx, event); err != nil && ctx.Err() == nil {
				log.FromContext(ctx).Info("Could not record the Event", "name", event.Regarding.Name, "cause", err.Error())
			}
		}
	}
}

var hostname, _ = os.Hostname()

func eventOf(rt *kimv1.Runtime, ready *metav1.Condition) *eventsv1.Event {
	const noteLimit = 1024
	now, kind := metav1.NowMicro(), corev1.EventTypeNormal
	if rt.Status.State == kimv1.StateFailed {
		kind = corev1.EventTypeWarning
	}
	return &eventsv1.Event{
		ObjectMeta: metav1.ObjectMeta{Namespace: rt.Namespace, Name: util.GenerateEventName(rt.Name, now.UnixNano())},
		Regarding: corev1.ObjectReference{
			APIVersion: kimv1.GroupVersion.String(), Kind: "Runtime", Namespace: rt.Namespace, Name: rt.Name, UID: rt.UID, ResourceVersion: rt.ResourceVersion,
		},
		EventTime: now, ReportingController: kimv1.Manager, ReportingInstance: kimv1.Manager + "-" + hostname,
		Type: kind, Action: string(rt.Status.State), Reason: ready.Reason,
		Note: strings.ToValidUTF8(ready.Message[:min(len(ready.Message), noteLimit)], ""),
	}
}
