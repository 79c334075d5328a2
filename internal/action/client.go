// Package action holds what a person can ask for. Each request is planned first, which changes nothing and gives
// all that there is to show. Apply then makes it, and Done tells when the operator has carried it out.
//
// Requests are made only in KCP. The garden gets nothing but dry runs.
package action

import (
	"context"
	"errors"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/view"
)

// A Client acts for one person.
type Client struct {
	// KCP sees only the Runtimes' namespace, and Facts reads from it directly.
	KCP   client.Client
	Facts facts.Gatherer
	// Lister reads a whole fleet from KCP.
	Lister facts.Lister
	// Garden and Builder are called when they are needed, since many requests work without them.
	Garden  func(context.Context) (facts.Project, error)
	Builder func(context.Context) (shoot.Builder, error)
	// Reason is what the person says of a request, or of the end of an exception. It goes in the history.
	Reason string
	// Spell gives the front end's words for an action that an error points to.
	Spell func(view.Action) string
	// Warn is told of trouble that stops nothing.
	Warn func(message string)

	askedForUser sync.Once
	userName     string
}

// say is view.Advise in the front end's words.
func (c *Client) say(format string, values ...any) string {
	return view.Advise(format, values...).Spell(c.Spell)
}

func (c *Client) refuse(format string, values ...any) error {
	return errors.New(c.say(format, values...))
}

func (c *Client) refuseOutdated(rt *kimv1.Runtime) error {
	return c.refuse("%s may be older than its cluster, and changes nothing; run %s first", rt.Name, view.Recover.On(rt.Name))
}

// GardenFacts reads the garden too, but knows no configuration.
func (c *Client) GardenFacts(ctx context.Context, many bool) (facts.Gatherer, error) {
	project, err := c.Garden(ctx)
	if err != nil {
		return facts.Gatherer{}, err
	}
	return facts.OfServers(ctx, c.KCP, c.Facts.Namespace, project, shoot.Builder{}, many)
}

// Sources are those of the reports.
func (c *Client) Sources() facts.Sources {
	return facts.Sources{Garden: c.GardenFacts, Builder: c.Builder}
}

// Gatherer is like the operator's own. Set many for a request about more than one Runtime.
func (c *Client) Gatherer(ctx context.Context, many bool) (facts.Gatherer, facts.Project, error) {
	builder, err := c.Builder(ctx)
	if err != nil {
		return facts.Gatherer{}, facts.Project{}, err
	}
	project, err := c.Garden(ctx)
	if err != nil {
		return facts.Gatherer{}, facts.Project{}, err
	}
	g, err := facts.OfServers(ctx, c.KCP, c.Facts.Namespace, project, builder, many)
	return g, project, err
}

// A gathering holds what the operator would decide by, for some Runtimes.
type gathering struct {
	facts.Gatherer
	project  facts.Project
	runtimes []facts.Runtime
}

// A Fleet has all Runtimes. The rest of their facts may have been read beside them.
type Fleet struct {
	Runtimes []kimv1.Runtime
	rest     func() (gathering, error)
}

// ListFleet reads the garden meanwhile if a preview is to follow, since each of these lists takes seconds.
func (c *Client) ListFleet(ctx context.Context, forPreview bool) (fleet *Fleet, err error) {
	fleet = &Fleet{rest: sync.OnceValues(func() (all gathering, err error) {
		all.Gatherer, all.project, err = c.Gatherer(ctx, true)
		if err == nil {
			err = all.ReadAhead(ctx)
		}
		return all, err
	})}
	var ahead sync.WaitGroup
	if forPreview {
		ahead.Go(func() { _, _ = fleet.rest() }) // gatherAmong gets the result.
	}
	fleet.Runtimes, err = c.Lister.Whole(ctx)
	ahead.Wait()
	return fleet, err
}

func (c *Client) gather(ctx context.Context, runtimes []kimv1.Runtime) (gathering, error) {
	return c.gatherAmong(ctx, runtimes, nil)
}

// gatherAmong takes nil if the fleet has not been listed.
func (c *Client) gatherAmong(ctx context.Context, runtimes []kimv1.Runtime, fleet *Fleet) (all gathering, err error) {
	if fleet == nil {
		all.Gatherer, all.project, err = c.Gatherer(ctx, len(runtimes) > 1)
	} else {
		all, err = fleet.rest()
		err = errors.Join(err, all.KnowFleet(fleet.Runtimes))
	}
	if err != nil || len(runtimes) == 0 {
		return all, err
	}
	if err := c.checkFeatures(ctx, &all.Gatherer, &runtimes[0]); err != nil {
		return all, err
	}
	for i := range runtimes {
		found, err := all.Of(ctx, &runtimes[i])
		if err != nil {
			return all, err
		}
		all.runtimes = append(all.runtimes, found)
	}
	return all, nil
}

// checkFeatures lets a preview go on without the inputs that the person may not read, and says so.
func (c *Client) checkFeatures(ctx context.Context, g *facts.Gatherer, sample *kimv1.Runtime) error {
	if g.Builder.ACL && g.Builder.Config.Kubernetes.KubeAPIServer.ACL.ConfigMapName == "" {
		return errors.New("converter.kubernetes.kubeApiServer.acl.configMapName is required with --api-server-acl-enabled")
	}
	// Without the ConfigMap, the builder objects to each Runtime that has an ACL.
	if _, err := g.OperatorCIDRs(ctx); client.IgnoreNotFound(err) != nil {
		return err
	}
	if _, err := g.AuditLogsOf(ctx, sample.ID()); apierrors.IsForbidden(err) || meta.IsNoMatchError(err) {
		c.Warn("the preview leaves each dedicated audit log tenant as it is: " + err.Error())
		g.SkipAuditLogs = true
	}
	if _, _, err := g.RegistrySecrets(ctx, sample, nil); apierrors.IsForbidden(err) {
		c.Warn("the preview leaves the credentials of each registry cache as they are: " + err.Error())
		g.SkipRegistrySecrets = true
	}
	return nil
}

const pollInterval = 500 * time.Millisecond

// ErrTimeout says that Poll has given up.
var ErrTimeout = errors.New("timed out")

// Poll outlasts a KCP that is away for a while, since what it waits for goes on regardless.
func (c *Client) Poll(ctx context.Context, timeout time.Duration, check wait.ConditionWithContextFunc) error {
	limited := ctx
	if timeout != 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	warned := false
	err := wait.PollUntilContextCancel(limited, pollInterval, true, func(ctx context.Context) (bool, error) {
		done, err := check(ctx)
		if apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err) {
			return false, err
		}
		if err != nil && !warned && ctx.Err() == nil {
			c.Warn(err.Error() + "; trying again")
		}
		warned = err != nil
		return done && err == nil, nil
	})
	if wait.Interrupted(err) && ctx.Err() == nil {
		return ErrTimeout
	}
	return err
}
