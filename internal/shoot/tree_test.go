package shoot

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

var treeSamples = []string{
	`{}`, `null`, `[1]`, `"text"`, `{"a":`, `{"a":[1,`, `{"a":[}`, ``,
	`{"a":null,"b":[],"c":{},"d":[null,true,false,[{}]]}`, `{"a":[1,null],"b":null}`, `{"a":[]}`, `{"a":{}}`, `{"a":null}`, `{"b":null}`,
	`{"a":1}`, `{"a":1.0}`, `{"a":"1"}`, `{"a":12345678901234567890123,"b":-1e400}`,
	`{"a":1,"a":2}`, `{"\u00e4\n":"\ud83d\ude00\ud800<"}`, "{\"a\":\"\xff\"}",
}

// Hashes of parsed values are stored on Shoots, so parse must never differ from encoding/json.
func FuzzParse(f *testing.F) {
	for _, sample := range treeSamples {
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var want tree
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		if !json.Valid([]byte(text)) || decoder.Decode(&want) != nil || want == nil {
			want = tree{}
		}
		NewWithT(t).Expect(parse([]byte(text))).To(Equal(want))
	})
}
