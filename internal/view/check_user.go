package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// UserFacts are what a cluster says of a user.
type UserFacts struct {
	// Name is as the person has given it, with or without a login's prefix.
	Name string
	// Logins are those that the cluster has for its customer.
	Logins []Login
	// Administrator has the authorizer's answer for each of Names. It is nil if the cluster was not asked.
	Administrator map[string]bool
	Err           error
}

// bare is the name without a prefix, which it has if it was copied from the API server's refusal.
func (u UserFacts) bare() string {
	for _, login := range u.Logins {
		if name, found := strings.CutPrefix(u.Name, login.UsernamePrefix); found && login.UsernamePrefix != "" {
			return name
		}
	}
	return u.Name
}

// Names are those to ask the authorizer about: the bare name, and the one that each login makes of it.
func (u UserFacts) Names() []string {
	names := []string{u.bare()}
	for _, login := range u.Logins {
		names = append(names, login.UsernamePrefix+u.bare())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (f CheckFacts) userCheck() Check {
	const name = "User"
	u, bare := f.User, f.User.bare()
	if u.Err != nil {
		return notChecked(name, u.Err.Error())
	}
	if u.Administrator == nil {
		return notChecked(name, notInside)
	}
	var allowed, refused []string
	var refusedName string
	for _, login := range u.Logins {
		seenAs := login.UsernamePrefix + bare
		way := fmt.Sprintf("the login %s, as %q from the claim %s", login.Name, seenAs, login.UsernameClaim)
		if u.Administrator[seenAs] {
			allowed = append(allowed, way)
		} else {
			refused, refusedName = append(refused, way), seenAs
		}
	}
	// A name with a prefix says which login the user takes, so another one is of no help.
	namesRefusedLogin := u.Name != bare && !u.Administrator[u.Name]
	if namesRefusedLogin {
		refusedName = u.Name
	}
	switch {
	case len(u.Logins) == 0:
		return f.wrong(name, "The cluster has no login for its customer", say("The customer has to add an OIDC configuration to their instance."))
	case len(refused) == 0:
		return passed(name, "An administrator through %s", strings.Join(allowed, "; and "))
	case len(allowed) > 0 && !namesRefusedLogin:
		return passed(name, "An administrator through %s. A prefix makes the name differ, so not through %s", strings.Join(allowed, "; and "), strings.Join(refused, "; nor "))
	case len(allowed) > 0 || u.Administrator[bare]:
		return f.wrong(name, "A prefix makes the name differ from the one that is bound, so the user is no administrator through "+strings.Join(refused, "; nor "),
			plain("The customer has to list "+strconv.Quote(refusedName)+" as an administrator, or change the login's usernamePrefix."))
	}
	return f.wrong(name, "No administrator through "+strings.Join(refused, "; nor ")+". The user's groups were not asked about", f.repairOfUser(refusedName))
}

func (f CheckFacts) repairOfUser(seenAs string) template {
	listed := f.Runtime.Spec.Security.Administrators
	if slices.ContainsFunc(f.User.Names(), func(name string) bool { return slices.Contains(listed, name) }) {
		return f.onceUnblocked(say("The Runtime lists the user. Run %s, which puts the binding back now.", ReconcileAsIs))
	}
	if i := slices.IndexFunc(listed, func(name string) bool { return equalsAny(strings.TrimSpace(name), f.User.Names()...) }); i >= 0 {
		return plain(fmt.Sprintf("The Runtime lists %q, and letter case and blanks count. The customer has to list the name exactly as the token has it.", listed[i]))
	}
	return plain("The customer has to add " + strconv.Quote(seenAs) + " to the administrators of their instance.")
}
