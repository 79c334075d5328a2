// Package crds pins the modules from which 'make companion-crds' takes the CRDs of Tekton and Hive.
// It is a module of its own, so that their dependencies stay out of ours. Nothing imports it.
package crds

import (
	_ "github.com/openshift/hive/apis/hive/v1" // Hive's CRDs are generated from these types.
	_ "github.com/tektoncd/pipeline/pkg/list"  // Any package keeps the module, which has the CRDs as files.
)
