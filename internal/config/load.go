package config

import (
	"cmp"
	"fmt"
	"path/filepath"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kyma-project/kim/internal/document"
)

// UnknownKey is a key that has no effect. Production files carry some, so it is no error.
type UnknownKey struct {
	File, Key string
}

// Load reads the configuration and the files that it points to. An error names the file, the key
// and the cause. The unknown keys come with an error too: a misspelt key explains a missing one.
func Load(path string) (*Config, []UnknownKey, error) {
	return LoadFrom(path, document.OpenFile)
}

// LoadFrom is Load for files that are not on this machine.
func LoadFrom(path string, open document.Opener) (*Config, []UnknownKey, error) {
	var (
		c       Config
		unknown []UnknownKey
	)
	err := load(open, path, &c, &unknown, func() field.ErrorList {
		c.setDefaults()
		return c.validate()
	})
	if err != nil {
		return nil, unknown, err
	}
	if audit := &c.AuditLogging; audit.TenantConfigPath != "" {
		if err := load(open, beside(path, audit.TenantConfigPath), &audit.Tenants, &unknown, audit.validateTenants); err != nil {
			return nil, unknown, fmt.Errorf("%s: converter.auditLogging.tenantConfigPath: %w", path, err)
		}
	}
	if window := &c.MaintenanceWindow; window.WindowMapPath != "" {
		if err := load(open, beside(path, window.WindowMapPath), &window.Windows, &unknown, window.validateWindows); err != nil {
			return nil, unknown, fmt.Errorf("%s: converter.maintenanceWindow.windowMapPath: %w", path, err)
		}
	}
	return &c, unknown, nil
}

func load[T any](open document.Opener, path string, into *T, unknown *[]UnknownKey, validate func() field.ErrorList) error {
	keys, err := document.LoadAnyCase(open, path, into)
	if err != nil {
		return err
	}
	for _, key := range keys {
		*unknown = append(*unknown, UnknownKey{File: path, Key: key})
	}
	if errs := validate(); len(errs) > 0 {
		return fmt.Errorf("%s: %w", path, errs.ToAggregate())
	}
	return nil
}

// beside resolves a path that is written in a file.
func beside(file, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}

func (c *Config) setDefaults() {
	p := &c.Provider
	p.SetDefaults()
	fill(&p.Worker.DefaultMachineDrainTimeout, "15m")
	if retries := &p.Worker.DefaultMaxEvictRetries; retries.StrVal == "" && retries.IntVal == 0 {
		*retries = intstr.FromInt32(2)
	}
	fill(&c.Kubernetes.KubeAPIServer.MaxTokenExpiration, "720h")
	fill(&c.Kubernetes.KubeAPIServer.ACL.MaxRanges, 50)
	if c.EUAccess.PlatformRegions == nil {
		c.EUAccess.PlatformRegions = []string{"cf-eu11", "cf-ch20", "cf-eu01", "cf-eu02", "cf-eu31"}
	}
}

func fill[T comparable](setting *T, fallback T) {
	*setting = cmp.Or(*setting, fallback)
}
