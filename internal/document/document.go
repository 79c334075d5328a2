// Package document reads JSON and YAML files within limits, and writes YAML.
package document

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
)

// The limits of one input.
const (
	MaxSize      = 16 << 20
	MaxDepth     = 100
	maxAliasSize = 4 << 20
)

// Read returns each document of the input as JSON. Documents with only comments are left out.
func Read(r io.Reader) (documents []json.RawMessage, err error) {
	text, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if len(text) > MaxSize {
		return nil, fmt.Errorf("larger than the limit of %d MiB", MaxSize>>20)
	}
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	}
	if err != nil {
		return nil, err
	}
	// The reader splits only at \n, and drops a last line without one if it fills the buffer exactly.
	lines := strings.TrimSuffix(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n") + "\n"
	reader, aliasSize := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(lines))), 0
	for n := 1; ; n++ {
		source, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return slices.DeleteFunc(documents, func(value json.RawMessage) bool { return bytes.Equal(value, []byte("null")) }), nil
		}
		var values []json.RawMessage
		if err == nil {
			values, err = toJSON(source, &aliasSize)
		}
		if err == nil && slices.ContainsFunc(values, tooDeep) {
			err = errTooDeep
		}
		if err != nil && n > 1 {
			return nil, fmt.Errorf("document %d: %w", n, err)
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, values...)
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
	return load(OpenFile, path, into, Decode)
}

// LoadAnyCase is Load with the rules of DecodeAnyCase, for a file that may be elsewhere.
func LoadAnyCase[T any](open Opener, path string, into *T) (unknown []string, err error) {
	return load(open, path, into, DecodeAnyCase)
}

func load[T any](open Opener, path string, into *T, decode func([]byte, *T) ([]string, error)) (unknown []string, err error) {
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	documents, err := Read(file)
	err = errors.Join(err, file.Close())
	switch {
	case err != nil:
	case len(documents) == 0:
		err = errors.New("the file is empty")
	case len(documents) > 1:
		err = fmt.Errorf("the file holds %d documents, want one", len(documents))
	default:
		unknown, err = decode(documents[0], into)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return unknown, nil
}
