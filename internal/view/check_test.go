package view_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kyma-project/kim/internal/view"
)

func reached() view.CheckFacts {
	return view.CheckFacts{
		RuntimeFacts: well(), Server: "https://api.c-1.kyma.example.org", MainLoginErr: errors.New("no garden"),
		Reach: view.Reach{Resolved: true, Connected: true, Verified: true, Accepted: true},
	}
}

func TestTheFirstStageThatFailsIsTheOneThatIsWrong(t *testing.T) {
	for name, c := range map[string]struct {
		reach     view.Reach
		secretErr error
		want      string
	}{
		"no name":                      {view.Reach{}, nil, "Wrong NotChecked NotChecked NotChecked"},
		"no connection":                {view.Reach{Resolved: true}, nil, "Passed Wrong NotChecked NotChecked"},
		"a broken handshake":           {view.Reach{Resolved: true, Connected: true}, nil, "Passed Passed Wrong NotChecked"},
		"another authority":            {view.Reach{Resolved: true, Connected: true, UnknownAuthority: true}, nil, "Passed Passed Wrong NotChecked"},
		"no right to know which":       {view.Reach{Resolved: true, Connected: true, UnknownAuthority: true}, errors.New("forbidden"), "Passed Passed NotChecked NotChecked"},
		"a refused certificate":        {view.Reach{Resolved: true, Connected: true, Verified: true, Unauthorized: true}, nil, "Passed Passed Passed Wrong"},
		"refused for want of one":      {view.Reach{Resolved: true, Connected: true, Verified: true, Unauthorized: true}, errors.New("forbidden"), "Passed Passed Passed NotChecked"},
		"a server that answers no 200": {view.Reach{Resolved: true, Connected: true, Verified: true}, nil, "Passed Passed Passed Wrong"},
	} {
		f := reached()
		f.Reach, f.SecretErr = c.reach, c.secretErr
		var results []string
		for _, check := range view.ChecksOf(f).Checks[:4] {
			results = append(results, string(check.Result))
			NewWithT(t).Expect(check.Repair != nil).To(Equal(check.Result == view.Wrong), name)
		}
		NewWithT(t).Expect(strings.Join(results, " ")).To(Equal(c.want), name)
	}
}

func TestAUserIsJudgedByTheNameThatEachLoginGives(t *testing.T) {
	const ada = "ada@example.org"
	dashed, unprefixed := view.Login{Name: "main", UsernamePrefix: "-"}, view.Login{Name: "kyma-oidc-0"}
	for name, c := range map[string]struct {
		user   string
		logins []view.Login
		bound  []string
		result view.Result
		words  string
	}{
		"bound":                    {ada, []view.Login{unprefixed}, []string{ada}, view.Passed, "An administrator through the login kyma-oidc-0"},
		"bound with the prefix":    {ada, []view.Login{dashed}, []string{"-" + ada}, view.Passed, `as "-ada@example.org"`},
		"bound without the prefix": {ada, []view.Login{dashed}, []string{ada}, view.Wrong, `list "-ada@example.org" as an administrator`},
		"one login of two":         {ada, []view.Login{dashed, unprefixed}, []string{ada}, view.Passed, "A prefix makes the name differ, so not through the login main"},
		"copied from a refusal":    {"-" + ada, []view.Login{dashed, unprefixed}, []string{ada}, view.Wrong, `list "-ada@example.org" as an administrator`},
		"listed and not bound":     {ada, []view.Login{unprefixed}, nil, view.Wrong, "<ReconcileAsIs>"},
		"in another letter case":   {"Ada@example.org", []view.Login{unprefixed}, []string{ada}, view.Wrong, "letter case"},
		"a stranger":               {"100%s", []view.Login{unprefixed}, []string{ada}, view.Wrong, `add "100%s" to the administrators`},
		"no login at all":          {ada, nil, []string{ada}, view.Wrong, "no login for its customer"},
	} {
		f := reached()
		f.User = &view.UserFacts{Name: c.user, Logins: c.logins, Administrator: map[string]bool{}}
		for _, asked := range f.User.Names() {
			f.User.Administrator[asked] = slices.Contains(c.bound, asked)
		}
		checks := view.ChecksOf(f).Checks
		last := checks[len(checks)-1]
		NewWithT(t).Expect(last.Result).To(Equal(c.result), name)
		NewWithT(t).Expect(last.Message+" "+spelled(last.Repair)).To(ContainSubstring(c.words), name)
	}
}
