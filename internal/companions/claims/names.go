package claims

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/types"
)

const (
	// annotationClaims, on a run, names the ConfigMap with its claims. On a record, it is what the run had at the grant.
	annotationClaims = "provision.konflux.dev/cluster-claims"

	// These lead from a record, a claim or a Secret to its run. A run's name may be too long for a label.
	labelRunUID       = "provision.konflux.dev/run-uid"
	labelRunNamespace = "provision.konflux.dev/run-namespace"
	annotationRunName = "provision.konflux.dev/run-name"

	kubeconfigKey = "kubeconfig"
)

// A reason is that of our condition and of the Event that goes with it.
type reason string

const (
	reasonReady     reason = "Ready"
	reasonWaiting   reason = "Waiting"
	reasonReleased  reason = "Released"
	reasonCancelled reason = "Cancelled"
	reasonInherited reason = "Inherited"

	reasonConfigMapNotFound reason = "ConfigMapNotFound"
	reasonInvalidClaim      reason = "InvalidClaim"
	reasonUnknownPool       reason = "UnknownPool"
	reasonLimitExceeded     reason = "LimitExceeded"
	reasonNameTaken         reason = "NameTaken"
	reasonClusterMismatch   reason = "ClusterMismatch"
	reasonTimedOut          reason = "TimedOut"
	reasonExpired           reason = "Expired"
	reasonClusterDeleted    reason = "ClusterDeleted"
	reasonRetrying          reason = "Retrying"

	// reasonLifetimeTooShort is only an Event's, since the claim is served all the same.
	reasonLifetimeTooShort reason = "LifetimeTooShort"
)

// runID tells a run from a later one of the same name.
type runID struct {
	types.NamespacedName

	uid types.UID
}

func (r runID) recordName() string {
	return "run-" + string(r.uid)
}

// secretName is fixed by the pipelines that mount it, although it can collide.
func (r runID) secretName(key string) string {
	return r.Name + "-" + key
}

// claimName is unique among all tenants' claims, and fits in a label.
func (r runID) claimName(key string) string {
	const readable = 63 - len("-") - 16
	hash := sha256.Sum256([]byte(r.Namespace + "/" + string(r.uid) + "/" + key))
	prefix := strings.ReplaceAll(r.secretName(key), ".", "-")
	return fmt.Sprintf("%s-%x", prefix[:min(len(prefix), readable)], hash[:8])
}
