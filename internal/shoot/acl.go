package shoot

import (
	"errors"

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

// acl restricts who can reach the API server.
var acl = part{
	name:   "acl",
	inputs: func(b *build) any { return AllowedCIDRs(b.Runtime) },
	apply: func(b *build) error {
		const field = "spec.shoot.kubernetes.kubeAPIServer.acl"
		asked := b.spec.Kubernetes.KubeAPIServer.ACL
		switch {
		case b.enforcesACL():
			return b.setACL()
		case asked == nil || len(asked.AllowedCIDRs) == 0:
		case !b.ACL:
			b.note(kimv1.ReasonFeatureUnavailable, "%s is not enforced: --api-server-acl-enabled is off", field)
		default:
			b.note(kimv1.ReasonFeatureUnavailable, "%s is not enforced: %s has no ACL", field, b.spec.Provider.Type)
		}
		b.disableExtension("acl")
		return nil
	},
}

// aclOperators follows the addresses that every ACL admits. It never switches an ACL off, so an
// operator that is started without the flag opens no cluster.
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
