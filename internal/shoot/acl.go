package shoot

import (
	"encoding/json"
	"errors"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/provider"
)

// ErrOperatorCIDRs holds back an ACL that would lock KCP out of the cluster.
var ErrOperatorCIDRs = errors.New("the ACL waits for the addresses of KCP and the operators: check the ConfigMap named by converter.kubernetes.kubeApiServer.acl.configMapName")

const aclField = "spec.shoot.kubernetes.kubeAPIServer.acl"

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
		asked, live := ptr.Deref(b.spec.Kubernetes.KubeAPIServer.ACL, kimv1.ACL{}).AllowedCIDRs, findExtension(b.shoot, "acl")
		switch {
		case b.enforcesACL():
			return b.setACL()
		case b.ACL:
			b.disableExtension("acl")
			if len(asked) > 0 {
				b.note(kimv1.ReasonFeatureUnavailable, "%s is not enforced: %s has no ACL", aclField, b.spec.Provider.Type)
			}
		case live != nil && !ptr.Deref(live.Disabled, false):
			b.note(kimv1.ReasonFeatureUnavailable, "%s is not applied, and the Shoot keeps its ACL: --api-server-acl-enabled is off", aclField)
		case len(asked) > 0:
			b.note(kimv1.ReasonFeatureUnavailable, "%s is not enforced: --api-server-acl-enabled is off", aclField)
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
	asked := rt.Spec.Shoot.Kubernetes.KubeAPIServer.ACL
	cloud, _ := provider.Of(rt.Spec.Shoot.Provider.Type)
	if asked == nil || !cloud.ACL {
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
	ranges, err := b.aclRanges()
	if err != nil {
		return err
	}
	extension := b.extension("acl")
	extension.Disabled = new(false)
	extension.ProviderConfig = mergeConfig(extension.ProviderConfig, aclConfig{Rule: aclRule{Action: "ALLOW", Type: "remote_ip", CIDRs: ranges}})
	return nil
}

// aclRanges refuses a Runtime's list that has grown and leaves no room for the operators' ranges. Otherwise the last
// of those are left out: the customer has asked for no more than they had, and KCP must keep its access.
func (b *build) aclRanges() ([]string, error) {
	asked, live := distinct(AllowedCIDRs(b.Runtime)), b.liveACL()
	// A longer list on the live Shoot shows that the garden allows more than the configuration says.
	ranges, limit := distinct(asked, b.OperatorCIDRs), max(int(b.Config.Kubernetes.KubeAPIServer.ACL.MaxRanges), len(live))
	excess := len(ranges) - limit
	if excess <= 0 {
		return ranges, nil
	}
	kcp := b.OperatorCIDRs[len(b.OperatorCIDRs)-1]
	operators := slices.DeleteFunc(slices.Clone(ranges), func(cidr string) bool { return cidr == kcp || slices.Contains(asked, cidr) })
	customers := slices.DeleteFunc(live, func(cidr string) bool { return slices.Contains(b.OperatorCIDRs, cidr) && !slices.Contains(asked, cidr) })
	grown := len(asked) > len(customers) && b.Applied.Parts["acl"] != Hash(AllowedCIDRs(b.Runtime))
	if grown || excess > len(operators) {
		return nil, invalid(aclField+".allowedCIDRs", "the garden takes %d ranges, and there are %d too many: %d here, and %d in the operators' ConfigMap %s",
			limit, excess, len(asked), len(ranges)-len(asked), b.Config.Kubernetes.KubeAPIServer.ACL.ConfigMapName)
	}
	leftOut := operators[len(operators)-excess:]
	b.note(kimv1.ReasonFeatureUnavailable, "%s: the garden takes %d ranges, so %d of the operators' are left out, from %s on", aclField, limit, excess, leftOut[0])
	return slices.DeleteFunc(ranges, func(cidr string) bool { return slices.Contains(leftOut, cidr) }), nil
}

// liveACL is empty for a Shoot without one that can be read.
func (b *build) liveACL() []string {
	if b.creating() {
		return nil
	}
	rule, _ := aclRuleOf(b.Live)
	return rule.CIDRs
}

func aclRuleOf(live *gardener.Shoot) (rule aclRule, readable bool) {
	var config aclConfig
	extension := findExtension(live, "acl")
	if extension == nil || extension.ProviderConfig == nil || json.Unmarshal(extension.ProviderConfig.Raw, &config) != nil {
		return aclRule{}, false
	}
	return config.Rule, true
}

// EnforcedACL returns the ranges that may reach a Shoot's API server. It is empty if every address may.
func EnforcedACL(live *gardener.Shoot) []string {
	rule, readable := aclRuleOf(live)
	if !readable || ptr.Deref(findExtension(live, "acl").Disabled, false) {
		return nil
	}
	return rule.CIDRs
}
