// Package document reads JSON and YAML files the way people save them: with a byte order mark, in
// UTF-16, with CRLF, or as JSON that is indented with tabs.
package document

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

// The limits of one input.
const (
	MaxSize  = 16 << 20
	MaxDepth = 100
)

// Read returns each document of the input as JSON. Documents with only comments are left out.
func Read(r io.Reader) ([]json.RawMessage, error) {
	text, err := decodeText(r)
	if err != nil {
		return nil, err
	}
	var documents []json.RawMessage
	// Without a line end, the reader drops a last line that fills its buffer exactly.
	if !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	reader := utilyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(text)))
	for n := 1; ; n++ {
		source, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		var values []json.RawMessage
		if err == nil {
			values, err = toJSON(source)
		}
		if err != nil {
			if n > 1 {
				err = fmt.Errorf("document %d: %w", n, err)
			}
			return nil, err
		}
		for _, value := range values {
			if err := checkDepth(value); err != nil {
				return nil, err
			}
			if string(value) != "null" {
				documents = append(documents, value)
			}
		}
	}
}

// An Opener finds files by their path.
type Opener func(path string) (io.ReadCloser, error)

// OpenFile is the Opener of this machine's files.
func OpenFile(path string) (io.ReadCloser, error) {
	return os.Open(path) //nolint:gosec // The path is the user's own setting.
}

// Load decodes a file of one document. It returns the paths of the keys that the target has no field for.
func Load[T any](path string, into *T) (unknown []string, err error) {
	return LoadFrom(OpenFile, path, into)
}

// LoadFrom is Load for a file that may be elsewhere.
func LoadFrom[T any](open Opener, path string, into *T) (unknown []string, err error) {
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()

	documents, err := Read(file)
	switch {
	case err != nil:
	case len(documents) == 0:
		err = errors.New("the file is empty")
	case len(documents) > 1:
		err = fmt.Errorf("the file holds %d documents, want one", len(documents))
	default:
		unknown, err = Decode(documents[0], into)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return unknown, nil
}

// decodeText returns the input as UTF-8 with Unix line ends.
func decodeText(r io.Reader) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil {
		return nil, err
	}
	if len(raw) > MaxSize {
		return nil, fmt.Errorf("larger than the limit of %d MiB", MaxSize>>20)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return nil, err
	}
	for i, line := range bytes.Split(text, []byte("\n")) {
		if len(bytes.ToValidUTF8(line, nil)) != len(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, fmt.Errorf("line %d is not UTF-8 text: save the file as UTF-8", i+1)
		}
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n")), nil
}

func toJSON(source []byte) ([]json.RawMessage, error) {
	// JSON skips the YAML parser, which refuses some of it: tabs, and the escape \/.
	if json.Valid(source) {
		return []json.RawMessage{bytes.TrimSpace(source)}, nil
	}
	if values, err := splitJSON(preamble.ReplaceAllFunc(source, onlyLineEnds)); values != nil || err != nil {
		return values, err
	}
	converted, err := yaml.YAMLToJSONStrict(source)
	if err != nil {
		return nil, explainSyntax(source, err)
	}
	return []json.RawMessage{converted}, nil
}

// preamble is what may stand above JSON in a YAML file.
var preamble = regexp.MustCompile(`^(\s*(#.*|---))+`)

func onlyLineEnds(text []byte) []byte {
	return bytes.Repeat([]byte("\n"), bytes.Count(text, []byte("\n")))
}

func checkDepth(source []byte) error {
	depth := 0
	for decoder := json.NewDecoder(bytes.NewReader(source)); ; {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case token == json.Delim('{') || token == json.Delim('['):
			if depth++; depth > MaxDepth {
				return fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
			}
		case token == json.Delim('}') || token == json.Delim(']'):
			depth--
		}
	}
}
