package provision

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/kube"
)

// A new tenant has these settings unless others are chosen.
const (
	DefaultImage    = "kim-mizar:latest"
	DefaultValidity = 365 * 24 * time.Hour
)

// The record of the settings is in the Mizar partition, where the tenant cannot add a privileged namespace to it.
const (
	settingsName = "mizar-tenant-settings"
	settingsKey  = "settings.yaml"
)

// Choices are the settings that one run is given. Each that is nil stays as the earlier run has left it.
type Choices struct {
	Image       *string
	WebhookPort *uint16
	// Validity is how long the certificates and the tokens should last.
	Validity             *time.Duration
	PrivilegedNamespaces *[]string
}

// settings are the ones in force.
type settings struct {
	Image                string          `json:"image"`
	WebhookPort          uint16          `json:"webhookPort"`
	Validity             metav1.Duration `json:"validity"`
	PrivilegedNamespaces []string        `json:"privilegedNamespaces,omitempty"`
}

func (c *creation) resolveSettings(ctx context.Context) error {
	earlier := settings{Image: DefaultImage, WebhookPort: DefaultWebhookPort, Validity: metav1.Duration{Duration: DefaultValidity}}
	record, err := kube.Find[corev1.ConfigMap](ctx, c.mizar, c.Name, settingsName)
	if record != nil && err == nil {
		err = yaml.Unmarshal([]byte(record.Data[settingsKey]), &earlier)
	}
	if err != nil {
		return fmt.Errorf("reading the ConfigMap %s/%s in the Mizar partition: %w", c.Name, settingsName, err)
	}
	c.settings = settings{
		Image:                ptr.Deref(c.Choices.Image, earlier.Image),
		WebhookPort:          ptr.Deref(c.Choices.WebhookPort, earlier.WebhookPort),
		Validity:             metav1.Duration{Duration: ptr.Deref(c.Choices.Validity, earlier.Validity.Duration)},
		PrivilegedNamespaces: ptr.Deref(c.Choices.PrivilegedNamespaces, earlier.PrivilegedNamespaces),
	}
	c.result.Expiry = time.Now().Add(c.Validity.Duration)
	if record == nil {
		return c.warnOfUnknownSettings(ctx)
	}
	return nil
}

// warnOfUnknownSettings is for a tenant that exists without a record, such as one that was made by hand.
func (c *creation) warnOfUnknownSettings(ctx context.Context) error {
	vpc, err := kube.Find[api.Vpc](ctx, c.mizar, c.Name, c.Name)
	if err != nil {
		return fmt.Errorf("reading the Vpc in the Mizar partition: %w", err)
	}
	if vpc != nil {
		c.result.Warnings = append(c.result.Warnings,
			"the tenant's earlier settings were not recorded, so those of --image, --webhook-port, --validity and --privileged-namespace that you have left out now have their defaults")
	}
	return nil
}

func (c *creation) recordSettings(ctx context.Context) error {
	text, err := yaml.Marshal(c.settings)
	if err != nil {
		return fmt.Errorf("encoding the tenant's settings: %w", err)
	}
	return c.mizar.apply(ctx, corev1apply.ConfigMap(settingsName, c.Name).WithData(map[string]string{settingsKey: string(text)}))
}
