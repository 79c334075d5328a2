package landscape_test

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/kyma-project/kim/test/landscape"
)

func folder(t *testing.T, files map[string]string) string {
	dir, content := t.TempDir(), fstest.MapFS{}
	for name, text := range files {
		content[name] = &fstest.MapFile{Data: []byte(text)}
	}
	NewWithT(t).Expect(os.CopyFS(dir, content)).To(Succeed())
	return dir
}

func secret(name string) string {
	return `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "` + name + `", "resourceVersion": "7"}}`
}

func TestManifestsAreReadFromAWholeFolder(t *testing.T) {
	g := NewWithT(t)
	dir := folder(t, map[string]string{
		"a.yaml": "\ufeff" + secret("one") + "\r\n---\r\n" + secret("two"), "below/b.JSON": `{"kind": "List", "items": [` + secret("three") + "]}",
		"README.md": "{", ".a.yaml": "{", "comments.yml": "# nothing yet",
	})
	g.Expect(os.Symlink(folder(t, map[string]string{"c.yaml": secret("four")}), filepath.Join(dir, "linked"))).To(Succeed())
	manifests, err := landscape.ReadManifests(dir)
	g.Expect(err).NotTo(HaveOccurred())
	var names []string
	for _, m := range manifests {
		names = append(names, filepath.Base(m.File)+" "+m.Object.GetName()+m.Object.GetResourceVersion())
	}
	g.Expect(names).To(Equal([]string{"a.yaml one", "a.yaml two", "b.JSON three", "c.yaml four"}))
}

func TestEachBadManifestIsNamed(t *testing.T) {
	dir := folder(t, map[string]string{
		"good.yaml": secret("a"), "tab.yaml": "a:\n\tb: c", "second.yaml": secret("a") + "\n---\nkind: Seed", "text.yaml": "hello",
		"number.yaml": "metadata: {name: 7}", "list.yaml": "{kind: List, items: [{}]}", "capital.yaml": "{kind: List, Items: [{}]}", "empty/notes.txt": "",
	})
	for path, words := range map[string][]string{
		dir: {
			"tab.yaml: yaml: line 2", "second.yaml: document 2: not a Kubernetes object", "text.yaml: document 1: top level: want a mapping",
			"number.yaml: document 1: metadata.name: want text", "list.yaml: document 1: items[0]: not a Kubernetes object",
			"capital.yaml: document 1: the List has no key items",
		},
		dir + "/empty":     {"empty holds no object in a file that ends in .yaml"},
		dir + "/missing":   {"missing: no such file or directory"},
		dir + "/good.yaml": {"good.yaml: not a directory"},
	} {
		_, err := landscape.ReadManifests(path)
		for _, want := range words {
			NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)))
		}
	}
}
