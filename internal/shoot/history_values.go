package shoot

import (
	"encoding/json"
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

// mayBeSecret matches a field's path or its value. Extensions and annotations take any content, so it errs on the safe side.
var mayBeSecret = regexp.MustCompile(`(?i)secret|token|passw|credential|key|cert|auth|annotations|://[^/]*@|://.*\?`)

// Summarize returns what a history's entry says of some changes: all their fields, and the values that are short and no secret.
func Summarize(changes []Change) (fields string, values []kimv1.ValueChange) {
	size := 0
	for _, change := range changes {
		value := kimv1.ValueChange{Field: change.Path, Old: change.From, New: change.To}
		shown := !mayBeSecret.MatchString(change.Path + " " + change.From + " " + change.To)
		if strings.HasPrefix(change.Path, loginPathPrefix) {
			value.Old, value.New = loginsIn(change.From), loginsIn(change.To)
			shown = value.Old != value.New
		}
		shown = shown || slices.ContainsFunc(notableAnnotations, func(key string) bool { return change.Path == "metadata.annotations."+key })
		if shown && max(len(value.Old), len(value.New)) <= maxValue && size+len(value.Field+value.Old+value.New) <= maxValues {
			values, size = append(values, value), size+len(value.Field+value.Old+value.New)
		}
	}
	return kimv1.Shorten(strings.Join(Paths(changes), ", "), maxHistoryText), values
}

// loginsIn names the logins in one side of a loginChange, as JSON. It is empty if there are none.
func loginsIn(side string) string {
	var content string
	if json.Unmarshal([]byte(side), &content) != nil {
		return ""
	}
	logins, err := ReadMainLogins(&corev1.ConfigMap{Data: map[string]string{LoginKey: content}})
	if err != nil {
		return ""
	}
	var names []string
	for _, login := range logins.Configs() {
		names = append(names, LoginName(login.IssuerURL, login.ClientID))
	}
	return string(encode(strings.Join(names, ", ")))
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

// LatestManagers returns the field managers that have written last, without their fields. Their times are in whole seconds, so there can be several.
func LatestManagers(entries []metav1.ManagedFieldsEntry) (latest []metav1.ManagedFieldsEntry) {
	for _, entry := range entries {
		if entry.Time == nil || entry.Subresource == "status" || len(latest) > 0 && entry.Time.Before(latest[0].Time) {
			continue
		}
		if len(latest) > 0 && latest[0].Time.Before(entry.Time) {
			latest = latest[:0]
		}
		latest = append(latest, metav1.ManagedFieldsEntry{Manager: entry.Manager, Time: entry.Time})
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
