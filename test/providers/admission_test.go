package providers_test

import (
	"context"
	"encoding/json"
	"fmt"

	alicloudinstall "github.com/gardener/gardener-extension-provider-alicloud/pkg/apis/alicloud/install"
	awsmutator "github.com/gardener/gardener-extension-provider-aws/pkg/admission/mutator"
	awsvalidator "github.com/gardener/gardener-extension-provider-aws/pkg/admission/validator"
	awsinstall "github.com/gardener/gardener-extension-provider-aws/pkg/apis/aws/install"
	azuremutator "github.com/gardener/gardener-extension-provider-azure/pkg/admission/mutator"
	azurevalidator "github.com/gardener/gardener-extension-provider-azure/pkg/admission/validator"
	azureinstall "github.com/gardener/gardener-extension-provider-azure/pkg/apis/azure/install"
	openstackmutator "github.com/gardener/gardener-extension-provider-openstack/pkg/admission/mutator"
	openstackvalidator "github.com/gardener/gardener-extension-provider-openstack/pkg/admission/validator"
	openstackinstall "github.com/gardener/gardener-extension-provider-openstack/pkg/apis/openstack/install"
	"github.com/gardener/gardener/extensions/pkg/webhook"
	"github.com/gardener/gardener/pkg/apis/core"
	coreinstall "github.com/gardener/gardener/pkg/apis/core/install"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	securityinstall "github.com/gardener/gardener/pkg/apis/security/install"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// A provider has the two webhooks that an extension runs for Shoots in the garden.
type provider struct {
	// mutator may be nil.
	mutator   func(manager.Manager) webhook.Mutator
	validator func(manager.Manager) webhook.Validator
	// profileConfig returns the providerConfig of a CloudProfile that suits the Shoot. It may be nil.
	profileConfig func(*gardener.Shoot) runtime.Object
}

// gcp's extension needs a newer Go than ours, and we have none for gdch.
var providers = map[string]provider{
	"aws":   {mutator: awsmutator.NewShootMutator, validator: awsvalidator.NewShootValidator, profileConfig: awsProfileConfig},
	"azure": {mutator: azuremutator.NewShootMutator, validator: azurevalidator.NewShootValidator},
	"openstack": {
		mutator:       func(manager.Manager) webhook.Mutator { return openstackmutator.NewShootMutator() },
		validator:     openstackvalidator.NewShootValidator,
		profileConfig: openstackProfileConfig,
	},
	"alicloud": {validator: func(manager.Manager) webhook.Validator { return alicloudValidator{} }},
}

var (
	scheme  = newScheme()
	decoder = serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDecoder()
)

func newScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	for _, install := range []func(*runtime.Scheme){
		coreinstall.Install, securityinstall.Install, awsinstall.Install, azureinstall.Install, openstackinstall.Install, alicloudinstall.Install,
	} {
		install(scheme)
	}
	utilruntime.Must(corev1.AddToScheme(scheme))
	return scheme
}

// admit returns the provider's objection to a write.
func (p provider) admit(ctx context.Context, w write) error {
	garden := p.gardenFor(w.New)
	var old client.Object
	if w.Old != nil {
		var err error
		old, err = p.mutate(ctx, garden, w.Old)
		if err != nil {
			return fmt.Errorf("the old Shoot: %w", err)
		}
	}
	shoot, err := p.mutate(ctx, garden, w.New)
	if err != nil {
		return err
	}
	return p.validator(garden).Validate(ctx, shoot, old)
}

// mutate returns a Shoot as the validator gets it. No saved Shoot has passed a garden, so old and new
// ones alike still lack what the mutator adds at creation.
func (p provider) mutate(ctx context.Context, garden manager.Manager, planned *gardener.Shoot) (*core.Shoot, error) {
	shoot := planned.DeepCopy()
	if p.mutator != nil {
		if err := p.mutator(garden).Mutate(ctx, shoot, nil); err != nil {
			return nil, err
		}
	}
	text, err := json.Marshal(shoot)
	if err != nil {
		return nil, err
	}
	internal := &core.Shoot{}
	return internal, runtime.DecodeInto(decoder, text, internal)
}
