package view

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// CheckFacts are what a look at a cluster has found.
type CheckFacts struct {
	RuntimeFacts

	// Server is the URL that was tried. It is empty if none is known.
	Server string
	Reach  Reach
	// SecretErr is why the kubeconfig could not be read. The server was then tried without one.
	SecretErr error

	// Administrators and Logins are nil unless the cluster has accepted the kubeconfig.
	Administrators, Logins *Comparison
	// MainLoginErr says why MainLogins could not be read, and MainLoginProblem why they cannot work.
	MainLoginErr     error
	MainLoginProblem string

	// User is nil, and From is not valid, unless a person has asked about them.
	User *UserFacts
	From netip.Addr
}

// Reach says how far a request to the API server came. Each stage implies those before it.
type Reach struct {
	Resolved, Connected, Verified, Accepted bool
	// UnknownAuthority and Unauthorized are two kinds of Cause.
	UnknownAuthority, Unauthorized bool
	Cause                          string
}

// A Comparison is that of what a cluster has with what its Runtime asks for.
type Comparison struct {
	Missing, Surplus []string
	Err              error
}

// Result is that of one check, or of all.
type Result string

// The results, the worst last.
const (
	Passed     Result = "Passed"
	NotChecked Result = "NotChecked"
	Wrong      Result = "Wrong"
)

// A Check is one thing that was tried.
type Check struct {
	Name    string `json:"name"`
	Result  Result `json:"result"`
	Message string `json:"message"`
	Repair  Advice `json:"-"`
}

// Checks is the report of a look at a cluster.
type Checks struct {
	Name   string  `json:"name"`
	Server string  `json:"apiServer,omitempty"`
	Result Result  `json:"result"`
	Checks []Check `json:"-"`
}

func passed(name, format string, values ...any) Check {
	return Check{Name: name, Result: Passed, Message: fmt.Sprintf(format, values...)}
}

func notChecked(name, cause string) Check {
	return Check{Name: name, Result: NotChecked, Message: "Not checked: " + cause}
}

func (f CheckFacts) wrong(name, message string, repair template) Check {
	return Check{Name: name, Result: Wrong, Message: message, Repair: repair.about(f.Runtime.Name)}
}

// ChecksOf judges the facts in the order in which a customer's request meets them.
func ChecksOf(f CheckFacts) Checks {
	checks := slices.Concat(f.reachChecks(), []Check{f.kubeconfigCheck(), f.administratorsCheck(), f.mainLoginCheck(), f.loginsCheck()}, f.healthChecks())
	if f.From.IsValid() {
		checks = append(checks, f.addressCheck())
	}
	if f.User != nil {
		checks = append(checks, f.userCheck())
	}
	report := Checks{Name: f.Runtime.Name, Server: f.Server, Result: Passed, Checks: checks}
	for _, worse := range []Result{NotChecked, Wrong} {
		if slices.ContainsFunc(checks, func(c Check) bool { return c.Result == worse }) {
			report.Result = worse
		}
	}
	return report
}

func (f CheckFacts) reachChecks() []Check {
	const name, connection, tls = "Name", "Connection", "TLS"
	const earlier = "an earlier step has failed"
	r, repair := f.Reach, f.repairOfReach()
	checks := []Check{passed(name, "%s resolves", addressOf(f.Server).host), passed(connection, "The server accepts connections"), passed(tls, "Its certificate is valid, and from the cluster's authority")}
	switch {
	case f.Server == "" && !f.Runtime.Provisioned():
		return []Check{f.wrong(name, "The cluster has no API server yet", say("See %s.", Describe)), notChecked(connection, earlier), notChecked(tls, earlier)}
	case f.Server == "":
		return []Check{notChecked(name, unknownServer), notChecked(connection, unknownServer), notChecked(tls, unknownServer)}
	case !r.Resolved:
		return []Check{f.wrong(name, r.Cause, repair), notChecked(connection, earlier), notChecked(tls, earlier)}
	case !r.Connected:
		return []Check{checks[0], f.wrong(connection, r.Cause, repair), notChecked(tls, earlier)}
	case r.UnknownAuthority && f.withoutKubeconfig():
		checks[2] = notChecked(tls, "the server shows a certificate, and only the kubeconfig says which authority it should be from")
	case r.UnknownAuthority:
		checks[2] = f.wrong(tls, r.Cause, say("Run %s for a kubeconfig with the present authority. The customer needs a new one too.", Rotate))
	case !r.Verified:
		checks[2] = f.wrong(tls, r.Cause, repair)
	}
	return checks
}

const unknownServer = "neither the status, the garden nor a kubeconfig has given the API server's URL"

// repairOfReach names the ACL, which ends a connection from another address before or during the handshake.
func (f CheckFacts) repairOfReach() template {
	switch {
	case f.running().Hibernated:
		return say("The cluster is hibernated. Wake the Shoot up in the garden.")
	case f.Reach.Resolved && len(f.access().ACL.Value) > 0:
		return say("The cluster has an ACL, so make sure that it admits this machine. If it does, see %s, and tell Gardener's operators.", Describe)
	}
	return say("Make sure that this machine reaches other clusters. If it does, see %s, and tell Gardener's operators.", Describe)
}

func (f CheckFacts) withoutKubeconfig() bool {
	return f.SecretErr != nil || f.kubeconfigProblem() != ""
}

func (f CheckFacts) kubeconfigCheck() Check {
	const name = "Kubeconfig"
	rotate := say("Run %s.", Rotate)
	switch {
	case f.SecretErr != nil:
		return notChecked(name, f.SecretErr.Error())
	case f.kubeconfigProblem() != "" && !f.Runtime.Provisioned():
		return notChecked(name, "there is none yet")
	case f.kubeconfigProblem() != "":
		return f.wrong(name, "KCP's kubeconfig cannot be used: "+f.kubeconfigProblem(), rotate)
	case !f.Reach.Verified:
		return notChecked(name, "the API server was not reached")
	case f.Reach.Unauthorized:
		return f.wrong(name, "The cluster does not accept KCP's kubeconfig", rotate)
	case !f.Reach.Accepted:
		return f.wrong(name, f.Reach.Cause, say("The API server is in trouble. See %s, and tell Gardener's operators.", Describe))
	}
	return passed(name, "The cluster accepts KCP's kubeconfig, which expires in %s", Span(f.Now, f.Kubeconfig.Expires))
}

const notInside = "that needs a kubeconfig which the cluster accepts"

// compared judges what the operator keeps inside the cluster. The formats take the missing and the surplus names.
func (f CheckFacts) compared(name string, c *Comparison, missingFormat, surplusFormat string, good Check) Check {
	if c == nil {
		return notChecked(name, notInside)
	}
	if c.Err != nil {
		return notChecked(name, c.Err.Error())
	}
	var faults []string
	if len(c.Missing) > 0 {
		faults = append(faults, fmt.Sprintf(missingFormat, strings.Join(c.Missing, ", ")))
	}
	if len(c.Surplus) > 0 {
		faults = append(faults, fmt.Sprintf(surplusFormat, strings.Join(c.Surplus, ", ")))
	}
	if len(faults) == 0 {
		return good
	}
	return f.wrong(name, strings.Join(faults, ". "), f.onceUnblocked(say("Run %s, which puts them back now.", ReconcileAsIs)))
}

// onceUnblocked keeps a repair for a Runtime on which the operator would carry it out.
func (f CheckFacts) onceUnblocked(repair template) template {
	switch {
	case f.Runtime.Suspended():
		return say("The Runtime is suspended, so nothing is added. Run %s.", Resume)
	case f.Runtime.Status.State != kimv1.StateReady:
		return say("The operator is not done with the Runtime. See %s.", Describe)
	}
	return repair
}

func (f CheckFacts) administratorsCheck() Check {
	const name = "Administrators"
	good := passed(name, "Each one that the Runtime lists is bound, and no binding of ours has another")
	if len(f.Runtime.Spec.Security.Administrators) == 0 {
		good = passed(name, "The Runtime lists none, and we have bound none")
	}
	return f.compared(name, f.Administrators, "Not bound to cluster-admin: %s", "Bound by us, and not in the Runtime: %s", good)
}

func (f CheckFacts) loginsCheck() Check {
	const name = "Additional logins"
	return f.compared(name, f.Logins, "Missing or changed in the cluster: the login with the client %s", "Not as the Runtime asks: the OpenIDConnect %s", passed(name, "As the Runtime asks"))
}

func (f CheckFacts) mainLoginCheck() Check {
	const name = "Main login"
	own, repair := f.Runtime.Spec.Shoot.Kubernetes.KubeAPIServer.OidcConfig, f.onceUnblocked(say("Run %s to see what a forced update changes, and %s to make it.", Diff, Reconcile))
	switch {
	case f.MainLoginErr != nil:
		return notChecked(name, f.MainLoginErr.Error())
	case f.MainLoginProblem != "":
		return f.wrong(name, f.MainLoginProblem, repair)
	case len(f.MainLogins) > 1:
		return f.wrong(name, "The Shoot's authentication ConfigMap holds several logins, and the operator writes one: "+f.mainIssuers(), repair)
	case !own.Complete() && !f.OperatorLogin.Complete():
		return notChecked(name, "the Shoot's is from "+f.mainIssuers()+", and the operators' login is not known")
	case !own.Complete() && !f.MainLogins.Has(f.OperatorLogin):
		return f.wrong(name, "The Runtime has none of its own, and the Shoot's is not the one in the operator's configuration. It is from "+f.mainIssuers(), repair)
	case !own.Complete():
		return passed(name, "The Runtime has none of its own, and the Shoot has the operators', from %s", f.mainIssuers())
	case !f.MainLogins.Has(own):
		return f.wrong(name, "The Shoot's authentication ConfigMap does not hold the Runtime's login", repair)
	}
	return passed(name, "The Shoot's authentication ConfigMap holds the Runtime's login")
}

func (f CheckFacts) mainIssuers() string {
	var issuers []string
	for _, login := range f.MainLogins.Configs() {
		issuers = append(issuers, LoginOf(MainLogin, login).Issuer)
	}
	return strings.Join(issuers, ", ")
}

// healthChecks adds what Gardener knows, if that is bad. A cluster that answers may still have no node.
func (f CheckFacts) healthChecks() []Check {
	const name = "Health"
	switch running := f.running(); {
	case running.Hibernated:
		return []Check{f.wrong(name, "The cluster is hibernated", say("Wake the Shoot up in the garden."))}
	case running.Health.Sick():
		return []Check{f.wrong(name, "Gardener reports: "+shoot.Symptoms(running), say("See %s.", Describe))}
	}
	return nil
}

func (f CheckFacts) addressCheck() Check {
	name, acl := "Address", f.access().ACL
	admitting := func(ranges []string) int {
		return slices.IndexFunc(ranges, func(text string) bool {
			prefix, err := netip.ParsePrefix(text)
			return err == nil && prefix.Contains(f.From.Unmap())
		})
	}
	i := admitting(acl.Value)
	switch {
	case acl.Source != FromGarden:
		asked := "does not admit it"
		if len(acl.Value) == 0 || i >= 0 {
			asked = "admits it"
		}
		return notChecked(name, "the ACL in force is on the Shoot, which was not read; the Runtime "+asked)
	case len(acl.Value) == 0:
		return passed(name, "The Shoot has no ACL, so it admits %s", f.From)
	case i >= 0:
		return passed(name, "The ACL admits %s, in %s", f.From, acl.Value[i])
	case admitting(shoot.AllowedCIDRs(f.Runtime)) >= 0:
		return f.wrong(name, fmt.Sprintf("The Runtime admits %s, and the Shoot's ACL does not", f.From), f.onceUnblocked(say("Run %s to see the difference, and %s to apply it.", Diff, Reconcile)))
	}
	return f.wrong(name, fmt.Sprintf("%s is in none of the ACL's %s", f.From, Count(len(acl.Value), "range")),
		say("The customer has to add the address to their instance's ACL, or connect from one that %s lists.", Describe))
}
