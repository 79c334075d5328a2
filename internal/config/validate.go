package config

import (
	"errors"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/gardener/gardener/pkg/apis/utils/timewindow"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// findings collects everything that is wrong, so that one start-up shows it all.
type findings struct{ errs field.ErrorList }

// require checks that a key has a value, and that the value passes the checks.
func (f *findings) require(key, value string, checks ...func(string) error) {
	if strings.TrimSpace(value) == "" {
		f.errs = append(f.errs, field.Required(field.NewPath(key), ""))
		return
	}
	for _, check := range checks {
		if err := check(value); err != nil {
			f.errs = append(f.errs, field.Invalid(field.NewPath(key), value, err.Error()))
		}
	}
}

func (f *findings) requireLogin(key string, login kimv1.OIDCConfig) {
	f.require(key+".clientID", login.ClientID)
	f.require(key+".issuerURL", login.IssuerURL, kimv1.CheckIssuerURL)
}

func (c *Config) validate() field.ErrorList {
	var f findings
	f.require("converter.kubernetes.defaultVersion", c.Kubernetes.DefaultVersion, isVersion)
	f.requireLogin("converter.kubernetes.defaultOperatorOidc", c.Kubernetes.DefaultOperatorOidc)
	f.require("converter.kubernetes.kubeApiServer.maxTokenExpiration", string(c.Kubernetes.KubeAPIServer.MaxTokenExpiration), isDuration)
	f.require("converter.machineImage.defaultName", c.MachineImage.DefaultName, isName)
	f.require("converter.machineImage.defaultVersion", c.MachineImage.DefaultVersion, isVersion)
	f.require("converter.provider.worker.defaultMachineDrainTimeout", string(c.Provider.Worker.DefaultMachineDrainTimeout), isDuration)
	f.require("converter.provider.worker.defaultMaxEvictRetries", c.Provider.Worker.DefaultMaxEvictRetries.String(), isCount)
	if c.Gardener.ProjectName != "" {
		f.require("converter.gardener.projectName", c.Gardener.ProjectName, isName)
	}
	if c.DNS != (DNS{}) {
		f.require("converter.dns.secretName", c.DNS.SecretName, isName)
		f.require("converter.dns.domainPrefix", c.DNS.DomainPrefix, isName)
		f.require("converter.dns.providerType", c.DNS.ProviderType)
	}
	if c.AuditLogging.TenantConfigPath != "" {
		f.require("converter.auditLogging.policyConfigMapName", c.AuditLogging.PolicyConfigMapName, isName)
	}
	if shared := c.Cluster.DefaultSharedIASTenant; shared.ClientID != "" || shared.IssuerURL != "" {
		f.requireLogin("cluster.defaultSharedIASTenant", shared)
	}
	for _, region := range slices.Sorted(maps.Keys(c.Tolerations)) {
		for i, toleration := range c.Tolerations[region] {
			f.require("converter.tolerations."+region+"["+strconv.Itoa(i)+"].key", toleration.Key)
		}
	}
	return f.errs
}

func (a *AuditLogging) validateTenants() field.ErrorList {
	var f findings
	for _, provider := range slices.Sorted(maps.Keys(a.Tenants)) {
		for _, region := range slices.Sorted(maps.Keys(a.Tenants[provider])) {
			key, tenant := string(provider)+"."+region, a.Tenants[provider][region]
			f.require(key+".tenantID", tenant.TenantID)
			f.require(key+".serviceURL", tenant.ServiceURL, isURL)
			f.require(key+".secretName", tenant.SecretName, isName)
		}
	}
	return f.errs
}

func (m *MaintenanceWindow) validateWindows() field.ErrorList {
	var f findings
	for _, region := range slices.Sorted(maps.Keys(m.Windows)) {
		f.require(region+".begin", m.Windows[region].Begin, isTimeOfDay)
		f.require(region+".end", m.Windows[region].End, isTimeOfDay)
	}
	return f.errs
}

func isURL(value string) error {
	parsed, err := url.Parse(value)
	return unless(err == nil && parsed.Host != "" && (parsed.Scheme == "https" || parsed.Scheme == "http"), "must be a URL that starts with https://")
}

func isVersion(value string) error {
	_, err := semver.NewVersion(value)
	return unless(err == nil, "must be a version such as 1.34.3")
}

func isDuration(value string) error {
	duration, err := time.ParseDuration(value)
	return unless(err == nil && duration >= 0, "must be a duration such as 15m or 720h")
}

func isCount(value string) error {
	_, err := strconv.ParseUint(value, 10, 31)
	return unless(err == nil, "must be a whole number, 0 or more")
}

func isName(value string) error {
	return unless(len(validation.IsDNS1123Subdomain(value)) == 0, "must be a name of lower-case letters, digits, dashes and dots")
}

func isTimeOfDay(value string) error {
	_, err := timewindow.ParseMaintenanceTime(value)
	return unless(err == nil, "must be a time with a zone, such as 220000+0000")
}

func unless(ok bool, problem string) error {
	if ok {
		return nil
	}
	return errors.New(problem)
}
