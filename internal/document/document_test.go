package document_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/kyma-project/kim/internal/document"
)

func nested(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }

func TestReadGivesEachDocumentAsJSON(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"nothing":                {"# a\n---\n", `null`},
		"anchors and merges":     {"a: &a {x: 1}\nb: *a\nc: {<<: *a, z: 2}", `[{"a":{"x":1},"b":{"x":1},"c":{"x":1,"z":2}}]`},
		"carriage returns":       {"a: 1\r---\rb: 2\r", `[{"a":1},{"b":2}]`},
		"a quoted key":           {`"a": 1`, `[{"a":1}]`},
		"flow style":             {"{a: 'https://b'}", `[{"a":"https://b"}]`},
		"a path in flow style":   {"[/a, /b]", `[["/a","/b"]]`},
		"a comment after JSON":   {`{"a": "#"} # b`, `[{"a":"#"}]`},
		"a comment inside text":  {"a: |\n  # b\n", `[{"a":"# b\n"}]`},
		"JSON values in a row":   {"{\"a\":\"\\/\"}\n# b\n[1]", `[{"a":"/"},[1]]`},
		"JSON at the most depth": {nested(100), "[" + nested(100) + "]"},
		"YAML at the most depth": {strings.Repeat("- ", 100) + "1", strings.Repeat("[", 101) + "1" + strings.Repeat("]", 101)},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			documents, err := document.Read(strings.NewReader(c.text))
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(json.Marshal(append([]json.RawMessage(nil), documents...))).To(MatchJSON(c.want))
		})
	}
}

func TestReadNamesTheCause(t *testing.T) {
	const aliases = "aliases expand to more than the limit of 4 MiB"
	doubling := "a0: &a0 []\n"
	for i := range 60 {
		doubling += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	repeating := func(times int) string {
		return "a: &a " + strings.Repeat("x", 50_000) + "\nb: [" + strings.Repeat("*a,", times) + "]\n"
	}
	for name, c := range map[string]struct{ text, want string }{
		"nested aliases":            {doubling, aliases},
		"a repeated large scalar":   {repeating(50_000), aliases},
		"aliases in many documents": {strings.Repeat(repeating(50)+"---\n", 10), "document 2: " + aliases},
		"an anchor inside itself":   {"&a [*a]", "limit of 100 levels"},
		"deep JSON":                 {nested(101), "limit of 100 levels"},
		"deep YAML":                 {strings.Repeat("- ", 101) + "1", "limit of 100 levels"},
		"too large":                 {strings.Repeat(" ", document.MaxSize+1), "limit of 16 MiB"},
		"Latin-1 in YAML":           {"a: \xe4b", "UTF-8"},
		"Latin-1 in JSON":           {"{\"a\": \"\xe4b\"}", "UTF-8"},
		"text after the document":   {"{a: 1}\n{b: 2}", "expected <document start>"},
		"a comment above JSON":      {"// a\n{}", "line 1 has a comment"},
		"a comment inside JSON":     {"{\"a\": 1,\n /* b */ \"c\": 2}", "line 2 has a comment"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := document.Read(strings.NewReader(c.text))
			NewWithT(t).Expect(err).To(MatchError(ContainSubstring(c.want)))
		})
	}
}

func TestYAMLIsTheLibrarysForOrdinaryValues(t *testing.T) {
	for _, value := range []any{
		nil, "", "yes", "0123", "a: b", "<a & b>", "ä 😀", "two\nlines\n", strings.Repeat("long text ", 30),
		1, 1.5, 1e21, int64(math.MinInt64), uint64(math.MaxUint64), []byte("a"), []string{},
		map[string]any{"a10": nil, "a9": []any{map[string]bool{"b": true}}},
	} {
		want, err := yaml.Marshal(value)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		NewWithT(t).Expect(document.YAML(value)).To(Equal(want))
	}
}

func TestYAMLKeepsAnyText(t *testing.T) {
	texts := []string{"\u009c", "\u0085", "\u2028", "\u2029", "\x00", "\x7f", "\ufeff", "\uffff", "\u00a0", "😀", "\n", "\r", "\t", " ", "a", "<<", "'", `"`, `\`, "#", ": ", "- ", "---", "~"}
	pieces, random := len(texts), rand.New(rand.NewSource(1))
	for range 5000 {
		var text string
		for range 2 + random.Intn(4) {
			text += texts[random.Intn(pieces)]
		}
		texts = append(texts, text)
	}
	g := NewWithT(t)
	for _, text := range texts {
		want := map[string][]string{text: {text}}
		encoded, err := document.YAML(want)
		g.Expect(err).NotTo(HaveOccurred(), "%q", text)
		var got map[string][]string
		g.Expect(yaml.Unmarshal(encoded, &got)).To(Succeed(), "%q", text)
		g.Expect(got).To(Equal(want), "%q", text)
	}
}

func TestYAMLReportsWhatCannotBeEncoded(t *testing.T) {
	_, err := document.YAML(math.NaN())
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("NaN")))
}
