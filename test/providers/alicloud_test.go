package providers_test

import (
	"context"
	"errors"
	"slices"

	"github.com/gardener/gardener-extension-provider-alicloud/pkg/apis/alicloud"
	"github.com/gardener/gardener-extension-provider-alicloud/pkg/apis/alicloud/validation"
	"github.com/gardener/gardener/pkg/apis/core"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// alicloudValidator calls the provider's validation without its webhooks, since those can call the cloud.
type alicloudValidator struct{}

func (alicloudValidator) Validate(_ context.Context, object, oldObject client.Object) error {
	spec, path := object.(*core.Shoot).Spec, field.NewPath("spec")
	networking, workers := path.Child("networking"), path.Child("provider", "workers")
	var (
		infrastructure, oldInfrastructure alicloud.InfrastructureConfig
		controlPlane                      alicloud.ControlPlaneConfig
	)
	if err := errors.Join(
		runtime.DecodeInto(decoder, spec.Provider.InfrastructureConfig.Raw, &infrastructure),
		runtime.DecodeInto(decoder, spec.Provider.ControlPlaneConfig.Raw, &controlPlane),
	); err != nil {
		return err
	}
	problems := slices.Concat(
		validation.ValidateInfrastructureConfig(&infrastructure, spec.Networking, spec.Region),
		validation.ValidateControlPlaneConfig(&controlPlane, spec.Kubernetes.Version, path.Child("provider", "controlPlaneConfig")),
		validation.ValidateWorkers(spec.Provider.Workers, infrastructure.Networks.Zones, workers),
	)
	if oldObject == nil {
		return append(problems, validation.ValidateNetworking(spec.Networking, networking)...).ToAggregate()
	}

	old := oldObject.(*core.Shoot).Spec
	if err := runtime.DecodeInto(decoder, old.Provider.InfrastructureConfig.Raw, &oldInfrastructure); err != nil {
		return err
	}
	return slices.Concat(
		problems,
		validation.ValidateInfrastructureConfigUpdate(&oldInfrastructure, &infrastructure, spec.Provider.Workers, nil),
		validation.ValidateWorkersUpdate(old.Provider.Workers, spec.Provider.Workers, workers),
		validation.ValidateNetworkingUpdate(old.Networking, spec.Networking, networking),
	).ToAggregate()
}
