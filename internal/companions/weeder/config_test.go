package weeder

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

const oneService = "servicesAndDependantSelectors:\n  etcd:\n    podSelectors:\n    - matchLabels: {role: api}\n"

func load(t *testing.T, text string) (Config, error) {
	path := filepath.Join(t.TempDir(), "config.yaml")
	NewWithT(t).Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return LoadConfig(path)
}

func TestAValidConfigurationIsRead(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"defaults":       {oneService, "{5m0s map[etcd:[role=api]]}"},
		"other spelling": {strings.Replace(oneService, "And", "To", 1), "{5m0s map[etcd:[role=api]]}"},
		"BOM and CRLF":   {"\ufeffwatchDuration: 90s\r\n" + strings.ReplaceAll(oneService, "\n", "\r\n"), "{1m30s map[etcd:[role=api]]}"},
		"two selectors":  {oneService + "    - matchExpressions: [{key: tier, operator: Exists}]", "{5m0s map[etcd:[role=api tier]]}"},
	} {
		t.Run(name, func(t *testing.T) {
			config, err := load(t, c.text)
			NewWithT(t).Expect(fmt.Sprint(config), err).To(Equal(c.want))
		})
	}
}

func TestAnInvalidConfigurationIsRefusedWithItsCause(t *testing.T) {
	selector := func(text string) string { return strings.Replace(oneService, "matchLabels: {role: api}", text, 1) }
	for _, c := range []struct{ text, want string }{
		{"", "the file is empty"},
		{"watchDuration: 5m", "servicesAndDependantSelectors: Required value: name at least one Service"},
		{"servicesToDependantSelectors: {}", "servicesToDependantSelectors: Required value"},
		{oneService + strings.Replace(oneService, "And", "To", 1), "keep one of the two"},
		{oneService + oneService, "already set"},
		{strings.Replace(oneService, "etcd", "Etcd", 1), `"Etcd": not the name of a Service`},
		{"servicesAndDependantSelectors: {etcd: }", "etcd.podSelectors: Required value"},
		{selector(""), "podSelectors[0]: Required value: an empty selector would match every pod"},
		{selector("{}"), "an empty selector"},
		{selector("{matchLabels: {}, matchExpressions: []}"), "an empty selector"},
		{selector("matchExpressions: [{key: role, operator: Is, values: [a]}]"), `operator: Invalid value: "Is"`},
		{selector("matchExpressions: [{key: role, operator: In}]"), "values: Required value"},
		{selector("matchLabels: {role: a b}"), `Invalid value: "a b"`},
		{selector("matchLabels: {role: }"), "matchLabels[role]: Required value"},
		{oneService + "watch\u200bDuration: 1m", `unknown key watch\u200bDuration`},
		{selector("matchLabels: {role: true}"), "matchLabels.role: want text in quotes"},
		{selector("{matchLabels: {a: b}, matchExpression: []}"), "unknown key servicesAndDependantSelectors.etcd.podSelectors[0].matchExpression"},
		{oneService + "watchduration: 1m", "unknown key watchduration"},
		{oneService + "watchDuration: 0s", `watchDuration: Invalid value: "0s": want a positive duration`},
		{oneService + "watchDuration: -1m", "want a positive duration"},
		{oneService + "watchDuration: 5 minutes", "want a positive duration"},
		{oneService + "watchDuration: 300", "watchDuration: want text in quotes"},
	} {
		t.Run(c.want, func(t *testing.T) {
			_, err := load(t, c.text)
			NewWithT(t).Expect(err).To(MatchError(And(ContainSubstring("config.yaml: "), ContainSubstring(c.want))))
		})
	}
}

func TestAnySelectorMayMatch(t *testing.T) {
	g := NewWithT(t)
	config, err := load(t, oneService+"    - matchLabels: {role: backup}")
	g.Expect(config.WatchDuration, err).To(Equal(5 * time.Minute))
	for role, want := range map[string]bool{"api": true, "backup": true, "scheduler": false} {
		g.Expect(config.dependsOn("etcd", map[string]string{"role": role})).To(Equal(want), role)
	}
}
