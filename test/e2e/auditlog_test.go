package e2e_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

const (
	dedicatedAuditFlag = "--dedicated-audit-logging-enabled"
	auditLogSample     = "samples/features/dedicated-audit-logging.yaml"
)

func ownAuditLog(rt *kimv1.Runtime) {
	rt.Spec.AuditLogAccessEnabled = new(true)
}

// prepareAuditLogs gives the landscape what the feature needs, but no AuditLog yet.
func prepareAuditLogs() {
	GinkgoHelper()
	Expect(world.KCP.ApplyFiles(ctx, landscape.CRDs, "crds/auditlog.yaml")).To(Succeed())
	install(world.KCP, "features/dedicated-audit-logging/kcp.yaml")
	Expect(client.IgnoreAlreadyExists(world.Garden.Create(ctx, &corev1.Secret{ObjectMeta: inGarden("dedicated-auditlog-secret")}))).To(Succeed())
	Expect(world.KCP.Create(ctx, objectsIn(auditLogSample)[1])).To(Succeed())
	DeferCleanup(func() {
		Expect(world.KCP.DeleteAllOf(ctx, objectsIn(auditLogSample)[0], client.InNamespace(kimv1.Namespace))).To(Succeed())
	})
}

// offerAuditLog adds a free one, whose tenant has its name.
func offerAuditLog(name string) *unstructured.Unstructured {
	GinkgoHelper()
	offered := objectsIn(auditLogSample)[0]
	offered.SetName(name)
	Expect(unstructured.SetNestedField(offered.Object, name, "spec", "subaccountID")).To(Succeed())
	Expect(world.KCP.Create(ctx, offered)).To(Succeed())
	Expect(world.KCP.Status().Patch(ctx, offered, merge(`{"status":{"state":"SiemApproved"}}`))).To(Succeed())
	return offered
}

func reservationOf(offered *unstructured.Unstructured) any {
	GinkgoHelper()
	return fieldOf(world.KCP, offered, "metadata", "labels", "reserved-for-runtime-id")
}

func auditTenantOf(rt *kimv1.Runtime) config.AuditTenant {
	GinkgoHelper()
	tenant, _ := shoot.AuditTenantOf(shootOf(rt))
	return tenant
}

func readCredentialsOf(rt *kimv1.Runtime) *corev1.Secret {
	GinkgoHelper()
	return find[corev1.Secret](clusterOf(rt), "kyma-system", "auditlog-read-credentials")
}

var _ = Describe("Dedicated audit logging", func() {
	BeforeEach(prepareAuditLogs)

	It("reserves, claims, follows the AuditLog, never goes back, and leaves an orphan", func() {
		own := offerAuditLog("first")
		operator := startOperator(dedicatedAuditFlag)
		rt := sample("aws")
		play(rt, landscape.Script{Hold: true})
		create(rt, ownAuditLog)
		Eventually(shootOf).WithArguments(rt).ShouldNot(BeNil())
		Expect(reservationOf(own)).To(Equal(rt.Name))
		Expect(own.GetLabels()).To(HaveKeyWithValue("reserved-for-runtime-at", MatchRegexp(`^\d{10}$`)))
		Expect(fieldOf(world.KCP, own, "spec", "assignedToRuntimeID")).To(BeNil())
		Expect(auditTenantOf(rt).TenantID).To(Equal("aws-eu-central-1"))

		play(rt, landscape.Script{})
		Eventually(current(rt)).Should(And(beReady(), HaveField("Status.AuditLogCR", "first"),
			haveCondition("CustomAuditLogConfigured", true, "CustomAuditLogConfigured"), haveCondition("AuditLogCredentialsCopied", true, "CredentialsCopied")))
		Expect(fieldOf(world.KCP, own, "spec")).To(And(HaveKeyWithValue("assignedToRuntimeID", rt.Name), HaveKey("retentionDays")))
		Expect(auditTenantOf(rt)).To(Equal(config.AuditTenant{TenantID: "first", ServiceURL: "https://dedicated.audit.example.org", SecretName: "dedicated-auditlog-secret"}))
		Expect(extensionConfigOf(rt, "shoot-auditlog-service")).To(ContainSubstring(`"secretReferenceName":"dedicated-auditlog-credentials"`))
		Expect(readCredentialsOf(rt)).To(And(
			HaveField("Data", Equal(map[string][]byte{"token": []byte("replace-me")})), HaveField("Labels", HaveKeyWithValue(kimv1.LabelManagedBy, kimv1.Manager))))

		By("following a new address, and waiting for new credentials")
		play(rt, landscape.Script{Hold: true})
		Expect(world.KCP.Patch(ctx, own, merge(`{"spec":{"config":{"serviceURL":"https://new.example.org","readCredsSecretName":"next"}}}`))).To(Succeed())
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonShootUpdating))
		play(rt, landscape.Script{})
		Eventually(current(rt)).Should(be(kimv1.StatePending, "CredentialsCopyErr", `"next" not found`))
		Expect(auditTenantOf(rt).ServiceURL).To(Equal("https://new.example.org"))
		next := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: "next"}, Type: "example.org/reader", Data: map[string][]byte{"key": {1}}}
		Expect(world.KCP.Create(ctx, next)).To(Succeed())
		Eventually(current(rt)).Should(beReady())
		Expect(readCredentialsOf(rt)).To(And(HaveField("Data", next.Data), HaveField("Type", next.Type)))

		By("staying when the Runtime no longer asks, and when the feature is off")
		before := shootOf(rt).Spec
		update(rt, func(rt *kimv1.Runtime) { rt.Spec.AuditLogAccessEnabled = nil })
		forceUpdate(rt)
		operator.Kill()
		operator = startOperator()
		forceUpdate(rt)
		Expect(shootOf(rt).Spec).To(Equal(before))

		operator.Kill()
		startOperator(dedicatedAuditFlag)
		deprovision(rt)
		Expect(fieldOf(world.KCP, own, "spec", "orphaned")).To(BeTrue())
	})

	It("moves an existing Shoot after one write to the AuditLog, but not while suspended or in a dry run", func() {
		own := offerAuditLog("first")
		operator := startOperator()
		rt := provision(sample("aws"), ownAuditLog)
		operator.Kill()
		operator = startOperator(dedicatedAuditFlag, "--dry-run")
		Eventually(operator.Log).Should(MatchRegexp(`would write.*"kind":"AuditLog"`))
		operator.Kill()
		update(rt, annotate(kimv1.AnnotationSuspend, "true"))
		startOperator(dedicatedAuditFlag)
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonSuspended))
		Expect(reservationOf(own)).To(BeNil())

		inject(landscape.Fault{Status: http.StatusInternalServerError}, isWrite, of("shoots"))
		update(rt, unannotate(kimv1.AnnotationSuspend))
		Eventually(current(rt)).Should(haveCondition("CustomAuditLogConfigured", false, "CustomAuditLogErr", "writing the Shoot"))
		world.Traffic.Inject(nil)
		Eventually(current(rt)).Should(And(beReady(), haveCondition("CustomAuditLogConfigured", true, "")))
		Expect(auditTenantOf(rt).TenantID).To(Equal("first"))
		Expect(reservationOf(own)).To(Equal(rt.Name))
		Expect(requests(isWrite, of("auditlogs"))).To(Equal([]string{"kcp PUT auditlogs"}))
	})

	It("takes over a Shoot that has its own tenant under the shared reference name, with the feature off and on", func() {
		own := offerAuditLog("first")
		operator := startOperator()
		rt := provision(sample("aws"), ownAuditLog)
		operator.Kill()
		Expect(world.KCP.Patch(ctx, own, merge(`{"spec":{"assignedToRuntimeID":"`+rt.Name+`"}}`))).To(Succeed())
		editShoot(rt, func(live *gardener.Shoot) {
			text := strings.NewReplacer("aws-eu-central-1", "first", "https://audit.", "https://dedicated.audit.")
			for _, extension := range live.Spec.Extensions {
				if extension.Type == "shoot-auditlog-service" {
					extension.ProviderConfig.Raw = []byte(text.Replace(string(extension.ProviderConfig.Raw)))
				}
			}
			live.Spec.Resources[slices.IndexFunc(live.Spec.Resources, func(r gardener.NamedResourceReference) bool {
				return r.Name == "auditlog-credentials"
			})].ResourceRef.Name = "dedicated-auditlog-secret"
		})
		before := shootOf(rt).Spec
		for _, on := range []bool{false, true} {
			disown(rt)
			world.Traffic.Reset()
			operator = startOperator(fmt.Sprint(dedicatedAuditFlag, "=", on))
			awaitTakeover(rt)
			Expect(shootOf(rt).Spec).To(Equal(before))
			Expect(requests(isWrite, of("shoots"))).To(HaveLen(1), "the copy")
			forceUpdate(rt)
			Expect(shootOf(rt).Spec).To(Equal(before))
			operator.Kill()
		}
		Expect(current(rt)()).To(HaveField("Status.AuditLogCR", "first"))
	})

	It("gives ten of twenty racing Runtimes one AuditLog each, and the next free one to another", func() {
		for i := range 10 {
			offerAuditLog(fmt.Sprint("tenant-", i))
		}
		var fleet []*kimv1.Runtime
		for range 20 {
			rt := sample("aws")
			play(rt, landscape.Script{SharedCluster: true})
			fleet = append(fleet, create(rt, ownAuditLog))
		}
		world.Traffic.DelayWatches(50 * time.Millisecond)
		startOperator(dedicatedAuditFlag)
		tenants := func() map[string]string {
			users := map[string]string{}
			for _, rt := range fleet {
				Eventually(current(rt)).Should(Or(beReady(), And(
					be(kimv1.StateFailed, "CustomAuditLogErr", "eu-central-1"), haveCondition(kimv1.ConditionProvisioned, false, "CustomAuditLogErr"))))
				if name := current(rt)().Status.AuditLogCR; name != "" {
					Expect(users).NotTo(HaveKey(name))
					Expect(auditTenantOf(rt).TenantID).To(Equal(name))
					users[name] = rt.Name
				}
			}
			return users
		}
		users := tenants()
		Expect(users).To(HaveLen(10))
		Expect(shoots()).To(HaveLen(10))
		for name, id := range users {
			offered := objectsIn(auditLogSample)[0]
			offered.SetName(name)
			Expect(fieldOf(world.KCP, offered, "spec", "assignedToRuntimeID")).To(Equal(id))
		}
		offerAuditLog("late")
		Eventually(tenants).Should(HaveLen(11))
	})

	It("frees the reservation of a provisioning that is refused, fails or is deleted", func() {
		own := offerAuditLog("only")
		startOperator(dedicatedAuditFlag)
		refused := create(sample("aws"), ownAuditLog, machine("no-such-machine"))
		Eventually(current(refused)).Should(be(kimv1.StateFailed, kimv1.ReasonCreationErr))
		Eventually(reservationOf).WithArguments(own).Should(BeNil())

		failed := sample("aws")
		play(failed, landscape.Script{Fail: gardener.ErrorInfraUnauthorized, SharedCluster: true})
		create(failed, ownAuditLog)
		Eventually(current(failed)).Should(be(kimv1.StateFailed, kimv1.ReasonGardenerErr))
		Eventually(reservationOf).WithArguments(own).Should(BeNil())

		deleted := sample("aws")
		play(deleted, landscape.Script{Ignore: true})
		create(deleted, ownAuditLog)
		Eventually(shootOf).WithArguments(deleted).ShouldNot(BeNil())
		Expect(reservationOf(own)).To(Equal(deleted.Name))
		deprovision(deleted)
		Expect(fieldOf(world.KCP, own, "spec")).NotTo(Or(HaveKey("orphaned"), HaveKey("assignedToRuntimeID")))
		Expect(own.GetLabels()).To(BeEmpty())
		Expect(requests(isWrite, of("auditlogs"))).To(HaveLen(6))
	})
})
