package kimctl

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
	"k8s.io/apimachinery/pkg/util/duration"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// A screen is the only way to the user's eyes. It escapes everything that it is given, so no text from
// a Runtime or from Gardener can steer the terminal.
type screen struct {
	w                io.Writer
	terminal, colour bool
}

func newScreen(w io.Writer) *screen {
	terminal := isTerminal(w) && os.Getenv("TERM") != "dumb"
	return &screen{w: w, terminal: terminal, colour: terminal && os.Getenv("NO_COLOR") == ""}
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

type colour string

const (
	bold, faint        colour = "1", "2"
	red, green, yellow colour = "31", "32", "33"
)

// painted is text that is coloured on a terminal.
type painted struct {
	text   string
	colour colour
}

func (c colour) of(text string) painted {
	return painted{text, c}
}

func paintState(state kimv1.State) painted {
	switch state {
	case kimv1.StateReady:
		return green.of(string(state))
	case kimv1.StateFailed:
		return red.of(string(state))
	}
	return yellow.of(string(state))
}

// steers tells whether a terminal would act on a character instead of showing it.
func steers(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// escape spells out such characters as Go would.
func escape(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if steers(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// show returns a value as it goes to the screen, and how many columns that takes.
func (s *screen) show(value any) (string, int) {
	p, ok := value.(painted)
	if !ok {
		p.text = fmt.Sprint(value)
	}
	text := escape(p.text)
	if width := utf8.RuneCountInString(text); !s.colour || p.colour == "" {
		return text, width
	}
	return "\x1b[" + string(p.colour) + "m" + text + "\x1b[0m", utf8.RuneCountInString(text)
}

// write takes a layout of our own, with %s for each value of any type.
func (s *screen) write(layout string, values ...any) {
	shown := make([]any, len(values))
	for i, value := range values {
		shown[i], _ = s.show(value)
	}
	_, _ = fmt.Fprintf(s.w, layout, shown...)
}

func (s *screen) line(layout string, values ...any) {
	s.write(layout+"\n", values...)
}

// table aligns rows under a header of words. It returns the function that prints one more.
func (s *screen) table(header string, rows [][]any) (printRow func([]any)) {
	var titles []any
	for title := range strings.FieldsSeq(header) {
		titles = append(titles, title)
	}
	rows = slices.Insert(rows, 0, titles)
	widths := make([]int, len(titles))
	for _, row := range rows {
		for i, cell := range row {
			_, width := s.show(cell)
			widths[i] = max(widths[i], width)
		}
	}
	printRow = func(row []any) {
		var line strings.Builder
		for i, cell := range row {
			text, width := s.show(cell)
			line.WriteString(text + strings.Repeat(" ", max(0, widths[i]-width)+3))
		}
		_, _ = fmt.Fprintln(s.w, strings.TrimRight(line.String(), " "))
	}
	for _, row := range rows {
		printRow(row)
	}
	return printRow
}

// format is the value of --output.
type format string

const formatJSON, formatYAML, formatWide format = "json", "yaml", "wide"

var formats = []string{string(formatJSON), string(formatYAML), string(formatWide)}

func (f *format) String() string { return string(*f) }
func (f *format) Type() string   { return "format" }

func (f *format) Set(value string) error {
	if !slices.Contains(formats, value) {
		return fmt.Errorf("want one of %s", strings.Join(formats, ", "))
	}
	*f = format(value)
	return nil
}

// A report is a command's result, which is also its JSON.
type report interface {
	print(s *screen, wide bool)
}

func (a *app) print(r report) error {
	if a.format == formatJSON || a.format == formatYAML {
		return a.out.data(a.format, r)
	}
	r.print(a.out, a.format == formatWide)
	return nil
}

func (s *screen) data(f format, value any) error {
	text, err := json.MarshalIndent(value, "", "    ")
	if err != nil {
		return err
	}
	// Neither encoder escapes all that steers. A NUL in front makes YAML quote the text, and only in quotes can it be escaped.
	mark := map[format]string{formatYAML: `\u0000`}[f]
	safe := steering.ReplaceAllStringFunc(string(text)+"\n", func(c string) string {
		if unicode.Is(unicode.Bidi_Control, []rune(c)[0]) {
			return mark + codeOf(c)
		}
		return codeOf(c)
	})
	if f == formatYAML {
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

func span(from, to time.Time) string {
	return duration.HumanDuration(max(to.Sub(from), 0))
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// few returns the first items unless the output is wide, and words for the rest.
func few[T any](items []T, limit int, wide bool) ([]T, string) {
	if wide || len(items) <= limit {
		return items, ""
	}
	return items[:limit], fmt.Sprintf("and %d more (-o wide shows all)", len(items)-limit)
}

func someOf(names []string, wide bool) string {
	shown, rest := few(names, 5, wide)
	return strings.TrimSpace(strings.Join(shown, ", ") + " " + rest)
}
