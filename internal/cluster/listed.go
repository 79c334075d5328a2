package cluster

import (
	"cmp"
	"slices"
	"strings"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// Listed holds digests of the administrators or the logins that a Runtime lists. They tell access that an edit has
// removed from access that a restored Runtime has never heard of.
type Listed []listedEntry

// A listedEntry is stored as <who>/<how>. For a login, these stand for its issuer and client, and for all of its fields.
type listedEntry struct{ who, how string }

// sharedTenant stands for the fields of the shared tenant, which can change without an edit.
const sharedTenant = "shared"

// maxListed bounds a record through a long hold with many edits.
const maxListed = 4000

// Listed returns the digests of the administrators.
func (a Administrators) Listed() (listed Listed) {
	for _, user := range a {
		listed = append(listed, listedEntry{who: shoot.Hash(user)})
	}
	return listed
}

// Listed returns the digests of the logins, which are the Runtime's.
func (l Logins) Listed(rt *kimv1.Runtime) (listed Listed) {
	for _, login := range l {
		entry := listedEntry{who: login.identity(), how: shoot.Hash(login)}
		if rt.UsesSharedTenant() {
			entry.how = sharedTenant
		}
		if !login.skipped() {
			listed = append(listed, entry)
		}
	}
	return listed
}

func (l Login) identity() string {
	return shoot.Hash([]string{l.IssuerURL, l.ClientID})
}

// ParseListed reads what String has written.
func ParseListed(text string) (listed Listed) {
	for word := range strings.FieldsSeq(text) {
		if who, how, _ := strings.Cut(word, "/"); word != NoContent {
			listed = append(listed, listedEntry{who: who, how: how})
		}
	}
	return listed
}

// String is never empty, so that an empty list can be told from a record without one.
func (l Listed) String() string {
	words := make([]string, len(l))
	for i, entry := range l {
		words[i] = strings.TrimSuffix(entry.who+"/"+entry.how, "/")
	}
	return cmp.Or(strings.Join(words, " "), NoContent)
}

// With adds the later entries that are new.
func (l Listed) With(later Listed) Listed {
	both := slices.Concat(l, slices.DeleteFunc(slices.Clone(later), func(entry listedEntry) bool { return slices.Contains(l, entry) }))
	return both[max(0, len(both)-maxListed):]
}

// Without returns the entries that the later list has dropped or changed.
func (l Listed) Without(later Listed) Listed {
	stillShared := slices.ContainsFunc(later, func(entry listedEntry) bool { return entry.how == sharedTenant })
	return slices.DeleteFunc(slices.Clone(l), func(entry listedEntry) bool {
		return slices.Contains(later, entry) || entry.how == sharedTenant && stillShared
	})
}

func (l Listed) has(who string) bool {
	return slices.ContainsFunc(l, func(entry listedEntry) bool { return entry.who == who })
}

// A Revocation says how far taking access away may go.
type Revocation struct {
	// OnlyRemoved spares all that is not in Removed. Otherwise, all goes that the Runtime does not list.
	OnlyRemoved bool
	Removed     Listed
	// GrantsFollow says that Apply runs right afterwards.
	GrantsFollow bool
}

func (r Revocation) covers(who string) bool {
	return !r.OnlyRemoved || r.Removed.has(who)
}
