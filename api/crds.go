// Package api exports the CRDs, for other projects' test suites. The Go types are in its subdirectories.
package api

import (
	"io/fs"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"

	"github.com/kyma-project/kim/config"
)

// CRDs returns new copies of the operator's CustomResourceDefinitions, as envtest.Environment takes them.
func CRDs() []*apiextensionsv1.CustomResourceDefinition {
	// The files are generated and compiled in, so nothing here can fail at run time.
	names, err := fs.Glob(config.Files, "crd/bases/*.yaml")
	utilruntime.Must(err)
	crds := make([]*apiextensionsv1.CustomResourceDefinition, len(names))
	for i, name := range names {
		text, err := config.Files.ReadFile(name)
		utilruntime.Must(err)
		utilruntime.Must(yaml.Unmarshal(text, &crds[i]))
	}
	return crds
}
