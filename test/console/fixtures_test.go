package console_test

import (
	"encoding/json"
	"fmt"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/deletion"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/test/landscape"
)

// hostile is what a customer, or a webhook of theirs, can get into a message.
const hostile = "</small><img id=injected src=x onerror=alert(1)>\r\nevent: reload\n\n\"'\u202e"

// pages are all that the usual fleet has.
var pages = map[string]string{
	"now": "/", "fleet": "/fleet", "map": "/map", "map-by-version": "/map?by=version", "seed": "/seeds/virginia", "versions": "/versions",
	"rollouts": "/rollouts", "rollout": "/rollouts/upgrade", "deletions": "/deletions", "runtime": "/runtimes/sick", "failed-runtime": "/runtimes/no-quota-1",
}

func ago(span time.Duration) metav1.Time {
	return metav1.NewTime(time.Now().Add(-span))
}

func inKCP(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: name}
}

func merge(patch string) client.Patch {
	return client.RawPatch(types.MergePatchType, []byte(patch))
}

// store creates a Runtime that is Ready and healthy, unless a change says otherwise.
func store(name string, changes ...func(*kimv1.Runtime)) *kimv1.Runtime {
	GinkgoHelper()
	rt, err := landscape.Sample("aws", name)
	Expect(err).NotTo(HaveOccurred())
	rt.Annotations, rt.Spec.Shoot.Name = map[string]string{}, "c-"+name[:min(len(name), 10)]
	rt.Labels[kimv1.LabelInstanceID], rt.Labels[kimv1.LabelSubaccountID] = "instance-"+name, "sub-"+name
	rt.Status = kimv1.RuntimeStatus{ObservedGeneration: 1, ProvisioningCompleted: true, Shoot: &kimv1.ShootStatus{
		Seed: "frankfurt", TechnicalID: "shoot--kyma--" + rt.Spec.Shoot.Name, Domain: name + ".kyma.example.org", APIServerURLs: []string{"https://api." + name + ".kyma.example.org"},
		CloudProfile: "aws", KubernetesVersion: "1.34.5", Health: kimv1.HealthHealthy, Images: []kimv1.Image{{Name: "gardenlinux", Version: "1877.8.0"}},
	}}
	inState(kimv1.StateReady, kimv1.ConditionProvisioned, kimv1.ReasonReady, "")(rt)
	for _, change := range changes {
		change(rt)
	}
	status := rt.Status
	Expect(world.KCP.Create(ctx, rt)).To(Succeed())
	rt.Status = status
	Expect(world.KCP.Status().Update(ctx, rt)).To(Succeed())
	return rt
}

func inState(state kimv1.State, conditionType, reason, message string) func(*kimv1.Runtime) {
	return func(rt *kimv1.Runtime) {
		condition := metav1.Condition{Type: kimv1.ConditionReady, Status: metav1.ConditionFalse, Reason: reason, Message: message, LastTransitionTime: ago(time.Hour)}
		if state == kimv1.StateReady {
			condition.Status = metav1.ConditionTrue
		}
		rt.Status.State, rt.Status.Conditions = state, []metav1.Condition{condition, condition}
		rt.Status.Conditions[1].Type = conditionType
	}
}

func failing(check gardener.ConditionType, message string) func(*kimv1.Runtime) {
	return func(rt *kimv1.Runtime) {
		rt.Status.Shoot.Health = kimv1.HealthUnhealthy
		rt.Status.Shoot.Conditions = []kimv1.HealthCondition{{Type: check, Status: gardener.ConditionFalse, Message: message}}
	}
}

func on(seed, region string) func(*kimv1.Runtime) {
	return func(rt *kimv1.Runtime) { rt.Status.Shoot.Seed, rt.Spec.Shoot.Region = seed, region }
}

func annotated(key string, value any) func(*kimv1.Runtime) {
	return func(rt *kimv1.Runtime) {
		text, isText := value.(string)
		if !isText {
			encoded, err := json.Marshal(value)
			Expect(err).NotTo(HaveOccurred())
			text = string(encoded)
		}
		rt.Annotations[key] = text
	}
}

func setHealth(name string, health kimv1.Health) {
	GinkgoHelper()
	Expect(world.KCP.Status().Patch(ctx, &kimv1.Runtime{ObjectMeta: inKCP(name)}, merge(fmt.Sprintf(`{"status":{"shoot":{"health":%q}}}`, health)))).To(Succeed())
}

func storeConfigMap(kcp *landscape.Server, name string, data map[string]string, err error) {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	Expect(kcp.Create(ctx, &corev1.ConfigMap{ObjectMeta: inKCP(name), Data: data})).To(Succeed())
}

// storeGarden is what the operator says about the garden: one Seed is down, and Kubernetes 1.34.3 has 20 days left.
func storeGarden(kcp *landscape.Server) {
	seed := func(name, region string, gardenlet gardener.ConditionStatus) inventory.Seed {
		return inventory.Seed{Name: name, Provider: "aws", Region: region, Conditions: map[gardener.ConditionType]gardener.ConditionStatus{gardener.GardenletReady: gardenlet}}
	}
	offer := func(version string, expires *metav1.Time) inventory.Offer {
		return inventory.OfferOf(gardener.ExpirableVersion{Version: version, ExpirationDate: expires})
	}
	data, err := inventory.Inventory{
		Seeds: []inventory.Seed{seed("frankfurt", "eu-central-1", "True"), seed("tokyo", "ap-northeast-1", "True"), seed("virginia", "us-east-1", "Unknown")},
		Offers: map[string]map[string][]inventory.Offer{"aws": {
			inventory.Kubernetes: {offer("1.34.3", new(ago(-20*24*time.Hour-time.Hour))), offer("1.34.5", nil)}, "gardenlinux": {offer("1877.8.0", nil)},
		}},
	}.Data()
	storeConfigMap(kcp, inventory.ConfigMapName, data, err)
}

// storeFleet has 73 Runtimes, with something for each page.
func storeFleet() {
	DeferCleanup(emptyKCP)
	storeGarden(world.KCP)
	for i := range 50 {
		store(fmt.Sprintf("well-%02d", i))
	}
	store("4f3c1a52-8d7e-4b0a-9c61-2e5f7a9b0d13", func(rt *kimv1.Runtime) {
		rt.Spec.Shoot.Name, rt.Labels[kimv1.LabelGlobalAccountID], rt.Spec.Shoot.SecretBindingName = "1e23456", "9a0b7c6d-1e2f-4a3b-8c4d-5e6f7a8b9c0d", "=1+1,x"
	})
	for i := range 5 {
		store(fmt.Sprint("us-", i), on("virginia", "us-east-1"), func(rt *kimv1.Runtime) { rt.Status.Shoot.Health = kimv1.HealthUnknown })
	}
	for i := range 4 {
		store(fmt.Sprint("jp-", i), on("tokyo", "ap-northeast-1"), failing(gardener.ShootAPIServerAvailable, "The API server does not answer"))
	}
	for i := range 2 {
		store(fmt.Sprint("no-quota-", i), inState(kimv1.StateFailed, kimv1.ConditionProvisioned, kimv1.ReasonGardenerErr, "No more vCPUs"), func(rt *kimv1.Runtime) {
			rt.Status.ShootLastErrors = []gardener.LastError{{Description: "No more vCPUs", Codes: []gardener.ErrorCode{gardener.ErrorInfraQuotaExceeded}}}
		})
		store(fmt.Sprint("frozen-", i), annotated(kimv1.AnnotationSuspend, "true"),
			annotated(kimv1.AnnotationSuspensionNote, kimv1.ExceptionNote{By: "sre@example.org", Time: ago(3 * time.Hour).Truncate(time.Hour), Reason: "A go-live " + hostile}))
	}
	storeSick()
	storeRollout()
	storeDeletions()
}

func storeSick() {
	store("sick", failing(gardener.ShootEveryNodeReady, "=HYPERLINK(1) "+hostile), func(rt *kimv1.Runtime) {
		rt.Spec.Security.Administrators = []string{"owner@example.org", "<b id=injected>@example.org"}
		rt.Status.Differences = &kimv1.Differences{ObservedGeneration: 1, Count: 1, Fields: []string{"spec.provider.workers[cpu-worker-0].machine.image.version"}, RollsNodes: true}
		rt.Status.History = []kimv1.Operation{{StartTime: ago(90 * 24 * time.Hour), EndTime: new(ago(89 * 24 * time.Hour)), Cause: kimv1.CauseCreate, Result: kimv1.ResultSucceeded}}
		rt.Status.Events = []kimv1.HistoryEvent{
			{Time: ago(20 * time.Hour), Kind: kimv1.EventAdministrators, New: "owner@example.org"},
			{Time: ago(2 * time.Hour), Kind: kimv1.EventHealth, Old: "Healthy", New: "Unhealthy", Message: hostile},
		}
	})
}

// storeRollout has one that soaks its first stage, in which one Runtime has failed. One member needs no change, and one is suspended.
func storeRollout() {
	inRing := func(version string) func(*kimv1.Runtime) {
		return func(rt *kimv1.Runtime) { rt.Labels["ring"], rt.Status.Shoot.KubernetesVersion = "early", version }
	}
	for name, version := range map[string]string{"ring-done": "1.34.5", "ring-bad": "1.34.5", "ring-a": "1.34.3", "ring-b": "1.34.3", "ring-new": "1.34.5"} {
		store(name, inRing(version))
	}
	store("ring-still", inRing("1.34.3"), annotated(kimv1.AnnotationSuspend, "true"))
	r := &kimv1.RuntimeRollout{ObjectMeta: inKCP("upgrade"), Spec: kimv1.RuntimeRolloutSpec{
		Selector: metav1.LabelSelector{MatchLabels: map[string]string{"ring": "early"}}, Change: kimv1.RolloutChange{KubernetesVersion: "1.34.5"}, MaxFailures: 1,
		Stages: []kimv1.RolloutStage{{Name: "canary", Limit: new(intstr.FromInt32(2))}, {Name: "rest", Approval: true}},
	}}
	Expect(world.KCP.Create(ctx, r)).To(Succeed())
	r.Status = kimv1.RuntimeRolloutStatus{
		Phase: kimv1.PhaseWaiting, Stage: "canary", WaitingUntil: new(ago(-10*time.Hour - 30*time.Minute)),
		Conditions: []metav1.Condition{{Type: kimv1.ConditionReady, Status: metav1.ConditionFalse, Reason: kimv1.ReasonSoak, Message: "The stage canary soaks", LastTransitionTime: ago(0)}},
		Stages:     []kimv1.RolloutStageStatus{{Name: "canary", Done: 1, Failed: 1}, {Name: "rest", Waiting: 2, Skipped: 2}},
		Failures:   []kimv1.RolloutFailure{{Runtime: "ring-bad", Stage: "canary", Reason: kimv1.ReasonUnhealthy, Message: hostile}},
	}
	Expect(world.KCP.Status().Update(ctx, r)).To(Succeed())
	for name, state := range map[string]kimv1.RolloutState{"ring-done": kimv1.RolloutDone, "ring-bad": kimv1.RolloutFailed} {
		before := &kimv1.Runtime{ObjectMeta: inKCP(name)}
		rt := before.DeepCopy()
		rt.Annotations = map[string]string{}
		annotated(kimv1.AnnotationRolloutPrefix+r.Name, kimv1.RolloutRecord{UID: r.UID, Stage: "canary", State: state, StartTime: ago(time.Hour)})(rt)
		Expect(world.KCP.Patch(ctx, rt, client.MergeFrom(before))).To(Succeed())
	}
}

func storeDeletions() {
	for name, reason := range map[string]string{"held": kimv1.ReasonDeletionHeld, "delayed": kimv1.ReasonDeletionDelayed} {
		rt := store(name, inState(kimv1.StateTerminating, kimv1.ConditionDeprovisioned, reason, "The cluster goes on running"), func(rt *kimv1.Runtime) {
			rt.Finalizers, rt.Status.ObservedGeneration = []string{kimv1.Finalizer}, 2
		})
		Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
	}
	data, err := deletion.Brake{TrippedAt: new(ago(10 * time.Hour)), Cause: "21 production Runtimes were deleted within an hour"}.Data(20)
	storeConfigMap(world.KCP, deletion.ConfigMapName, data, err)
}

func emptyKCP() {
	var runtimes kimv1.RuntimeList
	Expect(world.KCP.List(ctx, &runtimes)).To(Succeed())
	for i := range runtimes.Items {
		if rt := &runtimes.Items[i]; len(rt.Finalizers) > 0 {
			Expect(world.KCP.Patch(ctx, rt, merge(`{"metadata":{"finalizers":null}}`))).To(Succeed())
		}
	}
	for _, kind := range []client.Object{&kimv1.RuntimeRollout{}, &kimv1.Runtime{}, &corev1.ConfigMap{}} {
		Expect(world.KCP.DeleteAllOf(ctx, kind, client.InNamespace(kimv1.Namespace))).To(Succeed())
	}
}
