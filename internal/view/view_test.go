package view_test

import (
	"fmt"
	"testing"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/kubeconfig"
	"github.com/kyma-project/kim/internal/view"
)

var now = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

func ago(span time.Duration) metav1.Time {
	return metav1.NewTime(now.Add(-span))
}

func spelled(advice view.Advice) string {
	return advice.Spell(func(a view.Action) string { return fmt.Sprintf("<%s>", a.Kind) })
}

// well is a Runtime that is Ready and healthy, as KCP alone shows it.
func well() view.RuntimeFacts {
	rt := &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Name: "one", Labels: map[string]string{kimv1.LabelInstanceID: "Instance"}}}
	rt.Spec.Shoot.Name, rt.Spec.Shoot.Provider.Type, rt.Spec.Security.Administrators = "c-1", "aws", []string{"ada@example.org"}
	rt.Status = kimv1.RuntimeStatus{
		State: kimv1.StateReady, ProvisioningCompleted: true,
		Conditions: []metav1.Condition{
			{Type: kimv1.ConditionReady, Status: metav1.ConditionTrue, Reason: kimv1.ReasonReady, LastTransitionTime: ago(time.Hour)},
			{Type: kimv1.ConditionProvisioned, Status: metav1.ConditionTrue},
		},
		ShootLastOperation: &gardener.LastOperation{Type: "Reconcile", State: "Succeeded", LastUpdateTime: ago(time.Hour)},
		Shoot: &kimv1.ShootStatus{
			Health: kimv1.HealthHealthy, Seed: "frankfurt", TechnicalID: "shoot--kyma--c-1", Domain: "c-1.kyma.example.org",
			APIServerURLs: []string{"https://api.c-1.kyma.example.org", "https://api.c-1.kyma.internal.example.net"},
		},
	}
	return view.RuntimeFacts{
		Runtime: rt, Now: now, Kubeconfig: &kubeconfig.Stored{Expires: now.Add(time.Hour)},
		Seed: &inventory.Seed{Name: "frankfurt", Conditions: map[gardener.ConditionType]gardener.ConditionStatus{gardener.GardenletReady: "True"}},
	}
}

func TestNamesFromTickets(t *testing.T) {
	g, rt := NewWithT(t), well().Runtime
	for _, name := range []string{
		"one", " C-1\n", "instance", "shoot--kyma--c-1", "c-1.kyma.example.org", "api.c-1.kyma.example.org.", "shop.c-1.kyma.example.org:8443",
		"HTTPS://api.c-1.kyma.example.org:443/api?timeout=32s", "https://api.c-1.kyma.internal.example.net:443",
	} {
		g.Expect(view.GoesBy(rt, name)).To(BeTrue(), name)
	}
	for _, name := range []string{
		"", " ", ".", "https://", "shoot--stage--c-1", "kyma.example.org", "abc-1.kyma.example.org", "api.c-1.stage.example.org",
		"https://example.org/c-1.kyma.example.org", "https://api.c-1.kyma.internal.example.net:8443",
	} {
		g.Expect(view.GoesBy(rt, name)).To(BeFalse(), name)
	}
	rt.Status.Shoot = nil
	g.Expect(view.GoesBy(rt, "shoot--kyma--c-1")).To(BeTrue(), "before the status has the technical ID")
	g.Expect(view.GoesBy(rt, "api.c-1.kyma.example.org")).To(BeFalse())
}

func TestNothingToDoNeedsEvidence(t *testing.T) {
	type edit = func(*view.RuntimeFacts)
	updating := func(state gardener.LastOperationState, since time.Duration) edit {
		return func(f *view.RuntimeFacts) {
			status := &f.Runtime.Status
			status.State = kimv1.StatePending
			status.Conditions[0] = metav1.Condition{Type: kimv1.ConditionReady, Status: metav1.ConditionFalse, Reason: kimv1.ReasonShootUpdating, LastTransitionTime: ago(since)}
			status.ShootLastOperation.State, status.ShootLastOperation.LastUpdateTime = state, ago(since)
		}
	}
	running := func(change func(*kimv1.ShootStatus)) edit {
		return func(f *view.RuntimeFacts) { change(f.Runtime.Status.Shoot) }
	}
	failingWith := func(code gardener.ErrorCode) edit {
		return func(f *view.RuntimeFacts) {
			f.Runtime.Status.ShootLastErrors = []gardener.LastError{{Codes: []gardener.ErrorCode{code}}}
		}
	}
	constraint := func(kind gardener.ConditionType) edit {
		return running(func(s *kimv1.ShootStatus) { s.Constraints = []kimv1.HealthCondition{{Type: kind, Status: "False"}} })
	}
	atWork := updating("Processing", time.Minute)
	for name, c := range map[string]struct {
		edits         []edit
		finding, next string
	}{
		"all is well":           {nil, "", "Nothing to do, as far as the records show. <CheckAccess>"},
		"an update under way":   {[]edit{atWork}, "", "Nothing to do: <Wait>"},
		"an update not begun":   {[]edit{updating("Succeeded", time.Minute)}, "", "Gardener has not begun"},
		"an update that hangs":  {[]edit{updating("Processing", time.Hour)}, "NoProgress", "ask Gardener's operators"},
		"an update in Error":    {[]edit{updating("Error", time.Minute)}, "", "at once after <ReconcileAsIs>"},
		"a gardenlet down":      {[]edit{atWork, func(f *view.RuntimeFacts) { f.Seed.Conditions = nil }}, "SeedDown", "Tell Gardener's operators"},
		"an emergency stop":     {[]edit{func(f *view.RuntimeFacts) { f.Seed.Stopped = true }}, "SeedDown", "Tell Gardener's operators"},
		"an ignored Shoot":      {[]edit{atWork, running(func(s *kimv1.ShootStatus) { s.Ignored = true })}, "Ignored", "remove it in the garden"},
		"sick while it waits":   {[]edit{atWork, running(func(s *kimv1.ShootStatus) { s.Health = kimv1.HealthUnknown })}, "Unhealthy", "<ListSick>"},
		"not checked yet":       {[]edit{running(func(s *kimv1.ShootStatus) { s.Health = "" })}, "", "have not passed yet"},
		"being migrated":        {[]edit{running(func(s *kimv1.ShootStatus) { s.Health = kimv1.HealthMigrating })}, "", "to another Seed"},
		"hibernated":            {[]edit{running(func(s *kimv1.ShootStatus) { s.Hibernated = true })}, "Hibernated", "wake the Shoot up"},
		"failed maintenance":    {[]edit{running(func(s *kimv1.ShootStatus) { s.MaintenanceError = "no image" })}, "MaintenanceFailed", "fails again"},
		"our quota":             {[]edit{atWork, failingWith(gardener.ErrorInfraQuotaExceeded)}, "ERR_INFRA_QUOTA_EXCEEDED", "ours, not the customer's"},
		"their webhook":         {[]edit{atWork, failingWith(gardener.ErrorProblematicWebhook)}, "ERR_PROBLEMATIC_WEBHOOK", "the customer's to fix"},
		"a new code":            {[]edit{atWork, failingWith("ERR_NEW")}, "ERR_NEW", "Read Gardener's message"},
		"an expiring CA":        {[]edit{constraint(gardener.ShootCACertificateValiditiesAcceptable)}, "CACertificateValiditiesAcceptable", "<Revoke>"},
		"a new constraint":      {[]edit{constraint("New")}, "New", "Read Gardener's message"},
		"an expired kubeconfig": {[]edit{func(f *view.RuntimeFacts) { f.Kubeconfig.Expires = now }}, "KubeconfigUnusable", "<Rotate>"},
	} {
		t.Run(name, func(t *testing.T) {
			g, f := NewWithT(t), well()
			for _, change := range c.edits {
				change(&f)
			}
			d := view.DescriptionOf(f)
			g.Expect(spelled(d.Next)).To(ContainSubstring(c.next))
			if c.finding == "" {
				g.Expect(d.Findings).To(BeEmpty())
			} else {
				g.Expect(d.Findings).To(ConsistOf(HaveField("Reason", c.finding)))
			}
		})
	}
}

func TestAFailedOperationHasNoTickOnAReadyRuntime(t *testing.T) {
	g, f := NewWithT(t), well()
	f.Runtime.Status.ShootLastOperation.State = gardener.LastOperationStateFailed
	d := view.DescriptionOf(f)
	g.Expect(d.Steps).To(ContainElement(And(HaveField("Name", "Shoot"), HaveField("State", view.StepFailed))))
	g.Expect(spelled(d.Next)).To(ContainSubstring("<Retry>"))
}

func TestALoginShowsItsRealPrefixAndNoPassword(t *testing.T) {
	g := NewWithT(t)
	for _, c := range []struct{ name, prefix, want string }{{"main", "-", "-"}, {"main", "", ""}, {"kyma-oidc-0", "-", ""}, {"kyma-oidc-0", "", "kyma-oidc-0/"}, {"kyma-oidc-0", "x:", "x:"}} {
		login := view.LoginOf(c.name, kimv1.OIDCConfig{IssuerURL: "https://ada:secret@example.org", UsernamePrefix: &c.prefix})
		g.Expect(login).To(Equal(view.Login{Name: c.name, Issuer: "https://example.org", UsernameClaim: "sub", UsernamePrefix: c.want}))
	}
}
