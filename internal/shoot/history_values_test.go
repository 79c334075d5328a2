package shoot_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kyma-project/kim/internal/shoot"
)

func TestTheHistoryHasOnlyValuesThatAreShortAndNoSecret(t *testing.T) {
	for change, shown := range map[shoot.Change]bool{
		{Path: "spec.provider.workers[a].maximum", From: "3", To: "5"}:                              true,
		{Path: "spec.extensions[acl].providerConfig.rule.cidrs", To: `["192.0.2.0/24"]`}:            true,
		{Path: "metadata.annotations.shoot.gardener.cloud/ignore", To: `"true"`}:                    true,
		{Path: "metadata.labels.pw", To: `"hunter2"`}:                                               false,
		{Path: "metadata.annotations.note", To: `"anything"`}:                                       false,
		{Path: "spec.extensions[x].providerConfig.clientSecret", To: `"abc"`}:                       false,
		{Path: "spec.extensions[x]", From: `{"providerConfig":{"password":"abc"}}`}:                 false,
		{Path: "spec.extensions[x].providerConfig.remoteURL", To: `"https://me:abc@example.org"`}:   false,
		{Path: "spec.extensions[x].providerConfig.remoteURL", To: `"https://example.org/?sig=abc"`}: false,
		{Path: "spec.provider.workers[a].sysctls.b", To: `"` + strings.Repeat("x", 200) + `"`}:      false,
	} {
		fields, values := shoot.Summarize([]shoot.Change{change})
		g := NewWithT(t)
		g.Expect(fields).To(Equal(change.Path))
		g.Expect(values).To(HaveLen(map[bool]int{true: 1}[shown]), "%v", change)
	}
}
