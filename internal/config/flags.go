package config

import (
	"flag"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// ProjectFlag names the Gardener project.
const ProjectFlag = "gardener-project-name"

// Features are all flags that bear on a Shoot. The builder sees no others, so kimctl cannot miss one.
type Features struct {
	AuditLogMandatory, NetworkRestriction, ACL  bool
	RegistryCache, DedicatedAudit, Bootstrapper bool
	// TrustBundle names the bootstrapper's ClusterTrustBundle in KCP, or is empty.
	TrustBundle string
}

// Flags are the flags of the manager that kimctl has to know too.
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

// FlagSet sets the flags to their defaults, and returns a set that parses only them.
func (f *Flags) FlagSet() *pflag.FlagSet {
	declared, set := flag.NewFlagSet("manager", flag.ContinueOnError), pflag.NewFlagSet("manager", pflag.ContinueOnError)
	f.Bind(declared)
	set.AddGoFlagSet(declared)
	return set
}

// DefaultFlags are those of a manager that is given none.
func DefaultFlags() (flags Flags) {
	flags.FlagSet()
	return flags
}

// FlagsOf reads them from a manager's whole command line.
func FlagsOf(args []string) (flags Flags, err error) {
	set := flags.FlagSet()
	set.ParseErrorsAllowlist.UnknownFlags = true
	args = slices.Clone(args)
	for i, arg := range args {
		if strings.HasPrefix(arg, "-") { // The manager takes one dash as well as two.
			args[i] = "--" + strings.TrimLeft(arg, "-")
		}
	}
	err = set.Parse(args)
	return flags, err
}
