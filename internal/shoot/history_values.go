package shoot

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/runtimecopy"
)

// The limits in bytes of one value in a history's entry, of all its values with their fields, and of an author.
const maxValue, maxValues, maxAuthor, maxReason = 120, 1000, 200, 500

// loginPathPrefix begins the path of a change to the authentication ConfigMap.
const loginPathPrefix = "configMap["

// mayBeSecret matches a field's path or its value. Extensions, annotations and labels take any content, so it errs on the safe side.
var mayBeSecret = regexp.MustCompile(`(?i)secret|token|passw|credential|key|cert|auth|annotations|labels|taints|://[^/]*@|://.*\?`)

// Summarize returns what a history's entry says of some changes: all their fields, and the values that are short and no secret.
func Summarize(changes []Change) (fields string, values []kimv1.ValueChange) {
	for _, change := range changes {
		notable := slices.ContainsFunc(notableAnnotations, func(key string) bool { return change.Path == "metadata.annotations."+key })
		if strings.HasPrefix(change.Path, loginPathPrefix) {
			values = append(values, mainLoginValues(change)...)
		} else if notable || !mayBeSecret.MatchString(change.Path+" "+change.From+" "+change.To) {
			values = append(values, kimv1.ValueChange{Field: change.Path, Old: change.From, New: change.To})
		}
	}
	fields = strings.Join(Paths(changes), ", ")
	if len(fields) > maxHistoryText {
		count := fmt.Sprintf(" (%d fields in all)", len(changes))
		fields = kimv1.Shorten(fields, maxHistoryText-len(count)) + count
	}
	return fields, ShortValues(values)
}

// ShortValues returns as many of the short values as fit in an entry.
func ShortValues(values []kimv1.ValueChange) (kept []kimv1.ValueChange) {
	for _, value := range values {
		if max(len(value.Old), len(value.New)) <= maxValue && withinLimits(append(slices.Clip(kept), value)) {
			kept = append(kept, value)
		}
	}
	return kept
}

// ChangesMainLogin tells whether the fields of a history's entry include the authentication ConfigMap.
func ChangesMainLogin(operation kimv1.Operation) bool {
	return strings.Contains(operation.Changes, loginPathPrefix) ||
		slices.ContainsFunc(operation.Values, func(value kimv1.ValueChange) bool { return strings.HasPrefix(value.Field, mainLoginName) })
}

const mainLoginName = "mainLogin"

func mainLoginValues(change Change) []kimv1.ValueChange {
	from, to := loginsIn(change.From), loginsIn(change.To)
	var values []kimv1.ValueChange
	names := func(logins []kimv1.OIDCConfig) string {
		var all []string
		for _, login := range logins {
			all = append(all, LoginName(login.IssuerURL, login.ClientID))
		}
		return string(encode(strings.Join(all, ", ")))
	}
	if names(from) != names(to) {
		values = append(values, kimv1.ValueChange{Field: mainLoginName, Old: names(from), New: names(to)})
	}
	if len(from) == 1 && len(to) == 1 {
		values = append(values, NamingValues(mainLoginName, from[0], to[0])...)
	}
	return values
}

// NamingValues are the changes to how a login names its users, which are the usual cause of a lockout.
func NamingValues(login string, from, to kimv1.OIDCConfig) (values []kimv1.ValueChange) {
	naming := func(config kimv1.OIDCConfig) kimv1.OIDCConfig {
		return kimv1.OIDCConfig{UsernameClaim: config.UsernameClaim, UsernamePrefix: config.UsernamePrefix, GroupsClaim: config.GroupsClaim, GroupsPrefix: config.GroupsPrefix}
	}
	for _, change := range DiffOf(login, naming(from), naming(to)) {
		values = append(values, kimv1.ValueChange{Field: change.Path, Old: change.From, New: change.To})
	}
	return values
}

// loginsIn returns those in one side of a loginChange, or none if that cannot be read.
func loginsIn(side string) []kimv1.OIDCConfig {
	var content string
	if json.Unmarshal([]byte(side), &content) != nil {
		return nil
	}
	logins, err := ReadMainLogins(&corev1.ConfigMap{Data: map[string]string{LoginKey: content}})
	if err != nil {
		return nil
	}
	return logins.Configs()
}

// LoginName is how a history calls a login.
func LoginName(issuerURL, clientID string) string {
	return runtimecopy.WithoutUserInformation(issuerURL) + " (client " + clientID + ")"
}

// withinLimits tells whether Summarize could have returned the values.
func withinLimits(values []kimv1.ValueChange) bool {
	size := 0
	for _, value := range values {
		size += max(1, len(value.Field+value.Old+value.New))
	}
	return size <= maxValues
}

// ShortAuthor cuts what a person may have written by hand.
func ShortAuthor(author kimv1.Author) kimv1.Author {
	return kimv1.Author{By: kimv1.Shorten(author.By, maxAuthor), Reason: kimv1.Shorten(author.Reason, maxReason)}
}

// LatestManagers returns the field managers that have written last, with the fields only of a person. Their times are in whole seconds, so there can be several.
func LatestManagers(entries []metav1.ManagedFieldsEntry) (latest []metav1.ManagedFieldsEntry) {
	for _, entry := range entries {
		if entry.Time == nil || entry.Subresource == "status" || len(latest) > 0 && entry.Time.Before(latest[0].Time) {
			continue
		}
		if len(latest) > 0 && latest[0].Time.Before(entry.Time) {
			latest = latest[:0]
		}
		kept := metav1.ManagedFieldsEntry{Manager: entry.Manager, Time: entry.Time}
		if !isOperatorOrGardener(entry) && !slices.Contains(earlierOperators, entry.Manager) {
			kept.FieldsV1 = entry.FieldsV1
		}
		latest = append(latest, kept)
	}
	return latest
}

// AuthorAmong names each of some field managers, since any of them may have made the change.
func AuthorAmong(entries []metav1.ManagedFieldsEntry) kimv1.Author {
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Manager)
	}
	slices.Sort(names)
	return ShortAuthor(kimv1.Author{By: strings.Join(slices.Compact(names), " or ")})
}
