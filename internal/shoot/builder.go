// Package shoot turns a Runtime into a Shoot and says what a Shoot's status means. It is pure: all
// facts come in as values.
package shoot

import (
	"cmp"
	"fmt"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/provider"
)

// parts make a new Shoot, and change a copy of a live one, in this order. A part's name is stored
// on Shoots, and so is the hash of its inputs: changing either applies the part to the whole fleet.
var parts = []part{
	foundation,
	cleanupGrace,
	sshAccess,
	accounts,
	licence,
	purpose,
	euAccess,
	failureTolerance,
	kubernetesVersion,
	credentials,
	tokens,
	gates,
	login,
	maintenanceWindow,
	autoUpdate,
	workers,
	infrastructure,
	poolZones,
	dualStack,
	networkFilter,
	certificates,
	dns,
	oidcExtension,
	auditLog,
	dedicatedAudit,
	auditPolicy,
	acl,
	aclOperators,
	nvidiaOpenshell,
	registryCache,
	trustBundle,
	unsupported,
}

// A part owns some fields of the Shoot.
type part struct {
	name string
	// inputs returns what the part reads from the Runtime. On a live Shoot, the part is applied when
	// that changes. A part without inputs is applied only to new Shoots, and when forced.
	inputs func(*build) any
	apply  func(*build) error
	// reload marks inputs that do not come from the Runtime. Nobody waits for such a change, so the
	// Runtime stays Ready while Gardener rolls it out.
	reload bool
	// dueAnyway gives a part a reason of its own to be applied. It may be nil.
	dueAnyway func(*build) bool
}

// Builder holds what is the same for all Shoots.
type Builder struct {
	Config *config.Config
	config.Features
	// PublishedDigest is the operator's own Digest, for a configuration that it has published without its secret.
	PublishedDigest string
}

// Input holds the facts about one Runtime.
type Input struct {
	Runtime *kimv1.Runtime
	// Live is the Shoot in the garden, or nil. It may be slimmed.
	Live *gardener.Shoot
	// Login is the authentication ConfigMap in the garden, or nil.
	Login *corev1.ConfigMap
	// Applied says what the live Shoot was last given.
	Applied Record
	// Force applies every part.
	Force bool
	// Needed is a kept field that is applied too, since Gardener has refused the Runtime's update without it.
	Needed Fields

	// OperatorCIDRs are admitted by every ACL. The last is KCP's. They are nil while they are not known.
	OperatorCIDRs []string
	// CacheSecrets names the garden Secret with each registry cache's credentials, by the cache's UID.
	CacheSecrets map[string]string
	// KeepCaches leaves the Shoot's registry caches as they are.
	KeepCaches bool
	// OwnAuditTenant is that of the AuditLog which is assigned to the Runtime, or nil if none is known.
	OwnAuditTenant *config.AuditTenant
}

// build is one run through the parts.
type build struct {
	Builder
	Input

	spec *kimv1.RuntimeShoot
	// cloud is empty for a provider that is not known.
	cloud provider.Provider
	// shoot is a copy of the live one, or a new one, which the parts change.
	shoot *gardener.Shoot
	// all is set when every part is applied.
	all bool
	// lower names the images that may go down.
	lower []kimv1.MachineChange
	notes []Note
	// hashes caches poolHashes.
	hashes map[string]map[string]string
	// oversized is the error of a pool that poolHashes has refused to look into.
	oversized error
}

func (b Builder) start(in Input, all bool) *build {
	cloud, _ := provider.Of(in.Runtime.Spec.Shoot.Provider.Type)
	return &build{Builder: b, Input: in, spec: &in.Runtime.Spec.Shoot, cloud: cloud, shoot: cmp.Or(in.Live.DeepCopy(), &gardener.Shoot{}), all: all}
}

func (b *build) creating() bool {
	return b.Live == nil
}

// A Note tells the user that something in the spec has no effect, and why.
type Note struct {
	Reason, Message string
}

func (b *build) note(reason, format string, args ...any) {
	if note := (Note{Reason: reason, Message: fmt.Sprintf(format, args...)}); !slices.Contains(b.notes, note) {
		b.notes = append(b.notes, note)
	}
}

// Invalid is the error of a Runtime that cannot become a Shoot until it or the configuration changes.
type Invalid struct {
	Reason, Message string
}

func (e *Invalid) Error() string {
	return e.Message
}

func invalid(field, format string, args ...any) error {
	return &Invalid{Reason: kimv1.ReasonConversionErr, Message: field + ": " + fmt.Sprintf(format, args...)}
}
