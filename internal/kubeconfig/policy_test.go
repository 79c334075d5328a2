package kubeconfig_test

import (
	"fmt"
	"testing"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kyma-project/kim/internal/kubeconfig"
)

var (
	issued = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	origin = kubeconfig.Origin{Cluster: "garden-kyma--a-external", Server: "https://api.a.example.org"}
	// Ten hours are granted, of a day that was asked for.
	stored = kubeconfig.Stored{Issued: issued, Expires: issued.Add(10 * time.Hour), Origin: origin}
	policy = kubeconfig.Policy{Lifetime: 24 * time.Hour, RotateAfter: 0.6}
)

func shootAt(name, address string) *gardener.Shoot {
	return &gardener.Shoot{
		ObjectMeta: metav1.ObjectMeta{Namespace: "garden-kyma", Name: name},
		Status:     gardener.ShootStatus{AdvertisedAddresses: []gardener.ShootAdvertisedAddress{{Name: "external", URL: address}}},
	}
}

func TestAKubeconfigNamesOneShoot(t *testing.T) {
	for cluster, want := range map[string]bool{
		"garden-kyma--a-external": true, "garden-kyma--a-internal": true,
		"garden-kyma--a-b-external": false, "garden-kyma--ab-external": false, "garden-dev--a-external": false, "": false,
	} {
		NewWithT(t).Expect(kubeconfig.Origin{Cluster: cluster}.Names("garden-kyma", "a")).To(Equal(want), cluster)
	}
}

func TestWhenAKubeconfigIsDue(t *testing.T) {
	rotatedAt := func(offset time.Duration) *gardener.Shoot {
		live := shootAt("a", origin.Server)
		live.Status.Credentials = &gardener.ShootCredentials{Rotation: &gardener.ShootCredentialsRotation{
			CertificateAuthorities: &gardener.CARotation{LastCompletionTime: new(metav1.NewTime(issued.Add(offset)))},
		}}
		return live
	}
	preparing := rotatedAt(-time.Minute)
	rotation := preparing.Status.Credentials.Rotation.CertificateAuthorities
	rotation.Phase, rotation.LastInitiationTime = gardener.RotationPreparing, new(metav1.NewTime(issued.Add(time.Minute)))
	for name, c := range map[string]struct {
		kubeconfig.Situation
		age         time.Duration
		due, urgent bool
	}{
		"young":                            {kubeconfig.Situation{Stored: stored}, 5*time.Hour + 59*time.Minute, false, false},
		"past its window":                  {kubeconfig.Situation{Stored: stored}, 8 * time.Hour, true, false},
		"near its expiry":                  {kubeconfig.Situation{Stored: stored}, 9*time.Hour + time.Minute, true, true},
		"expired":                          {kubeconfig.Situation{Stored: stored}, 11 * time.Hour, true, true},
		"forced":                           {kubeconfig.Situation{Stored: stored, Forced: true}, 0, true, true},
		"missing":                          {kubeconfig.Situation{Stored: kubeconfig.Inspect(nil, "config")}, 0, true, true},
		"of another Shoot":                 {kubeconfig.Situation{Stored: stored, Shoot: shootAt("b", origin.Server)}, 0, true, true},
		"of another address":               {kubeconfig.Situation{Stored: stored, Shoot: shootAt("a", "https://api.b.example.org")}, 0, true, true},
		"inherited, from before a new CA":  {kubeconfig.Situation{Stored: stored, Shoot: rotatedAt(time.Minute)}, time.Hour, true, true},
		"past its window, in Preparing":    {kubeconfig.Situation{Stored: stored, Shoot: preparing}, 8 * time.Hour, false, false},
		"near its expiry, in Preparing":    {kubeconfig.Situation{Stored: stored, Shoot: preparing}, 9*time.Hour + time.Minute, true, true},
		"inherited, from after the new CA": {kubeconfig.Situation{Stored: stored, Shoot: rotatedAt(-time.Minute)}, time.Hour, false, false},
	} {
		c.Now = issued.Add(c.age)
		decision := policy.Decide(c.Situation)
		NewWithT(t).Expect([]bool{decision.Cause != "", decision.Urgent}).To(Equal([]bool{c.due, c.urgent}), name)
	}
}

func TestAFleetOfOneMinuteRotatesEvenlyOverItsWindow(t *testing.T) {
	perSlot := map[time.Duration]int{}
	for i := range 12000 {
		next := policy.Decide(kubeconfig.Situation{Stored: stored, Name: fmt.Sprint("runtime-", i), Now: issued}).Next
		perSlot[next.Sub(issued.Add(6*time.Hour))/(10*time.Minute)]++
	}
	NewWithT(t).Expect(perSlot).To(And(HaveLen(12), HaveKey(time.Duration(0)), HaveEach(BeNumerically("~", 1000, 150))))
}

func TestAKubeconfigMayNotRunPluginsOrReadFiles(t *testing.T) {
	const template = `{current-context: c, contexts: [{name: c, context: {cluster: c, user: u}}], clusters: [{name: c, cluster: {%s}}], users: [{name: u, user: {%s}}]}`
	const server = `server: "https://127.0.0.1"`
	for _, c := range []struct{ cluster, user, want string }{
		{server, "exec: {command: plugin}", "it names a plugin or a file"},
		{server, "auth-provider: {name: oidc}", "it names a plugin or a file"},
		{server, "tokenFile: token", "it names a plugin or a file"},
		{server, "client-key: key", "it names a plugin or a file"},
		{server + ", certificate-authority: ca", "", "it names a plugin or a file"},
		{`server: "http://127.0.0.1"`, "", "no https server"},
		{server, "token: secret", "no working client certificate"},
		{server, "client-key-data: [secret]", "it is not a kubeconfig"},
	} {
		_, err := kubeconfig.Parse(fmt.Appendf(nil, template, c.cluster, c.user))
		NewWithT(t).Expect(err).To(MatchError(And(ContainSubstring(c.want), Not(ContainSubstring("secret")))))
	}
}
