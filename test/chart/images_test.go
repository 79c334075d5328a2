package chart_test

import (
	"bytes"
	"io/fs"
	"path"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/kyma-project/kim/config"
	"github.com/kyma-project/kim/internal/document"
)

// containersIn finds the containers and init containers at any depth of an object.
func containersIn(value any) (found []any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			found = append(found, containersIn(item)...)
		}
	case map[string]any:
		for key, field := range value {
			if list, isList := field.([]any); isList && (key == "containers" || key == "initContainers") {
				found = append(found, list...)
			} else {
				found = append(found, containersIn(field)...)
			}
		}
	}
	return found
}

// Without a policy, the kubelet always pulls an image with the tag latest, and fails if only the node has it.
var _ = It("Every container in the manifests and the chart may take its image from the node", func() {
	containers := map[string][]any{}
	collect := func(source string, object []byte) {
		if found := containersIn(decode[any](object)); len(found) > 0 {
			containers[source] = append(containers[source], found...)
		}
	}
	for name, object := range helm("helm").render(chart, withConfig, withMonitoring, "--set=console.enabled=true") {
		collect(name, object)
	}
	Expect(fs.WalkDir(config.Files, ".", func(name string, _ fs.DirEntry, err error) error {
		if name == "chart" || name == "mizar" {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".yaml" {
			return err
		}
		text, err := config.Files.ReadFile(name)
		Expect(err).NotTo(HaveOccurred())
		objects, err := document.Read(bytes.NewReader(text))
		Expect(err).NotTo(HaveOccurred(), name)
		for _, object := range objects {
			collect(name, object)
		}
		return nil
	})).To(Succeed())

	Expect(containers).To(And(HaveKey("Deployment/kim"), HaveKey("Deployment/kim-console"), HaveKey("weeder/deployment.yaml")))
	for source, found := range containers {
		Expect(found).To(HaveEach(HaveKeyWithValue("imagePullPolicy", "IfNotPresent")), source)
	}
})
