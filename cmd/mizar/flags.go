package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kyma-project/kim/internal/companions/mizar/aggregator"
)

// bindNames binds a flag that can be repeated.
func bindNames(flags *flag.FlagSet, name, usage string) *[]string {
	var names []string
	flags.Func(name, usage+" Repeat it for each.", func(value string) error {
		if len(validation.IsDNS1123Label(value)) > 0 {
			return errors.New("it must be one name of lower-case letters, digits and hyphens")
		}
		names = append(names, value)
		return nil
	})
	return &names
}

func bindPrivilegedNamespaces(flags *flag.FlagSet) *[]string {
	return bindNames(flags, "privileged-namespace", "A namespace of the tenant partition whose pods may be privileged, and so can take over nodes that all tenants share.")
}

// partitionFlags name the resource partitions.
type partitionFlags struct {
	served  []aggregator.Partition
	retired *[]string
}

func bindPartitions(flags *flag.FlagSet, usage string) *partitionFlags {
	f := &partitionFlags{retired: bindNames(flags, "retired-partition", "A resource partition that is gone for good. kube-controller-manager deletes the pods of its Nodes.")}
	flags.Func("resource-partition", usage, func(value string) error {
		name, path, _ := strings.Cut(value, "=")
		if path == "" || len(validation.IsDNS1123Label(name)) > 0 {
			return errors.New("it must be NAME=KUBECONFIG, with a name of lower-case letters, digits and hyphens")
		}
		config, err := loadKubeconfig(path)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(f.served, func(p aggregator.Partition) bool { return p.Name == name || p.Config.Host == config.Host }); i >= 0 {
			return fmt.Errorf("its name or its server is that of the partition %s", f.served[i].Name)
		}
		f.served = append(f.served, aggregator.Partition{Name: name, Config: config})
		return nil
	})
	return f
}

func (f *partitionFlags) validate() error {
	if len(f.served) == 0 {
		return errors.New("--resource-partition is required")
	}
	for _, partition := range f.served {
		if slices.Contains(*f.retired, partition.Name) {
			return fmt.Errorf("the partition %s is in both --resource-partition and --retired-partition", partition.Name)
		}
	}
	return nil
}
