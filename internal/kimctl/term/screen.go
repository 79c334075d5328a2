// Package term has the tables, the prompt and the escaping of a terminal.
package term

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	xterm "golang.org/x/term"
)

// A Screen is the only way to the user's eyes. It escapes everything that it is given, so no text from
// a Runtime or from Gardener can steer the terminal.
type Screen struct {
	w                io.Writer
	terminal, colour bool
}

// NewScreen uses colours on a terminal, unless $NO_COLOR is set.
func NewScreen(w io.Writer) *Screen {
	terminal := isTerminal(w) && os.Getenv("TERM") != "dumb"
	return &Screen{w: w, terminal: terminal, colour: terminal && os.Getenv("NO_COLOR") == ""}
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && xterm.IsTerminal(int(file.Fd()))
}

// A Colour is an attribute of ANSI terminals.
type Colour string

// The colours.
const (
	Bold   Colour = "1"
	Faint  Colour = "2"
	Red    Colour = "31"
	Green  Colour = "32"
	Yellow Colour = "33"
)

// Painted is text that is coloured on a terminal.
type Painted struct {
	Text   string
	colour Colour
}

// Of paints a text.
func (c Colour) Of(text string) Painted {
	return Painted{text, c}
}

// steers tells whether a terminal would act on a character instead of showing it.
func steers(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// Escape spells out such characters as Go would.
func Escape(text string) string {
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
func (s *Screen) show(value any) (string, int) {
	p, ok := value.(Painted)
	if !ok {
		p.Text = fmt.Sprint(value)
	}
	text := Escape(p.Text)
	if width := utf8.RuneCountInString(text); !s.colour || p.colour == "" {
		return text, width
	}
	return "\x1b[" + string(p.colour) + "m" + text + "\x1b[0m", utf8.RuneCountInString(text)
}

// Write takes a layout of our own, with %s for each value of any type.
func (s *Screen) Write(layout string, values ...any) {
	shown := make([]any, len(values))
	for i, value := range values {
		shown[i], _ = s.show(value)
	}
	_, _ = fmt.Fprintf(s.w, layout, shown...)
}

// Line is Write with a line end.
func (s *Screen) Line(layout string, values ...any) {
	s.Write(layout+"\n", values...)
}

// Table aligns rows under a header of words. It returns the function that prints one more.
func (s *Screen) Table(header string, rows [][]any) (printRow func([]any)) {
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

// Paragraph prints lines beside a title, in a column that begins after width. Each line but the first begins with the indent.
func (s *Screen) Paragraph(title Painted, width int, indent string, lines []string) {
	s.Write("%s%s", title, strings.Repeat(" ", max(1, width-utf8.RuneCountInString(title.Text))))
	if len(lines) == 0 {
		s.Line("")
	}
	for i, line := range lines {
		if i > 0 {
			s.Write("%s%s", indent, strings.Repeat(" ", width))
		}
		s.Line("%s", line)
	}
}

// IsTerminal tells whether lines can be taken back.
func (s *Screen) IsTerminal() bool {
	return s.terminal
}

// Redraw replaces all on a terminal with as much of a text as fits, since its top would otherwise scroll away.
func (s *Screen) Redraw(draw func(*Screen)) error {
	var text strings.Builder
	draw(&Screen{w: &text, colour: s.colour})
	lines := slices.Collect(strings.Lines(text.String()))
	if file, ok := s.w.(*os.File); ok {
		_, height, err := xterm.GetSize(int(file.Fd()))
		if err != nil {
			return err
		}
		if height > 2 && len(lines) >= height {
			lines = append(lines[:height-2], "…\n")
		}
	}
	const erase, noWrap, wrap = "\x1b[H\x1b[2J", "\x1b[?7l", "\x1b[?7h"
	_, err := io.WriteString(s.w, erase+noWrap+strings.Join(lines, "")+wrap)
	return err
}

// TakeBack erases the last lines of a terminal.
func (s *Screen) TakeBack(lines int) {
	s.Write(strings.Repeat("\x1b[A\r\x1b[K", lines))
}

// A word may be a quoted command, which has to stay on one line to be copied.
var words = regexp.MustCompile(`'k[a-z0-9 .-]+'\S*|\S+`)

// Wrap breaks a text at its line ends, and between words where it is long.
func Wrap(text string) (lines []string) {
	const width = 80
	for given := range strings.Lines(text) {
		line := ""
		for _, word := range words.FindAllString(given, -1) {
			if line != "" && len(line)+1+len(word) > width {
				lines, line = append(lines, line), ""
			}
			line = strings.TrimPrefix(line+" "+word, " ")
		}
		lines = append(lines, line)
	}
	return lines
}
