package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"
	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"
)

var (
	errTooDeep  = fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
	unprintable = regexp.MustCompile(`[\x7f-\x9f\x{feff}\x{fffe}\x{ffff}]`)
	commentLine = regexp.MustCompile(`(?m)^(---|[ \t]*#).*`)
	// mistakes finds what editors and chat tools do to a file, with one group for each piece of advice.
	mistakes = regexp.MustCompile("(?m)(^```)|(^ *\t)|(\u00a0)")
	advice   = []string{"is a Markdown fence: remove it", "is indented with a tab: YAML takes only spaces", "has a no-break space: replace it by a plain one"}
)

// YAML gives what sigs.k8s.io/yaml.Marshal gives, and also keeps the text that it would refuse or change.
func YAML[T any](value T) ([]byte, error) {
	source, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	// The library parses the JSON as YAML, which takes these characters only as escapes.
	source = unprintable.ReplaceAllFunc(source, func(c []byte) []byte { return fmt.Appendf(nil, `\u%04x`, bytes.Runes(c)[0]) })
	if bytes.Contains(source, []byte(`"\u003c\u003c":`)) {
		return append(source, '\n'), nil // The library would turn the key << into a merge. JSON is YAML too.
	}
	return yaml.JSONToYAML(source)
}

// toJSON takes one YAML document, or JSON values in a row as jq prints them.
func toJSON(source []byte, aliasSize *int) (values []json.RawMessage, err error) {
	// JSON skips the YAML parser, which refuses some of it: tabs, and the escape \/.
	if text := commentLine.ReplaceAll(source, nil); bytes.IndexAny(bytes.TrimSpace(text), "{[/") == 0 {
		decoder := jsontext.NewDecoder(bytes.NewReader(text), jsontext.AllowDuplicateNames(true))
		value, err := decoder.ReadValue()
		for ; err == nil; value, err = decoder.ReadValue() {
			values = append(values, json.RawMessage(value.Clone()))
		}
		if bad, ok := errors.AsType[*jsontext.SyntacticError](err); !ok {
			return values, nil
		} else if rest := text[bad.ByteOffset:]; bytes.HasPrefix(rest, []byte("//")) || bytes.HasPrefix(rest, []byte("/*")) {
			// The YAML parser would take the comment for a part of the next key.
			return nil, fmt.Errorf("line %d has a comment, which JSON does not allow: remove it, or begin it with #", lineAt(text, int(bad.ByteOffset)))
		}
	}
	converted, err := convertYAML(source, aliasSize)
	if err == nil {
		return []json.RawMessage{converted}, nil
	} else if len(values) > 0 {
		return nil, fmt.Errorf("after %d JSON values: %w", len(values), err)
	}
	for i, at := 0, mistakes.FindSubmatchIndex(source); at != nil && i < len(advice); i++ {
		if at[2*i+2] >= 0 {
			err = fmt.Errorf("%w; line %d %s", err, lineAt(source, at[0]), advice[i])
		}
	}
	return nil, err
}

func lineAt(source []byte, offset int) int { return 1 + bytes.Count(source[:offset], []byte("\n")) }

// convertYAML first parses the source into nodes, which expands no alias and notices text after the document.
func convertYAML(source []byte, aliasSize *int) ([]byte, error) {
	for decoder := yamlv3.NewDecoder(bytes.NewReader(source)); ; {
		var root yamlv3.Node
		err := decoder.Decode(&root)
		if errors.Is(err, io.EOF) {
			return yaml.YAMLToJSONStrict(source)
		}
		err = errors.Join(err, measureAliases(&root, 0, false, aliasSize))
		if err != nil {
			return nil, err
		}
	}
}

// measureAliases adds up what aliases repeat, and stops at the limit. Even an empty node costs memory.
func measureAliases(node *yamlv3.Node, depth int, repeated bool, size *int) (err error) {
	if repeated {
		*size += 16 + len(node.Value)
	}
	switch {
	case *size > maxAliasSize:
		return fmt.Errorf("aliases expand to more than the limit of %d MiB", maxAliasSize>>20)
	case depth > MaxDepth+1: // An anchor can contain its own alias.
		return errTooDeep
	case node.Alias != nil:
		return measureAliases(node.Alias, depth, true, size)
	}
	for i := 0; i < len(node.Content) && err == nil; i++ {
		err = measureAliases(node.Content[i], depth+1, repeated, size)
	}
	return err
}

func tooDeep(value json.RawMessage) bool {
	decoder := jsontext.NewDecoder(bytes.NewReader(value), jsontext.AllowDuplicateNames(true))
	for decoder.StackDepth() <= MaxDepth {
		if _, err := decoder.ReadToken(); err != nil {
			return false // The value is valid JSON, so this is its end.
		}
	}
	return true
}
