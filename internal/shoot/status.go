package shoot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// HealthInterval is how often a change of health may reach a Runtime's status.
const HealthInterval = 30 * time.Second

// customerCodes are about what a customer has put in the cluster. Gardener calls more of them user errors, but its user is
// Kyma: the cloud account and the Shoot's spec are ours.
var customerCodes = []gardener.ErrorCode{gardener.ErrorProblematicWebhook, gardener.ErrorCleanupClusterResources}

// StatusOf describes a slimmed Shoot, given the Runtime's status so far. If a change of health has to wait, due says until when.
func StatusOf(live *gardener.Shoot, before *kimv1.RuntimeStatus, now time.Time) (status *kimv1.ShootStatus, due time.Time) {
	status = cmp.Or(before.Shoot.DeepCopy(), &kimv1.ShootStatus{})
	// The scheduler's choice shows with the gardenlet's first report, which is written anyway.
	if last := live.Status.LastOperation; last != nil && last.State != gardener.LastOperationStatePending {
		status.Seed = ptr.Deref(cmp.Or(live.Status.SeedName, live.Spec.SeedName), "")
	}
	status.CloudProfile = CloudProfileOf(live)
	if !Built(live) {
		*status = kimv1.ShootStatus{Seed: status.Seed, CloudProfile: status.CloudProfile}
	} else {
		// A confined Shoot's spec changes without an operation, so only a new success says that it runs.
		rolledOut := Succeeded(live) && (!confined(live) || !equality.Semantic.DeepEqual(before.ShootLastOperation, live.Status.LastOperation))
		if rolledOut || status.KubernetesVersion == "" {
			status.KubernetesVersion, status.PoolKubernetesVersions, status.Images = live.Spec.Kubernetes.Version, poolVersionsOf(live), imagesOf(live)
		}
		if Succeeded(live) {
			status.ObservedGeneration = live.Generation
		}
		status.Hibernated = live.Status.IsHibernated
		status.TechnicalID, status.Domain, status.APIServerURLs = live.Status.TechnicalID, domainOf(live), apiServerURLs(live)
		status.MaintenanceError = maintenanceError(live)
		if constraints := withoutTimes(live.Status.Constraints); healthKey(constraints) != healthKey(status.Constraints) {
			status.Constraints = constraints
		}
		due = updateHealth(status, live, now)
	}
	status.Ignored = ignored(live)

	status.CustomerError = slices.ContainsFunc(ErrorCodes(status, live.Status.LastErrors), func(code gardener.ErrorCode) bool { return slices.Contains(customerCodes, code) })
	return status, due
}

// ErrorCodes are those of the health conditions and of the last operation, each once.
func ErrorCodes(status *kimv1.ShootStatus, lastErrors []gardener.LastError) (codes []gardener.ErrorCode) {
	for _, condition := range status.Conditions {
		codes = append(codes, condition.Codes...)
	}
	for _, lastError := range lastErrors {
		codes = append(codes, lastError.Codes...)
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

func domainOf(live *gardener.Shoot) string {
	return ptr.Deref(ptr.Deref(live.Spec.DNS, gardener.DNS{}).Domain, "")
}

// apiServerURLs leaves out the other addresses that Gardener advertises, such as a dashboard's.
func apiServerURLs(live *gardener.Shoot) (urls []string) {
	for _, name := range []string{constants.AdvertisedAddressExternal, constants.AdvertisedAddressUnmanaged, constants.AdvertisedAddressInternal} {
		for _, address := range live.Status.AdvertisedAddresses {
			if address.Name == name {
				urls = append(urls, address.URL)
			}
		}
	}
	return urls
}

func maintenanceError(live *gardener.Shoot) string {
	run := live.Status.LastMaintenance
	if run == nil || run.State != gardener.LastOperationStateFailed {
		return ""
	}
	return cmp.Or(ptr.Deref(run.FailureReason, ""), run.Description, "Gardener names no cause")
}

// ignored reads the annotation as the gardenlet does, for which any other text is false.
func ignored(live *gardener.Shoot) bool {
	return slices.Contains([]string{"1", "t", "T", "true", "True", "TRUE"}, live.Annotations[constants.ShootIgnore])
}

// updateHealth takes a new message alone for a heartbeat: Gardener's messages count nodes and seconds.
func updateHealth(status *kimv1.ShootStatus, live *gardener.Shoot, now time.Time) (due time.Time) {
	if health := takenDown(live); health != "" {
		status.Health, status.Conditions = health, nil
		return time.Time{}
	}
	conditions := keepFailed(healthOf(live), status.Conditions)
	switch last := status.HealthUpdateTime; {
	case healthKey(conditions) == healthKey(status.Conditions):
	case awaitsCheck(live) && now.Before(live.Status.LastOperation.LastUpdateTime.Add(HealthInterval)):
		due = live.Status.LastOperation.LastUpdateTime.Add(HealthInterval)
	case last != nil && now.Before(last.Add(HealthInterval)):
		due = last.Add(HealthInterval)
	case len(status.Conditions) == 0:
		status.Conditions = conditions // The first come with the end of the creation, which is written anyway.
	default:
		// Rounded up, since it is stored in whole seconds.
		status.Conditions, status.HealthUpdateTime = conditions, new(metav1.NewTime(now.Truncate(time.Second).Add(time.Second)))
	}

	has := func(wanted gardener.ConditionStatus) bool {
		return slices.ContainsFunc(status.Conditions, func(c kimv1.HealthCondition) bool { return c.Status == wanted })
	}
	switch {
	case status.Hibernated:
		status.Health = kimv1.HealthHibernated
	case has(gardener.ConditionFalse):
		status.Health = kimv1.HealthUnhealthy
	case has(gardener.ConditionUnknown):
		status.Health = kimv1.HealthUnknown
	case has(gardener.ConditionProgressing):
		status.Health = kimv1.HealthProgressing
	case has(gardener.ConditionTrue):
		status.Health = kimv1.HealthHealthy
	default:
		status.Health = ""
	}
	return due
}

// keepFailed leaves a condition false until a check has passed. Gardener makes it Progressing during each operation,
// so a sick cluster would otherwise drop out of the alerts with every routine reconcile.
func keepFailed(conditions, reported []kimv1.HealthCondition) []kimv1.HealthCondition {
	for _, earlier := range reported {
		i := slices.IndexFunc(conditions, func(c kimv1.HealthCondition) bool { return c.Type == earlier.Type })
		if i >= 0 && earlier.Status == gardener.ConditionFalse && conditions[i].Status == gardener.ConditionProgressing {
			conditions[i] = earlier
		}
	}
	return conditions
}

func healthOf(live *gardener.Shoot) []kimv1.HealthCondition {
	return withoutTimes(live.Status.Conditions)
}

func withoutTimes(all []gardener.Condition) (conditions []kimv1.HealthCondition) {
	for _, c := range all {
		conditions = append(conditions, kimv1.HealthCondition{Type: c.Type, Status: c.Status, Reason: c.Reason, Message: c.Message, Codes: c.Codes})
	}
	return conditions
}

// healthKey is equal for two lists of conditions that differ only in their messages.
func healthKey(conditions []kimv1.HealthCondition) string {
	var words []string
	for _, c := range conditions {
		words = append(words, string(c.Type), string(c.Status), c.Reason)
		for _, code := range c.Codes {
			words = append(words, string(code))
		}
	}
	return digest([]byte(strings.Join(words, "\n")))
}

// takenDown is empty unless the cluster is being deleted or migrated, in which time its conditions say nothing.
func takenDown(live *gardener.Shoot) kimv1.Health {
	switch last := live.Status.LastOperation; {
	case live.DeletionTimestamp != nil || last.Type == gardener.LastOperationTypeDelete:
		return kimv1.HealthDeleting
	case last.Type == gardener.LastOperationTypeMigrate, last.Type == gardener.LastOperationTypeRestore && last.State != gardener.LastOperationStateSucceeded:
		return kimv1.HealthMigrating
	}
	return ""
}

// awaitsCheck recognises the conditions as the gardenlet leaves them with each success: Progressing unless they are false.
// Its next check follows within seconds, so to show them would double the writes to KCP and tell nobody anything.
func awaitsCheck(live *gardener.Shoot) bool {
	has := func(statuses ...gardener.ConditionStatus) bool {
		return slices.ContainsFunc(live.Status.Conditions, func(c gardener.Condition) bool { return slices.Contains(statuses, c.Status) })
	}
	return live.Status.LastOperation.State == gardener.LastOperationStateSucceeded && has(gardener.ConditionProgressing) && !has(gardener.ConditionTrue, gardener.ConditionUnknown)
}

// Symptoms puts the health conditions that are not true in one line.
func Symptoms(status *kimv1.ShootStatus) string {
	var texts []string
	for _, c := range status.Conditions {
		if c.Status != gardener.ConditionTrue {
			texts = append(texts, fmt.Sprintf("%s is %s: %s", c.Type, c.Status, c.Message))
		}
	}
	return strings.Join(texts, "; ")
}
