// Mizar is the pod network of a scaled-out Kubernetes: one program with a subcommand for each role.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"slices"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/kyma-project/kim/internal/companions/mizar/cni"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/release"
)

// version is set by the build.
var version string

// A role binds its flags, and returns what to run once they are parsed.
type role struct {
	name, job string
	bind      func(*flag.FlagSet) func(context.Context) error
}

// A person runs these commands in a terminal.
const (
	createTenant = "create-tenant"
	uninstall    = "uninstall"
)

var roles = []role{
	{createTenant, "Create a tenant, and write the files of its static pods.", bindCreateTenant},
	{"aggregator", "Serve the Nodes of all resource partitions in front of one partition's API server.", bindAggregator},
	{"central", "Run the operator of the Mizar partition.", bindCentral},
	{"tenant", "Run the operator and the admission webhook of one tenant partition.", bindTenant},
	{"daemon", "Run the data plane of one node.", bindDaemon},
	{"install-cni", "Install the CNI plugin and its configuration on a node.", bindInstall},
	{uninstall, "Remove the eBPF programs, the CNI plugin and the daemon's files from a node.", bindUninstall},
}

func main() {
	// A container runtime starts a plugin without arguments.
	if len(os.Args) == 1 && os.Getenv("CNI_COMMAND") != "" {
		os.Args = append(os.Args, "cni")
	}
	command := append(os.Args, "")[1]
	switch command {
	case "cni":
		cni.Main()
		return
	case "version", "--version":
		fmt.Println("mizar", release.Version(version))
		return
	case "help", "--help", "-h":
		fmt.Print(usage())
		return
	}
	i := slices.IndexFunc(roles, func(r role) bool { return r.name == command })
	if i < 0 {
		fmt.Fprintf(os.Stderr, "%q is not a command.\n\n%s", command, usage())
		os.Exit(2)
	}
	os.Args = append([]string{"mizar " + command}, os.Args[2:]...)
	run := roles[i].bind(flag.CommandLine)
	start := kube.Main
	if command == createTenant || command == uninstall {
		start = runInTerminal
	}
	start(func(ctx context.Context) error {
		if flag.NArg() > 0 {
			return fmt.Errorf("%q is not a flag", flag.Arg(0))
		}
		return run(ctx)
	})
}

// runInTerminal reports an error as plain text, since a person reads it.
func runInTerminal(run func(context.Context) error) {
	flag.Parse()
	log.SetLogger(logr.Discard())
	if err := run(signals.SetupSignalHandler()); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func usage() string {
	text := "Usage: mizar COMMAND [FLAGS]\n\n"
	for _, r := range append(roles, role{name: "cni", job: "Serve a container runtime's request. This is the default if CNI_COMMAND is set."}) {
		text += fmt.Sprintf("  %-14s %s\n", r.name, r.job)
	}
	return text + "\n'mizar COMMAND --help' lists the flags.\n"
}

// require fails for the first of these flags that is empty.
func require(flags *flag.FlagSet, names ...string) error {
	for _, name := range names {
		if flags.Lookup(name).Value.String() == "" {
			return fmt.Errorf("--%s is required", name)
		}
	}
	return nil
}
