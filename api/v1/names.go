package v1

// Namespace is where Runtimes, GardenerClusters and kubeconfigs live.
const Namespace = "kcp-system"

// Finalizer keeps a Runtime until its Shoot is gone.
const Finalizer = "runtime-controller.infrastructure-manager.kyma-project.io/deletion-hook"

// Labels of Runtimes, GardenerClusters and kubeconfig Secrets.
const (
	LabelInstanceID      = "kyma-project.io/instance-id"
	LabelRuntimeID       = "kyma-project.io/runtime-id"
	LabelRegion          = "kyma-project.io/region"
	LabelPlatformRegion  = "kyma-project.io/platform-region"
	LabelPlanID          = "kyma-project.io/broker-plan-id"
	LabelPlanName        = "kyma-project.io/broker-plan-name"
	LabelGlobalAccountID = "kyma-project.io/global-account-id"
	LabelSubaccountID    = "kyma-project.io/subaccount-id"
	LabelShootName       = "kyma-project.io/shoot-name"
	LabelKymaName        = "operator.kyma-project.io/kyma-name"
	LabelInternal        = "operator.kyma-project.io/internal"
	LabelClusterName     = "operator.kyma-project.io/cluster-name"
	LabelManagedBy       = "operator.kyma-project.io/managed-by"

	// Manager is the value of every managed-by label that the operator writes.
	Manager = "infrastructure-manager"
)

// RequiredLabels must be on every Runtime.
var RequiredLabels = []string{
	LabelInstanceID, LabelRuntimeID, LabelRegion, LabelPlanID, LabelPlanName,
	LabelGlobalAccountID, LabelSubaccountID, LabelKymaName,
}

// Annotations that people set on a Runtime, with the value "true". Those in Requests also take a token.
const (
	// AnnotationForce applies every difference now. The operator removes it afterwards.
	AnnotationForce = "operator.kyma-project.io/force-patch-reconciliation"
	// AnnotationSuspend holds back everything but revoking access and deletion.
	AnnotationSuspend = "operator.kyma-project.io/suspend-patch-reconciliation"
	// AnnotationExperimentalAuditPolicy selects the experimental audit policy.
	AnnotationExperimentalAuditPolicy = "operator.kyma-project.io/experimental-audit-policy"
	// AnnotationRecreate asks for a new, empty cluster in place of a lost one. The operator removes it afterwards.
	AnnotationRecreate = "operator.kyma-project.io/recreate-lost-shoot"
	// AnnotationProtection keeps the Shoot of a deleted Runtime. Any value but "false" counts.
	AnnotationProtection = "operator.kyma-project.io/deletion-protection"
	// AnnotationConfirmDeletion lets a deletion pass the delay and the brake. The operator removes it from a Runtime that is not being deleted.
	AnnotationConfirmDeletion = "operator.kyma-project.io/confirm-deletion"
	// AnnotationRetry has Gardener retry a failed operation, and applies no difference. The operator removes it afterwards.
	AnnotationRetry = "operator.kyma-project.io/retry"
	// AnnotationReconcile has Gardener reconcile the Shoot as it is, and the cluster's content put in place again. It applies
	// no difference. The operator removes it afterwards.
	AnnotationReconcile = "operator.kyma-project.io/reconcile-as-is"
	// AnnotationAdopt settles a disputed or unmarked Shoot in this Runtime's favour. The operator removes it afterwards.
	AnnotationAdopt = "operator.kyma-project.io/adopt-shoot"
	// AnnotationRotateCA ends all kubeconfigs, by a rotation of the cluster's certificate authorities. The operator removes it afterwards.
	AnnotationRotateCA = "operator.kyma-project.io/rotate-ca"
)

// AnnotationAccept ends the hold of a Runtime that may be older than its cluster, on the Runtime's side. Its value is
// in the hold's message, and fits only the Runtime and the Shoot as they are then. The operator removes it afterwards.
const AnnotationAccept = "operator.kyma-project.io/accept-runtime"

// AnnotationLetGo holds the UID of a held Runtime whose finalizer kimctl removes in order to create it again. The admission policy asks for it.
const AnnotationLetGo = "operator.kyma-project.io/let-go"

// AnnotationRescued holds a Rescued as JSON, on the Runtime that kimctl makes in the place of a deleted one.
// The operator removes it once the status has its content.
const AnnotationRescued = "operator.kyma-project.io/rescued-checkpoint"

// AnnotationProvisioned is put on a Runtime whose cluster has been built. Unlike the status, it
// survives a restore from a backup.
const AnnotationProvisioned = "operator.kyma-project.io/provisioned"

// Annotations of a GardenerCluster.
const (
	// AnnotationForceRotation, with any value, rotates the kubeconfig now. The operator removes it afterwards.
	AnnotationForceRotation = "operator.kyma-project.io/force-kubeconfig-rotation"
	// AnnotationDomain holds the cluster's DNS domain.
	AnnotationDomain = "skr-domain"
)

// AnnotationLastSync on a kubeconfig Secret says when it was issued, in RFC 3339.
const AnnotationLastSync = "operator.kyma-project.io/last-sync"

// Annotations of a Shoot.
const (
	AnnotationShootRuntimeID       = "infrastructuremanager.kyma-project.io/runtime-id"
	AnnotationShootLegacyRuntimeID = "kcp.provisioner.kyma-project.io/runtime-id"
	AnnotationShootGeneration      = "infrastructuremanager.kyma-project.io/runtime-generation"
	AnnotationShootLicenceType     = "infrastructuremanager.kyma-project.io/licence-type"
	// AnnotationShootApplied holds the hashes of the Runtime's inputs as last applied.
	AnnotationShootApplied = "infrastructuremanager.kyma-project.io/applied"
	// AnnotationShootCopy holds the garden's copy of the Runtime.
	AnnotationShootCopy = "infrastructuremanager.kyma-project.io/runtime-copy"
)

// KubeconfigSecret says where the kubeconfig of a runtime ID is published.
func KubeconfigSecret(runtimeID string) SecretKey {
	return SecretKey{Name: "kubeconfig-" + runtimeID, Namespace: Namespace, Key: "config"}
}
