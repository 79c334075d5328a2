package view

import (
	"cmp"
	"slices"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kubeconfig"
	"github.com/kyma-project/kim/internal/shoot"
)

// A Finding is something about a cluster that needs a person, whatever the Runtime's state.
type Finding struct {
	// Reason is one of those below, or Gardener's error code, or the type of its constraint.
	Reason  string `json:"reason"`
	Message string `json:"message"`
	Next    Advice `json:"-"`
}

// The reasons of findings that have no name of Gardener's.
const (
	ReasonIgnored            = "Ignored"
	ReasonMaintenanceFailed  = "MaintenanceFailed"
	ReasonSeedDown           = "SeedDown"
	ReasonNoProgress         = "NoProgress"
	ReasonRotationUnfinished = "RotationUnfinished"
	ReasonKubeconfigUnusable = "KubeconfigUnusable"
)

const ourAccount = "The cloud account is ours, not the customer's. "

// byCode is what Gardener's error codes mean in Kyma.
var byCode = map[gardener.ErrorCode]struct {
	meaning string
	next    template
}{
	gardener.ErrorInfraUnauthenticated:          {"The cloud does not accept our credentials.", say(ourAccount+"Renew its credentials in the garden, then run %s.", ReconcileAsIs)},
	gardener.ErrorInfraUnauthorized:             {"Our credentials lack a right in the cloud.", say(ourAccount+"Give them the right, then run %s.", ReconcileAsIs)},
	gardener.ErrorInfraQuotaExceeded:            {"A quota of the cloud account is used up.", say(ourAccount+"Have the quota raised, then run %s.", ReconcileAsIs)},
	gardener.ErrorInfraRateLimitsExceeded:       {"The cloud throttles our requests.", say(ourAccount + "Gardener tries again; if this lasts, find out what else uses the account.")},
	gardener.ErrorInfraDependencies:             {"Something in the cloud account is missing or in the way.", say(ourAccount+"Remove the cause that Gardener names, then run %s.", ReconcileAsIs)},
	gardener.ErrorRetryableInfraDependencies:    {"Something in the cloud is not ready.", say("Gardener tries again; if this lasts, ask the cloud provider.")},
	gardener.ErrorInfraResourcesDepleted:        {"The cloud has no capacity for a machine type or a volume in a zone.", say("Ask the cloud provider for capacity, or agree on another machine type with the customer.")},
	gardener.ErrorConfigurationProblem:          {"Gardener finds fault with the configuration, or with the load on the nodes.", say("Read Gardener's message. The Shoot's spec is ours to correct, and the workload is the customer's.")},
	gardener.ErrorRetryableConfigurationProblem: {"Gardener finds fault with a configuration, and tries again.", say("Read Gardener's message. A PodDisruptionBudget that allows no eviction is the customer's to fix.")},
	gardener.ErrorCleanupClusterResources:       {"Objects in the cluster are stuck in deletion.", say("This is the customer's to fix: ask them to remove the finalizers that Gardener names.")},
	gardener.ErrorProblematicWebhook:            {"A webhook in the cluster blocks Gardener.", say("This is the customer's to fix: ask them to correct the webhook that Gardener names.")},
}

var askAboutWebhook = say("Ask the customer to correct the webhook, since it can keep new nodes from joining.")

// byConstraint is what to do about each constraint that is false.
var byConstraint = map[gardener.ConditionType]template{
	gardener.ShootHibernationPossible:                   askAboutWebhook,
	gardener.ShootMaintenancePreconditionsSatisfied:     askAboutWebhook,
	gardener.ShootCRDsWithProblematicConversionWebhooks: say("Ask the customer to migrate the objects of these CRDs to one stored version, since the webhook can block a reconcile."),
	gardener.ShootCACertificateValiditiesAcceptable:     say("Agree on a time with the customer, and run %s before they expire. That replaces all nodes.", Revoke),
	gardener.ShootManualInPlaceWorkersUpdated:           say("Have the nodes of these pools selected for their update: Gardener leaves that to a person."),
	gardener.ShootManagedResourcesHonored:               say("Ask Gardener's operators whether they are done with what they changed by hand."),
	gardener.ShootPreservedFailedMachinesAbsent:         say("Release the preserved machines once they have been looked at."),
	gardener.ShootAutomaticCredentialsRotationPossible:  say("Move the Shoot's maintenance window or its hibernation, so that it is awake for the rotation."),
}

// findingsIn are those that a Runtime's status shows by itself.
func findingsIn(name string, running *kimv1.ShootStatus, lastErrors []gardener.LastError) (findings []Finding) {
	add := func(reason, message string, next template) {
		findings = append(findings, Finding{Reason: reason, Message: message, Next: next.about(name)})
	}
	readIt := say("Read Gardener's message, and ask its operators if that does not say what to do.")
	if running.Ignored {
		add(ReasonIgnored, "The Shoot has the annotation "+constants.ShootIgnore+", so its gardenlet may start no operation on it.",
			say("Find out who set it and why, and remove it in the garden."))
	}
	if running.Hibernated {
		add(kimv1.ReasonHibernated, "The cluster is hibernated, so nobody can reach it.", say("If the customer needs it, wake the Shoot up in the garden."))
	}
	for _, code := range shoot.ErrorCodes(running, lastErrors) {
		if known, found := byCode[code]; found {
			add(string(code), known.meaning, known.next)
		} else {
			add(string(code), "Gardener reports this error code.", readIt)
		}
	}
	if running.MaintenanceError != "" {
		add(ReasonMaintenanceFailed, "Gardener's last maintenance has failed: "+running.MaintenanceError, say("Remove the cause, or it fails again in the next window. %s shows what is due.", ListVersions))
	}
	for _, constraint := range running.Constraints {
		next, known := byConstraint[constraint.Type]
		if !known {
			next = readIt
		}
		add(string(constraint.Type), cmp.Or(constraint.Message, constraint.Reason), next)
	}
	return findings
}

// patience is how long Gardener or the operator may show no progress before a person should look. Draining a node takes up to 15 minutes.
const patience = 30 * time.Minute

// findings puts those first that stop everything else.
func (f RuntimeFacts) findings() (findings []Finding) {
	rt, running := f.Runtime, f.running()
	last, lastErrors := f.lastOperation()
	add := func(reason, message string, next template) {
		findings = append(findings, Finding{Reason: reason, Message: message, Next: next.about(rt.Name)})
	}
	if f.Seed != nil && f.Seed.Trouble() != "" {
		findings = append(findings, Finding{
			Reason: ReasonSeedDown, Message: "No operation on the Seed " + f.Seed.Name + " moves on: " + f.Seed.Trouble() + ".",
			Next: Advise("Tell Gardener's operators. %s shows who else is hit.", ShowSeed.On(f.Seed.Name)),
		})
	}
	findings = append(findings, findingsIn(rt.Name, running, lastErrors)...)
	if rt.Status.State != kimv1.StateReady && running.Health.Sick() {
		add(kimv1.ReasonUnhealthy, "The cluster's health is "+string(running.Health)+".", byReason[kimv1.ReasonUnhealthy])
	}
	if quiet := f.lastSignOfWork(); f.awaited(last) && f.Now.Sub(quiet) > patience {
		add(ReasonNoProgress, "Nothing has moved for "+Span(quiet, f.Now)+".", say("Look at the step that waits, and ask Gardener's operators if that is the Shoot."))
	}
	if what := f.unfinishedRotation(); what != "" {
		add(ReasonRotationUnfinished, "A rotation of the "+what+" is half done, and the old ones still work.", say("Find out who began it in the garden, and have them complete it."))
	}
	if problem := f.kubeconfigProblem(); problem != "" && rt.Status.State == kimv1.StateReady {
		add(ReasonKubeconfigUnusable, "KCP's services cannot use the kubeconfig: "+problem+".", say("Run %s. If nothing comes of it, check that the operator runs.", Rotate))
	}
	return findings
}

// awaited tells whether somebody should be at work on the cluster.
func (f RuntimeFacts) awaited(last *gardener.LastOperation) bool {
	waits := f.Runtime.Status.State != kimv1.StateReady && byReason[f.Runtime.Summary().Reason].needsEvidence
	return waits || f.Shoot != nil && last != nil && last.State == gardener.LastOperationStateProcessing
}

func (f RuntimeFacts) lastSignOfWork() time.Time {
	last, _ := f.lastOperation()
	reported := ptr.Deref(last, gardener.LastOperation{}).LastUpdateTime.Time
	return slices.MaxFunc([]time.Time{f.Runtime.StateSince(), reported}, time.Time.Compare)
}

// unfinishedRotation names the credentials whose rotation waits for a second phase that the operator will not start.
// Gardener completes that of the etcd encryption key by itself.
func (f RuntimeFacts) unfinishedRotation() string {
	if f.Shoot == nil || f.Shoot.Status.Credentials == nil || f.Shoot.Status.Credentials.Rotation == nil {
		return ""
	}
	rotation := f.Shoot.Status.Credentials.Rotation
	waits := func(phase gardener.CredentialsRotationPhase) bool {
		return phase == gardener.RotationPrepared || phase == gardener.RotationWaitingForWorkersRollout
	}
	switch {
	case waits(shoot.CARotation(f.Shoot).Phase) && shoot.Checkpoint(f.Runtime).CARotation == nil:
		return "certificate authorities"
	case rotation.ServiceAccountKey != nil && waits(rotation.ServiceAccountKey.Phase):
		return "service account keys"
	}
	return ""
}

// kubeconfigProblem is empty for a kubeconfig that could not be read.
func (f RuntimeFacts) kubeconfigProblem() string {
	if f.Kubeconfig == nil {
		return ""
	}
	return kubeconfig.Situation{Stored: *f.Kubeconfig, Shoot: f.Shoot, Now: f.Now}.Unusable()
}
