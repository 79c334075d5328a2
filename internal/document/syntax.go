package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
)

// slips are what editors and chat tools do to a file. The YAML parser's own words do not name them.
var slips = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile("(?m)^```"), "is a Markdown fence: remove it"},
	{regexp.MustCompile(`(?m)^ *\t`), "is indented with a tab: YAML takes only spaces"},
	{regexp.MustCompile(`\x{a0}`), "has a no-break space: replace it by a plain one"},
}

// explainSyntax adds the likely cause to an error of the YAML parser.
func explainSyntax(source []byte, err error) error {
	for _, slip := range slips {
		if at := slip.pattern.FindIndex(source); at != nil {
			return fmt.Errorf("%w; line %d %s", err, lineAt(source, at[0]), slip.advice)
		}
	}
	return err
}

func lineAt(source []byte, offset int) int {
	return 1 + bytes.Count(source[:offset], []byte("\n"))
}

var (
	opensJSON   = regexp.MustCompile(`^\s*(//|/\*|[{\[])`)
	jsonComment = regexp.MustCompile(`(?m)(^|[,{\[])[ \t]*(//|/\*)`)
)

// splitJSON returns the values of a text that is nothing but JSON values, as jq prints them, and nil for
// any other. The YAML parser would read the first value only, and take a JSON comment for part of a key.
func splitJSON(source []byte) (values []json.RawMessage, err error) {
	if !opensJSON.Match(source) {
		return nil, nil
	}
	for decoder := json.NewDecoder(bytes.NewReader(source)); ; {
		var value json.RawMessage
		err := decoder.Decode(&value)
		if errors.Is(err, io.EOF) {
			return values, nil
		}
		if err == nil {
			values = append(values, value)
			continue
		}
		if at := jsonComment.FindIndex(source); at != nil {
			return nil, fmt.Errorf("line %d has a comment, which JSON does not allow: remove it, or begin it with #", lineAt(source, at[1]))
		}
		if rest := bytes.TrimSpace(source[decoder.InputOffset():]); len(values) > 0 && !onlyComments.Match(rest) {
			return nil, fmt.Errorf("after %d JSON values: %w", len(values), err)
		}
		return nil, nil
	}
}

var onlyComments = regexp.MustCompile(`^(\s*(#.*|\.\.\.)(\n|$))*$`)
