package shoot

import (
	"errors"

	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// ErrOperatorCIDRs holds back an ACL that would lock KCP out of the cluster.
var ErrOperatorCIDRs = errors.New("the ACL waits for the addresses of KCP and the operators: check the ConfigMap named by converter.kubernetes.kubeApiServer.acl.configMapName")

type aclConfig struct {
	Rule aclRule `json:"rule"`
}

type aclRule struct {
	Action string   `json:"action"`
	Type   string   `json:"type"`
	CIDRs  []string `json:"cidrs"`
}

// acl restricts who can reach the API server. While the feature is off, a Shoot keeps the ACL that it has.
var acl = part{
	name: "acl",
	inputs: func(b *build) any {
		if !b.ACL {
			return unknownInputs{}
		}
		return AllowedCIDRs(b.Runtime)
	},
	apply: func(b *build) error {
		const field = "spec.shoot.kubernetes.kubeAPIServer.acl"
		asked, live := ptr.Deref(b.spec.Kubernetes.KubeAPIServer.ACL, kimv1.ACL{}).AllowedCIDRs, findExtension(b.shoot, "acl")
		switch {
		case b.enforcesACL():
			return b.setACL()
		case b.ACL:
			if b.disableExtension("acl"); len(asked) > 0 {
				b.note(kimv1.ReasonFeatureUnavailable, "%s is not enforced: %s has no ACL", field, b.spec.Provider.Type)
			}
		case live != nil && !ptr.Deref(live.Disabled, false):
			b.note(kimv1.ReasonFeatureUnavailable, "%s is not applied, and the Shoot keeps its ACL: --api-server-acl-enabled is off", field)
		case len(asked) > 0:
			b.note(kimv1.ReasonFeatureUnavailable, "%s is not enforced: --api-server-acl-enabled is off", field)
		}
		return nil
	},
}

// aclOperators follows the addresses that every ACL admits.
var aclOperators = part{
	name:   "aclOperators",
	reload: true,
	inputs: func(b *build) any {
		if len(AllowedCIDRs(b.Runtime)) == 0 {
			return nil
		}
		if !b.ACL || b.OperatorCIDRs == nil {
			return unknownInputs{}
		}
		return b.OperatorCIDRs
	},
	apply: func(b *build) error {
		if b.enforcesACL() {
			return b.setACL()
		}
		return nil
	},
}

// AllowedCIDRs are the Runtime's own, if its provider can enforce them.
func AllowedCIDRs(rt *kimv1.Runtime) []string {
	asked, provider := rt.Spec.Shoot.Kubernetes.KubeAPIServer.ACL, rt.Spec.Shoot.Provider.Type
	if asked == nil || provider != kimv1.ProviderAWS && provider != kimv1.ProviderAzure {
		return nil
	}
	return asked.AllowedCIDRs
}

func (b *build) enforcesACL() bool {
	return b.ACL && len(AllowedCIDRs(b.Runtime)) > 0
}

func (b *build) setACL() error {
	if b.OperatorCIDRs == nil {
		return ErrOperatorCIDRs
	}
	extension := b.extension("acl")
	extension.Disabled = new(false)
	extension.ProviderConfig = mergeConfig(extension.ProviderConfig, aclConfig{
		Rule: aclRule{Action: "ALLOW", Type: "remote_ip", CIDRs: distinct(AllowedCIDRs(b.Runtime), b.OperatorCIDRs)},
	})
	return nil
}
