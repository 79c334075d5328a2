package runtime

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/shoot"
)

// A task puts something inside a cluster. It runs beside the passes, so it must not touch one.
type task struct {
	// name is stored in the checkpoint.
	name string
	// content is what the task writes. It runs when that or the generation changes, and at each resync.
	content any
	apply   func(context.Context, *cluster.Connection) error
	// revoke runs instead while the Runtime is suspended. It may be nil.
	revoke func(context.Context, *cluster.Connection) error
	// reload marks content that does not come from the Runtime. Nobody waits for a change to it.
	reload bool
}

// A visit is the latest run of a task.
type visit struct {
	version string
	running bool
	// began is when it started.
	began time.Time
	err   error
	// failures counts the runs in a row that failed, and retryAt is when the next may start.
	failures int
	retryAt  time.Time
}

// visit starts the tasks that are due, over one connection, and returns the worst of what is known. It
// does not wait for them: a cluster that hangs then costs a goroutine, and no worker. Their end brings a pass.
func (p *pass) visit(ctx context.Context, tasks ...task) error {
	problem, err := p.kubeconfigProblem(ctx)
	if err != nil {
		return err
	}
	var unreachable error
	if p.Live.Status.IsHibernated {
		unreachable = wait(kimv1.ReasonHibernated, "The cluster is hibernated")
	} else if problem != "" {
		unreachable = wait(kimv1.ReasonKubeconfigPending, "Waiting for a kubeconfig")
	}

	p.memory.mu.Lock()
	defer p.memory.mu.Unlock()
	var (
		trip     = trip{runtime: p.Runtime.Name, secret: kimv1.KubeconfigSecret(p.Runtime.ID()), memory: p.memory, background: true}
		outcomes []outcome
	)
	for _, t := range tasks {
		staysBackground := trip.background && t.reload && p.settled
		outcomes = append(outcomes, outcomeOf("", p.schedule(&trip, t, unreachable)))
		trip.background = trip.background || staysBackground
	}
	if len(trip.jobs) > 0 {
		p.visitor.start(ctx, trip)
	}
	p.wakeAt(p.visitor.nextResync(p.Runtime.UID, time.Now()))

	if result := worst(outcomes, func(outcome) bool { return true }); !result.done() {
		return &result.verdict
	}
	if p.Live.Status.IsHibernated {
		// Nothing has to change inside, so a new generation need not wait for the cluster to wake.
		if p.settled {
			return unreachable
		}
	}
	return nil
}

// schedule adds a task to the trip if it is due, and says how the task stands.
func (p *pass) schedule(trip *trip, t task, unreachable error) error {
	content := "/" + shoot.Hash(t.content)
	version := strconv.FormatInt(p.Runtime.Generation, 10) + content
	recorded := p.checkpoint.Cluster[t.name]
	unchanged := recorded != "" && strings.TrimLeft(recorded, "0123456789") == content

	switch {
	case unreachable != nil && (recorded == version || unchanged && p.Live.Status.IsHibernated):
		return nil
	case unreachable != nil:
		return unreachable
	case !p.suspended():
		err := p.attend(trip, t.name, version, t.apply, recorded == version)
		if err == nil {
			p.checkpoint.Cluster = labels.Merge(p.checkpoint.Cluster, labels.Set{t.name: version})
		} else if recorded != "" && outcomeOf("", err).severity > busy {
			p.checkpoint.Cluster[t.name] = "failed" // Or a restart would take it for done.
		}
		return err
	}

	if t.revoke != nil {
		if err := p.attend(trip, t.name, "revoke/"+version, t.revoke, recorded == version); err != nil {
			return err
		}
	}
	// What was revoked meanwhile must be granted again if the spec goes back, so the record cannot stay.
	if recorded != "" && !unchanged {
		p.checkpoint.Cluster[t.name] = "suspended"
		p.settled = false
	}
	if unchanged || recorded == "" && p.settled {
		return nil
	}
	return errSuspended
}

// attend decides on one run. onRecord says that the checkpoint has this version as done.
func (p *pass) attend(trip *trip, name, version string, run func(context.Context, *cluster.Connection) error, onRecord bool) error {
	now, last := time.Now(), p.memory.visits[name]
	if last == nil {
		if last = (&visit{}); onRecord {
			// Done before we started: leave it to the resync, or a restart would visit the whole fleet.
			last.version, last.began = version, p.visitor.born
		}
	}
	current := last.version == version
	var due bool
	switch {
	case last.running:
	case !current:
		due, *last = true, visit{}
	case last.err != nil:
		if due = !now.Before(last.retryAt); !due {
			p.wakeAt(last.retryAt)
		}
	default:
		due = p.forced || !now.Before(p.visitor.nextResync(p.Runtime.UID, last.began))
	}
	// A settled fleet needs no memory. A suspension does, so that its end brings a visit.
	if due || p.suspended() {
		if p.memory.visits == nil {
			p.memory.visits = map[string]*visit{}
		}
		p.memory.visits[name] = last
	}
	if due {
		last.version, last.running, last.began = version, true, now
		trip.jobs = append(trip.jobs, job{visit: last, run: run})
		// A customer waits for the first attempts at something new, but not for a resync or a sick cluster.
		trip.background = trip.background && (p.settled && (current || p.checkpoint.Cluster[name] == "") || last.failures >= 3)
	}

	switch {
	case current && last.err != nil:
		return visitVerdict(last.err)
	case current && (!last.running || onRecord):
		return nil
	}
	return &verdict{severity: busy, reason: kimv1.ReasonConfiguring, message: "Configuring the cluster"}
}

// visitVerdict has no cause, since the visit has logged it and has its own back-off.
func visitVerdict(err error) error {
	if own, ok := errors.AsType[*verdict](err); ok {
		return own
	}
	if errors.Is(err, cluster.ErrNotYet) {
		return wait(kimv1.ReasonConfiguring, "%v", err)
	}
	return &verdict{severity: transient, reason: kimv1.ReasonClusterErr, message: err.Error()}
}
