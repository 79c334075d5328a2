package facts

import (
	"context"
	"errors"
	"time"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/view"
)

// gardenPatience keeps a description quick when the garden is the problem.
const gardenPatience = 10 * time.Second

// What a description lacks after a failed read.
const (
	noteNoSeed         = "The Seed is shown by its name alone"
	noteNoRollouts     = "Rollouts are left out"
	noteNoSharedLogins = "The logins from the operator's configuration may be left out"
)

// Sources are those beside KCP that a person may have. A report goes on without them.
type Sources struct {
	// Garden returns a Gatherer that can read the garden too. Set many for a report about more than one Runtime.
	Garden  func(ctx context.Context, many bool) (Gatherer, error)
	Builder func(context.Context) (shoot.Builder, error)
}

// builderOrEmpty returns one without a configuration beside the error, since the records may still have the shared tenant.
func (s Sources) builderOrEmpty(ctx context.Context) (shoot.Builder, error) {
	builder, err := s.Builder(ctx)
	if err != nil {
		return shoot.Builder{Config: &config.Config{}}, err
	}
	return builder, nil
}

// About gathers what describes a Runtime. A failed read becomes a note, and does not lose the rest.
func (g Gatherer) About(ctx context.Context, rt *kimv1.Runtime, sources Sources, now time.Time) view.RuntimeFacts {
	found := lookInGarden(ctx, rt, sources)
	about := view.RuntimeFacts{Runtime: rt, Shoot: found.shoot, MainLogins: mainLoginsIn(found.login), Now: now}
	stored, err := g.Kubeconfig(ctx, rt)
	if err == nil {
		about.Kubeconfig = &stored
	}
	about.Note("The kubeconfig's dates are left out", err)
	about.Note("Shown from the Runtime's status", found.shootErr)
	about.Note("The main login is shown as it was asked for", found.loginErr)

	about.Seed, err = g.hostOf(ctx, rt, found)
	about.Note(noteNoSeed, err)

	rollouts, err := g.Rollouts(ctx)
	if err == nil {
		about.Rollouts = append([]kimv1.RuntimeRollout{}, rollouts...)
	}
	about.Note(noteNoRollouts, err)
	about.Note(noteNoSharedLogins, addSharedLogins(ctx, &about, sources))
	return about
}

// hostOf takes the Seed from the operator's inventory for a person who cannot read it in the garden.
func (g Gatherer) hostOf(ctx context.Context, rt *kimv1.Runtime, found inGarden) (*inventory.Seed, error) {
	if found.seed != nil {
		return new(inventory.SeedOf(found.seed)), nil
	}
	if rt.Status.Shoot == nil || rt.Status.Shoot.Seed == "" {
		return nil, found.seedErr
	}
	offered, err := g.Inventory(ctx)
	if host := offered.Seed(rt.Status.Shoot.Seed); host != nil {
		return host, nil
	}
	return nil, errors.Join(found.seedErr, err)
}

// addSharedLogins needs the configuration only for a Runtime without logins of its own.
func addSharedLogins(ctx context.Context, about *view.RuntimeFacts, sources Sources) error {
	if !hasSharedLogins(about.Runtime) {
		return nil
	}
	builder, err := sources.builderOrEmpty(ctx)
	setSharedLogins(about, builder)
	return err
}

func hasSharedLogins(rt *kimv1.Runtime) bool {
	return !rt.Spec.Shoot.Kubernetes.KubeAPIServer.OidcConfig.Complete() || rt.UsesSharedTenant()
}

func setSharedLogins(about *view.RuntimeFacts, builder shoot.Builder) {
	about.OperatorLogin = builder.Config.Kubernetes.DefaultOperatorOidc
	about.SharedTenant, _ = builder.SharedTenant(about.Runtime, about.Shoot)
}

type inGarden struct {
	shoot                       *gardener.Shoot
	seed                        *gardener.Seed
	login                       *corev1.ConfigMap
	shootErr, seedErr, loginErr error
}

func lookInGarden(ctx context.Context, rt *kimv1.Runtime, sources Sources) inGarden {
	g, err := sources.Garden(ctx, false)
	if err != nil {
		return inGarden{shootErr: err}
	}
	// Not by the context alone, which the client's discovery ignores.
	answers := make(chan inGarden, 1)
	go func() {
		live, err := g.Shoot(ctx, rt.Spec.Shoot.Name)
		found := inGarden{shootErr: err}
		if ownership.Owns(rt, live) {
			found.shoot = live
			found.seed, found.seedErr = g.SeedOf(ctx, live)
			found.login, found.loginErr = g.loginOf(ctx, live)
		}
		answers <- found
	}()
	select {
	case found := <-answers:
		return found
	case <-time.After(gardenPatience):
		return inGarden{shootErr: errors.New("the garden did not answer within " + gardenPatience.String())}
	}
}

// loginOf is the authentication ConfigMap that a Shoot names, or nil.
func (g Gatherer) loginOf(ctx context.Context, live *gardener.Shoot) (*corev1.ConfigMap, error) {
	name := helper.GetShootAuthenticationConfigurationConfigMapName(live.Spec.Kubernetes.KubeAPIServer)
	if name == "" {
		return nil, nil
	}
	return kube.Peek[corev1.ConfigMap](ctx, g.Garden, live.Namespace, name)
}

// mainLoginsIn is nil for a ConfigMap that is missing, or with which nobody can log in. 'check' reports those.
func mainLoginsIn(login *corev1.ConfigMap) shoot.MainLogins {
	if login == nil {
		return nil
	}
	logins, err := shoot.ReadMainLogins(login)
	if err != nil {
		return nil
	}
	return logins
}
