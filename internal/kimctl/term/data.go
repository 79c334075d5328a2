package term

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"sigs.k8s.io/yaml"
)

// Format is the value of --output.
type Format string

// The formats beside the usual text.
const (
	JSON Format = "json"
	YAML Format = "yaml"
	Wide Format = "wide"
)

// Formats lists them.
var Formats = []string{string(JSON), string(YAML), string(Wide)}

func (f *Format) String() string { return string(*f) }

// Type implements pflag.Value.
func (f *Format) Type() string { return "format" }

// Set implements pflag.Value.
func (f *Format) Set(value string) error {
	if !slices.Contains(Formats, value) {
		return fmt.Errorf("want one of %s", strings.Join(Formats, ", "))
	}
	*f = Format(value)
	return nil
}

// IsData tells whether a program is to read the output.
func (f Format) IsData() bool {
	return f == JSON || f == YAML
}

// Data prints a value as JSON or YAML.
func (s *Screen) Data(f Format, value any) error {
	text, err := json.MarshalIndent(value, "", "    ")
	if err != nil {
		return err
	}
	// Neither encoder escapes all that steers. A NUL in front makes YAML quote the text, and only in quotes can it be escaped.
	mark := map[Format]string{YAML: `\u0000`}[f]
	safe := steering.ReplaceAllStringFunc(string(text)+"\n", func(c string) string {
		if unicode.Is(unicode.Bidi_Control, []rune(c)[0]) {
			return mark + codeOf(c)
		}
		return codeOf(c)
	})
	if f == YAML {
		text, err = yaml.JSONToYAML([]byte(safe))
		if err != nil {
			return err
		}
		safe = marked.ReplaceAllStringFunc(string(text), func(c string) string { return codeOf(strings.TrimPrefix(c, `\0`)) })
	}
	_, err = io.WriteString(s.w, safe)
	return err
}

const bidiControls = `\x{61c}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2066}-\x{2069}`

var (
	steering = regexp.MustCompile(`[\x7f-\x{9f}` + bidiControls + `]`)
	marked   = regexp.MustCompile(`\\0[` + bidiControls + `]`)
)

func codeOf(character string) string {
	return fmt.Sprintf(`\u%04x`, []rune(character)[0])
}

// Sheet prints one record of CSV. Pass each cell that is text through sheet.AsText.
func (s *Screen) Sheet(record []string) error {
	return csv.NewWriter(s.w).WriteAll([][]string{record})
}
