package registrycache_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/registrycache"
)

func TestParseFillsInDefaults(t *testing.T) {
	g := NewWithT(t)
	spec, err := registrycache.Parse([]byte(`{"upstream":"a.example.org:5000","volume":{},"garbageCollection":{},"later":1}`))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(json.Marshal(spec)).To(MatchJSON(`{"upstream":"a.example.org:5000","volume":{"size":"10Gi"},"garbageCollection":{"ttl":"168h0m0s"}}`))
}

func TestParseNamesTheCause(t *testing.T) {
	for source, want := range map[string]string{
		`null`:                             "spec.upstream",
		`{"upstream":"https://a"}`:         "spec.upstream",
		`{"upstream":"a:70000"}`:           "spec.upstream",
		`{"upstream":7}`:                   "upstream: want text",
		`{"upstream":"a","remoteURL":"a"}`: "spec.remoteURL",
		`{"upstream":"a","secretReferenceName":"../b"}`:          "spec.secretReferenceName",
		`{"upstream":"a","volume":{"size":"0"}}`:                 "spec.volume.size",
		`{"upstream":"a","volume":{"size":"1e999"}}`:             "spec.volume.size: must be at most 1Ei",
		`{"upstream":"a","volume":{"size":"1e-999999999"}}`:      `volume.size: "1e-999999999"`,
		`{"upstream":"a","volume":{"size":1e-999999999}}`:        `volume.size: "1e-999999999"`,
		`{"upstream":"a","volume":{"size":"big"}}`:               "quantities must match",
		`{"upstream":"a","garbageCollection":{"ttl":"week"}}`:    `invalid duration "week"`,
		`{"upstream":"a","garbageCollection":{"ttl":"-1s"}}`:     "spec.garbageCollection.ttl",
		`{"upstream":"a","proxy":{"httpsProxy":"socks5://p:1"}}`: "spec.proxy.httpsProxy",
		`{"upstream":"` + strings.Repeat("a", 5000) + `"}`:       "limit of 4 KiB",
	} {
		_, err := registrycache.Parse([]byte(source))
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)), source)
	}
}

// entries reads words such as 1=a: the UID 1 caches the registry a.
func entries(text string) (list []kimv1.ImageRegistryCache) {
	for word := range strings.FieldsSeq(text) {
		uid, upstream, _ := strings.Cut(word, "=")
		list = append(list, kimv1.ImageRegistryCache{UID: uid, Config: kimv1.RegistryCacheConfigSpec{Upstream: upstream}})
	}
	return list
}

func TestEntries(t *testing.T) {
	var full string
	for i := range registrycache.MaxCaches {
		full += fmt.Sprintf("%d=r%[1]d ", i)
	}
	for name, c := range map[string]struct{ present, asked, want, refused string }{
		"the order stays":             {"2=b 1=a", "1=a 2=c 3=d", "2=c 1=a 3=d", ""},
		"what is gone goes":           {"1=a 2=b", "2=b", "2=b", ""},
		"a bad change loses nothing":  {"1=a", "1=bad 2=bad", "1=a", "12"},
		"no cache is displaced":       {"2=a 3=b", "1=a 2=a 3=a", "2=a 3=b", "13"},
		"a successor takes the place": {"1=a", "2=a", "2=a", ""},
		"one too many":                {full, "x=x " + full, full, "x"},
	} {
		t.Run(name, func(t *testing.T) {
			var requests []*registrycache.Request
			for _, entry := range entries(c.asked) {
				request := &registrycache.Request{Entry: entry}
				requests = append(requests, request)
				if entry.Config.Upstream == "bad" {
					request.Refuse("Bad", "bad")
				}
			}
			g, refused := NewWithT(t), ""
			g.Expect(registrycache.Entries(entries(c.present), requests)).To(Equal(entries(c.want)))
			for _, request := range requests {
				if request.Refusal != nil {
					refused += request.Entry.UID
				}
			}
			g.Expect(refused).To(Equal(c.refused))
		})
	}
}
