package facts

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"maps"
	"net/netip"
	"slices"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/kubeconfig"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/view"
)

// Questions are those of a ticket. Each may be empty.
type Questions struct {
	User string
	From netip.Addr
}

// Check looks at a Runtime's cluster, and changes nothing.
func (g Gatherer) Check(ctx context.Context, rt *kimv1.Runtime, sources Sources, asked Questions, now time.Time) (view.CheckFacts, error) {
	found := lookInGarden(ctx, rt, sources)
	f := view.CheckFacts{RuntimeFacts: view.RuntimeFacts{Runtime: rt, Shoot: found.shoot, Now: now}, From: asked.From}
	if asked.User != "" {
		f.User = &view.UserFacts{Name: asked.User}
	}
	addMainLogins(&f, found)
	configErr := addSharedLogins(ctx, &f.RuntimeFacts, sources)

	var credentials kubeconfig.Credentials
	credentials, f.Kubeconfig, f.SecretErr = g.Credentials(ctx, rt, found.shoot, now)
	hasKubeconfig := credentials.Server != ""
	credentials.Server = cmp.Or(credentials.Server, f.APIServer())
	f.Server = credentials.Server
	if f.Server == "" {
		return f, nil
	}
	connection, err := cluster.Connect(credentials, false)
	if err != nil {
		return f, err
	}
	defer connection.Close()
	f.Reach = reachOf(connection.Probe(ctx))
	if !f.Reach.Accepted || !hasKubeconfig {
		return f, ctx.Err()
	}

	f.Administrators, f.Logins = compare(ctx, connection, cluster.AdministratorsOf(rt).Compare), compare(ctx, connection, cluster.LoginsOf(rt, f.SharedTenant).Compare)
	if rt.UsesSharedTenant() && !f.SharedTenant.Complete() && configErr != nil {
		f.Logins = &view.Comparison{Err: configErr}
	}
	// An old Shoot lacks the extension, and is Ready without the logins.
	if found.shoot != nil && !shoot.HasOIDCExtension(found.shoot) && len(f.Logins.Missing) > 0 {
		f.Logins = &view.Comparison{Err: errors.New("the Shoot lacks the extension for them, which a forced update adds")}
	}
	if f.User != nil {
		f.User.Err = askAboutUser(ctx, connection, f)
	}
	return f, ctx.Err()
}

// Credentials are empty unless the stored kubeconfig can be used. The Shoot may be nil.
func (g Gatherer) Credentials(ctx context.Context, rt *kimv1.Runtime, live *gardener.Shoot, now time.Time) (kubeconfig.Credentials, *kubeconfig.Stored, error) {
	secret, err := g.KubeconfigSecret(ctx, rt)
	if err != nil {
		return kubeconfig.Credentials{}, nil, err
	}
	key := kimv1.KubeconfigSecret(rt.ID()).Key
	stored := kubeconfig.Inspect(secret, key)
	if (kubeconfig.Situation{Stored: stored, Shoot: live, Now: now}).Unusable() != "" {
		return kubeconfig.Credentials{}, &stored, nil
	}
	credentials, unreadable := kubeconfig.Parse(secret.Data[key])
	if unreadable != nil {
		stored.Problem = unreadable.Error()
	}
	return credentials, &stored, nil
}

func addMainLogins(f *view.CheckFacts, found inGarden) {
	f.MainLoginErr = cmp.Or(found.shootErr, found.loginErr)
	switch {
	case f.MainLoginErr != nil:
	case found.shoot == nil:
		f.MainLoginErr = errors.New("the Runtime has no Shoot of its own")
	case found.login == nil:
		f.MainLoginProblem = "The Shoot has no authentication ConfigMap"
	default:
		var err error
		f.MainLogins, err = shoot.ReadMainLogins(found.login)
		if err != nil {
			f.MainLoginProblem = "The ConfigMap " + found.login.Name + " cannot work: " + err.Error()
		}
	}
}

func reachOf(failure *cluster.ProbeError) view.Reach {
	if failure == nil {
		return view.Reach{Resolved: true, Connected: true, Verified: true, Accepted: true}
	}
	_, unknownAuthority := errors.AsType[x509.UnknownAuthorityError](failure.Cause)
	return view.Reach{
		Resolved: failure.Resolved, Connected: failure.Connected, Verified: failure.Verified,
		UnknownAuthority: unknownAuthority, Unauthorized: failure.Unauthorized, Cause: failure.Error(),
	}
}

func compare(ctx context.Context, c *cluster.Connection, with func(context.Context, *cluster.Connection) (missing, surplus []string, err error)) *view.Comparison {
	missing, surplus, err := with(ctx, c)
	return &view.Comparison{Missing: missing, Surplus: surplus, Err: err}
}

// askAboutUser leaves out a main login that is the operators', which no customer can take.
func askAboutUser(ctx context.Context, c *cluster.Connection, f view.CheckFacts) error {
	user := f.User
	if own := f.Runtime.Spec.Shoot.Kubernetes.KubeAPIServer.OidcConfig; own.Complete() {
		inForce := f.MainLogins.Configs()
		if f.MainLoginErr != nil {
			inForce = []kimv1.OIDCConfig{own}
		}
		for _, login := range inForce {
			user.Logins = append(user.Logins, view.LoginOf(view.MainLogin, login))
		}
	}
	providers, err := cluster.Providers(ctx, c)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(providers)) {
		user.Logins = append(user.Logins, view.LoginOf(name, providers[name]))
	}
	user.Administrator = map[string]bool{}
	for _, name := range user.Names() {
		user.Administrator[name], err = cluster.MayDoEverything(ctx, c, name)
		if err != nil {
			return err
		}
	}
	return nil
}
