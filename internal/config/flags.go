package config

import "flag"

// ProjectFlag names the Gardener project.
const ProjectFlag = "gardener-project-name"

// Features are all flags that bear on a Shoot. The builder sees no others, so kimctl cannot miss one.
type Features struct {
	AuditLogMandatory, NetworkRestriction, ACL  bool
	RegistryCache, DedicatedAudit, Bootstrapper bool
	// TrustBundle names the bootstrapper's ClusterTrustBundle in KCP, or is empty.
	TrustBundle string
}

// Flags are the flags of the manager that kimctl reads from its Deployment.
type Flags struct {
	Features
	Path, Project string
}

// Bind declares them.
func (f *Flags) Bind(set *flag.FlagSet) {
	set.StringVar(&f.Path, "converter-config-filepath", "/converter-config/converter_config.json", "The configuration file, in JSON or YAML.")
	set.StringVar(&f.Project, ProjectFlag, "gardener-project", "The Gardener project, if the configuration does not name it.")
	set.BoolVar(&f.AuditLogMandatory, "audit-log-mandatory", true, "Fail a Runtime whose region has no audit log tenant.")
	set.BoolVar(&f.NetworkRestriction, "network-restriction-enabled", true, "Add the network filter extension to Shoots.")
	set.BoolVar(&f.ACL, "api-server-acl-enabled", false, "Enforce the Runtimes' API server ACLs.")
	set.BoolVar(&f.RegistryCache, "registry-cache-config-controller-enabled", false, "Turn the clusters' RegistryCacheConfigs into registry caches.")
	set.BoolVar(&f.DedicatedAudit, "dedicated-audit-logging-enabled", false, "Give an AuditLog of its own to each Runtime that asks for one.")
	set.BoolVar(&f.Bootstrapper, "runtime-bootstrapper-enabled", false, "Install the runtime bootstrapper in every cluster.")
	set.StringVar(&f.TrustBundle, "runtime-bootstrapper-kcp-cluster-trust-bundle", "", "The ClusterTrustBundle in KCP, if any; turns on that API in all Shoots.")
}
