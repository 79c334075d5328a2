package kimctl

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

const waitForIt = "Nothing to do: 'kimctl wait NAME' follows the progress."

// advice is what to do about each reason. The operator's message holds the cause.
var advice = map[string]string{
	kimv1.ReasonNewGeneration:       "Wait a moment. If this lasts, check that the operator can reach the garden.",
	kimv1.ReasonShootCreating:       waitForIt,
	kimv1.ReasonShootUpdating:       waitForIt,
	kimv1.ReasonShootDeleting:       waitForIt,
	kimv1.ReasonKubeconfigPending:   waitForIt,
	kimv1.ReasonConfiguring:         waitForIt,
	kimv1.ReasonShootRetrying:       "The operator retries by itself. Remove the cause, such as a quota, before the retries run out.",
	kimv1.ReasonSuspended:           "Run 'kimctl diff NAME' to see what waits, and 'kimctl resume NAME' to apply it.",
	kimv1.ReasonHibernated:          "Wake the Shoot up in the garden; the set-up goes on by itself.",
	kimv1.ReasonGardenErr:           "The operator keeps trying. Check that the garden is up.",
	kimv1.ReasonGardenRefused:       "The operator keeps trying. Create what the message misses in the garden, or check the operator's credentials and role there.",
	kimv1.ReasonShootBusy:           "The operator goes on when the Shoot's state changes. If the Shoot is hibernated, wake it up.",
	kimv1.ReasonKCPErr:              "The operator keeps trying. Check what the message names in KCP, and the operator's role.",
	kimv1.ReasonClusterErr:          "The operator keeps trying. Check that the cluster's API server is up and that its ACL admits KCP.",
	kimv1.ReasonClusterRefused:      "The operator keeps trying. Ask the customer to lift the policy or the webhook that the message names.",
	kimv1.ReasonAccessNotRevoked:    "Somebody who was removed still has access. The operator keeps trying; remove what blocks it in the cluster.",
	kimv1.ReasonKubeconfigErr:       "The operator keeps trying. Check that it may create shoots/adminkubeconfig in the garden.",
	kimv1.ReasonSeedNotFound:        "Run 'kimctl seeds NAME' to see why each Seed is ruled out. Make one usable, or order the cluster in another region.",
	kimv1.ReasonAuditLogErr:         "Add the region to the audit log tenants in the operator's configuration, and restart the operator.",
	kimv1.ReasonConversionErr:       "Correct the field that the message names in the Runtime. 'kimctl diff -f FILE' tries an edit on a live Shoot.",
	kimv1.ReasonGardenerErr:         "Remove the cause that Gardener names, then run 'kimctl retry NAME'.",
	kimv1.ReasonCreationErr:         "Correct the Runtime, or what it refers to in the garden; the operator sends the Shoot again within 10 minutes.",
	kimv1.ReasonUpdateErr:           "Run 'kimctl diff NAME' to see what Gardener refuses. Correct the Runtime, and try the edit with 'kimctl diff -f FILE'.",
	kimv1.ReasonMissingLabels:       "Add the labels that the message names to the Runtime.",
	kimv1.ReasonConflict:            "Run 'kimctl adopt NAME --dry-run' to see the evidence. Adopt the Shoot for the right Runtime, or correct what the message names.",
	kimv1.ReasonDeletionProtected:   "To keep the cluster, run 'kimctl rescue NAME'. To delete it, run 'kimctl unprotect NAME'.",
	kimv1.ReasonDeletionHeld:        "Run 'kimctl deletions' to see what else is held. To keep the cluster, run 'kimctl rescue NAME'. To delete it, run 'kimctl deletions confirm NAME'.",
	kimv1.ReasonDeletionUnconfirmed: "To keep the cluster, run 'kimctl recover NAME'. If its customer has asked for the deletion, run 'kimctl deletions confirm NAME'.",
	kimv1.ReasonDeletionDelayed:     "If the deletion is an accident, run 'kimctl protect NAME' now, and then 'kimctl rescue NAME'. Otherwise there is nothing to do.",
	kimv1.ReasonDeletionStarting:    "If the deletion is an accident, run 'kimctl protect NAME' now, which says whether it came in time. Otherwise there is nothing to do.",
	kimv1.ReasonMayBeOutdated:       "Run 'kimctl recover NAME'. It shows how the Runtime differs from the garden's copy, and asks before it brings the Runtime forward.",
	kimv1.ReasonUnhealthy:           "Run 'kimctl get --health sick' to see whether others on its Seed or in its region are sick too, and 'kimctl history NAME' for what has changed.",
	kimv1.ReasonRotatingCA:          "Nothing to do: 'kimctl rotate --revoke NAME' follows the rotation of the certificate authorities.",
	kimv1.ReasonShootLost:           "Find out who deleted the Shoot. For a new, empty cluster, annotate the Runtime with " + kimv1.AnnotationRecreate + "=true.",
}

// nextAction is what the SRE should do about a Runtime. program is how they call us.
func nextAction(rt *kimv1.Runtime, program string) string {
	reason := rt.Summary().Reason
	text, known := advice[reason]
	switch {
	case !current(rt):
		text = "The operator has not seen this generation. If this lasts, check that it runs and holds its lease."
	case rt.DeletionTimestamp != nil && reason == kimv1.ReasonGardenerErr:
		text = "Remove the cause that Gardener names; the operator retries the deletion by itself, and 'kimctl retry NAME' at once. Leave the finalizer in place."
	case rt.Status.State == kimv1.StateReady:
		text = nextWhenReady(rt)
	case !known:
		text = "Remove the cause that the message names; the operator goes on by itself."
	}
	return strings.NewReplacer("kimctl", program, "NAME", rt.Name).Replace(text)
}

// nextWhenReady looks at the trouble that leaves the state alone.
func nextWhenReady(rt *kimv1.Runtime) string {
	text := "Nothing to do."
	for _, condition := range rt.Status.Conditions {
		switch {
		case condition.Status != metav1.ConditionFalse || condition.Type == kimv1.ConditionSpecHonoured:
		case condition.Type == kimv1.ConditionShootInSync:
			text = "Run 'kimctl diff NAME' to see the differences, and 'kimctl reconcile NAME' to apply them."
		case advice[condition.Reason] != "":
			return advice[condition.Reason]
		default:
			return "Remove the cause that the condition " + condition.Type + " names."
		}
	}
	return text
}
