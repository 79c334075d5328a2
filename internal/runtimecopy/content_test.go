package runtimecopy_test

import (
	"testing"

	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/runtimecopy"
)

// The garden and each status hold these digests. If they changed with a release, every Runtime would seem to have been edited.
func TestARuntimeKeepsItsDigest(t *testing.T) {
	rt := &kimv1.Runtime{}
	rt.Spec.Shoot.Kubernetes.KubeAPIServer = kimv1.APIServer{AdditionalOidcConfig: &[]kimv1.AdditionalOIDCConfig{{}}, ACL: &kimv1.ACL{}}
	rt.Spec.Shoot.Provider.Workers = []kimv1.Worker{{}}
	rt.Spec.Security.Networking.Filter.Ingress = &kimv1.Ingress{}
	rt.Spec.ImageRegistryCache = []kimv1.ImageRegistryCache{{}}

	NewWithT(t).Expect(runtimecopy.RevisionOf(rt).Digest).To(Equal("4f3d375b22241396"), "a new field must be left out of the JSON while it is unset: use omitempty, and for a struct omitzero")
}
