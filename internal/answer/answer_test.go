package answer

import (
	"context"
	"errors"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// The texts are those of Gardener's validation, admission plugins and webhooks, wrapped as its API server does.
func TestWhatTheGardensAnswersMean(t *testing.T) {
	shoots := schema.GroupResource{Group: "core.gardener.cloud", Resource: "shoots"}
	forbidden := func(text string) error { return apierrors.NewForbidden(shoots, "c-1", errors.New(text)) }
	internal := func(text string) error { return apierrors.NewInternalError(errors.New(text)) }
	invalid := func(problems ...*field.Error) error {
		return apierrors.NewInvalid(schema.GroupKind{Group: shoots.Group, Kind: "Shoot"}, "c-1", problems)
	}
	webhook := func(code int32, text string) error {
		return &apierrors.StatusError{ErrStatus: metav1.Status{Code: code, Message: `admission webhook "validator" denied the request: ` + text}}
	}
	pool, operation := field.NewPath("spec", "provider", "workers").Index(0), field.NewPath("metadata", "annotations").Key("gardener.cloud/operation")
	inPlace := field.Forbidden(pool, `the worker pool "a" is currently undergoing an in-place update`)
	machine := field.NotSupported(pool.Child("machine", "type"), "timeout not found", []string{"m6i.large"})

	for want, answers := range map[Answer][]error{
		Invalid: {
			invalid(machine),
			invalid(inPlace, machine),
			invalid(field.Invalid(pool.Child("labels"), "is currently hibernated", "must be no more than 63 characters")),
			forbidden(`spec.provider.workers[0]: Invalid value: "ubuntu": image is not supported`),
			forbidden("cannot schedule shoot 'c-1' with failure tolerance of zone on seed 'a' with only 1 zones, at least 3 zones are required"),
			forbidden("forbidden to use a seed which doesn't support the access restrictions of the shoot"),
			forbidden("quota limits exceeded. Unable to allocate further cpu"),
			forbidden("cannot create shoot 'c-1' in project 'kyma' that is already marked for deletion"),
			forbidden("it is not allowed to change the referenced Secret when migrating from SecretBindingName to CredentialsBindingName"),
			forbidden("ValidatingAdmissionPolicy 'zones' with binding 'zones' denied request: the zones are frozen"),
			forbidden("ValidatingAdmissionPolicy 'a' with binding 'a' denied request: Timeout: the cost centre does not exist during a rotation"),
			webhook(403, "machineDrainTimeout must not be above 10m"),
			webhook(403, "cost centre not found in the list of this project"),
			webhook(403, "networks.zones: Forbidden: zones cannot be removed"),
			webhook(403, "no such machine in this region"),
			webhook(422, `provided invalid authentication configuration: [jwt[0].issuer.url: Invalid value: "https://a#b": URL must not contain a fragment]`),
			apierrors.NewBadRequest("cannot decode"),
			apierrors.NewRequestEntityTooLargeError("limit is 3145728"),
			&apierrors.StatusError{ErrStatus: metav1.Status{Code: 500, Message: "etcdserver: request is too large"}},
		},
		NotNow: {
			invalid(inPlace),
			invalid(field.Forbidden(operation, "cannot start CA rotation if .status.credentials.rotation.certificateAuthorities.phase is not 'Completed'")),
			invalid(field.Forbidden(operation, "operation 'maintain' is not permitted to be run in parallel with other operations")),
			invalid(field.Forbidden(field.NewPath("spec", "controlPlane"), "Shoot is currently hibernated and cannot be scaled up to HA")),
			forbidden("cannot change shoot spec during Migrate operation that is in state Processing"),
			forbidden("cannot mark shoot for deletion during Restore operation that is in state Error"),
			forbidden("shoot spec cannot be changed because shoot has been rescheduled to a new seed"),
			forbidden("cannot update spec of shoot 'c-1' on seed 'a' already marked for deletion"),
			webhook(403, "spec.provider.workers: Forbidden: pools cannot be changed during credentials rotation"),
		},
		Refused: {
			internal(`could not find referenced credentials binding: credentialsbinding.security.gardener.cloud "a" not found`),
			forbidden(`failed to resolve structured authentication config map reference: configmaps "a" not found`),
			forbidden(`user "kim" is not allowed to read the newly referenced WorkloadIdentity "garden-kyma/a"`),
			forbidden(`User "kim" cannot patch resource "shoots" in API group "core.gardener.cloud"`),
			invalid(field.InternalError(pool, errors.New("unable to get the referenced secret"))),
			webhook(422, `referenced authentication configuration ConfigMap garden-kyma/a does not exist: configmaps "a" not found`),
			apierrors.NewGenericServerResponse(422, "", schema.GroupResource{}, "", "", 0, false),
			apierrors.NewUnauthorized("Unauthorized"),
			apierrors.NewConflict(shoots, "c-1", errors.New("the object has been modified")),
		},
		Unavailable: {
			context.DeadlineExceeded,
			forbidden("not yet ready to handle request"),
			internal(`failed calling webhook "validator": service "validator" not found`),
			webhook(500, "failed listing shoots in namespace garden-kyma"),
			webhook(403, "could not get the cloud profile: context deadline exceeded"),
			webhook(403, "could not get the cloud profile: dial tcp 10.0.0.1:443: i/o timeout"),
			apierrors.NewTooManyRequests("slow down", 1),
			apierrors.NewServiceUnavailable("the server is currently unable to handle the request"),
			apierrors.NewTimeoutError("request did not complete", 0),
		},
	} {
		for _, answer := range answers {
			NewWithT(t).Expect(Classify(fmt.Errorf("writing: %w", answer))).To(Equal(want), "%v", answer)
		}
	}
}
