package kimctl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
)

// tally counts how a rollout's Runtimes have ended, and shows it as a bar.
type tally struct {
	*screen
	total, updated, failed, skipped int
}

func (t *tally) bar() string {
	const width = 30
	ended := t.updated + t.failed + t.skipped
	filled := ended * width / t.total
	return fmt.Sprintf("[%s%s] %d/%d", strings.Repeat("#", filled), strings.Repeat(".", width-filled), ended, t.total)
}

// report prints a line. On a terminal the bar stays below it.
func (t *tally) report(layout string, values ...any) {
	t.clear()
	if t.line(layout, values...); t.terminal {
		t.write("%s", t.bar())
	}
}

func (t *tally) clear() {
	if t.terminal {
		t.write("\r\x1b[K")
	}
}

func (r *rollout) runWaves(ctx context.Context, waves [][]target, total int) (err error) {
	t := &tally{screen: r.out, total: total}
	for i := 0; i < len(waves) && err == nil && t.failed == 0; i++ {
		t.report("Wave %s of %s", i+1, len(waves))
		err = r.runWave(ctx, waves[i], t)
	}
	t.clear()
	t.line("%s: %s updated, %s failed, %s skipped.", t.bar(), t.updated, t.failed, t.skipped)
	const again = "Run the same command again to go on."
	switch {
	case errors.Is(err, errTimeout):
		return &exit{code: exitTimeout, message: fmt.Sprintf("a wave took longer than %s; its updates go on. %s", r.timeout, again)}
	case ctx.Err() != nil:
		return &exit{code: exitInterrupted, message: "interrupted; the updates that have begun go on. " + again}
	case err == nil && t.failed > 0:
		return &exit{code: exitFailed, message: fmt.Sprintf("stopped after %s. See '%s describe NAME'. %s", count(t.failed, "failure"), r.name, again)}
	}
	return err
}

func (r *rollout) runWave(ctx context.Context, wave []target, t *tally) error {
	skip := func(rt *kimv1.Runtime, cause string) {
		t.skipped++
		t.report("  %s %s: %s", marks[stepNotReached], rt.Name, cause)
	}
	var open []*kimv1.Runtime
	for _, next := range wave {
		switch cause, err := r.start(ctx, next); {
		case err != nil:
			return fmt.Errorf("updating %s: %w", next.runtime.Name, err)
		case cause != "":
			skip(next.runtime, cause)
		default:
			open = append(open, next.runtime)
		}
	}
	return r.poll(ctx, r.timeout, func(ctx context.Context) (bool, error) {
		var errs []error
		open = slices.DeleteFunc(open, func(asked *kimv1.Runtime) bool {
			switch rt, err := r.reread(ctx, asked); {
			case err != nil:
				errs = append(errs, err)
				return false
			case rt == nil || rt.DeletionTimestamp != nil:
				skip(asked, "deleted")
			case rt.Verdict().Reason == kimv1.ReasonSuspended:
				skip(rt, "suspended; the update waits for it to be resumed")
			case !settled(rt):
				return false
			case rt.Status.State == kimv1.StateFailed:
				t.failed++
				t.report("  %s %s: %s", marks[stepFailed], rt.Name, progressOf(rt))
			default:
				t.updated++
				t.report("  %s %s", marks[stepDone], rt.Name)
			}
			return true
		})
		return len(open) == 0, errors.Join(errs...)
	})
}

// start makes the request, or says why not: hours may have passed since the user saw the plan.
func (r *rollout) start(ctx context.Context, next target) (cause string, err error) {
	if next.edit == nil {
		return "", nil
	}
	planned := next.runtime
	rt := &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Namespace: planned.Namespace, Name: planned.Name}}
	err = r.editWith(ctx, kube.Edit, rt, func() {
		if cause = untouchable(rt); rt.UID != planned.UID || rt.Generation != planned.Generation {
			cause = "changed since the plan was made"
		}
		if cause == "" {
			next.edit(rt)
		}
	})
	if err != nil && client.IgnoreNotFound(err) == nil {
		return "deleted", nil
	}
	return cause, err
}
