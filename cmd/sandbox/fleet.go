package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// labelFleet marks the Runtimes that fill the console's pages. They share one API server, and the demo prints no line for each.
const labelFleet = annotationPrefix + "fleet"

// fleetRegions says how many Runtimes the fleet has where.
var fleetRegions = []struct {
	provider, region string
	count            int
}{
	{"aws", "eu-central-1", 38}, {"aws", "us-east-1", 22}, {"aws", "eu-west-1", 12}, {"aws", "us-west-2", 10}, {"aws", "ap-northeast-1", 8},
	{"azure", "westeurope", 28}, {"azure", "eastus", 16}, {"azure", "japaneast", 6}, {"azure", "switzerlandnorth", 6},
	{"gcp", "europe-west3", 20}, {"gcp", "us-east4", 10}, {"gcp", "asia-south1", 6},
	{"openstack", "eu-de-1", 12}, {"openstack", "na-us-1", 6},
}

// fleetVersions are given out in turn.
var fleetVersions = []string{"1.34.3", "1.34.5", "1.34.3", "1.35.2", "1.33.8", "1.34.3", "1.34.5"}

// fleetRuntimes are fleet-001 to fleet-200, in the order of fleetRegions.
func fleetRuntimes() (fleet []*kimv1.Runtime, err error) {
	for _, place := range fleetRegions {
		for range place.count {
			rt, err := fleetRuntime(len(fleet)+1, place.provider, place.region)
			if err != nil {
				return nil, err
			}
			fleet = append(fleet, rt)
		}
	}
	return fleet, nil
}

// fleetRuntime keeps the sample's administrators. In the one cluster, different ones would undo each other's bindings.
func fleetRuntime(number int, provider, region string) (*kimv1.Runtime, error) {
	name := fmt.Sprintf("fleet-%03d", number)
	rt, err := landscape.Sample(provider, name)
	if err != nil {
		return nil, err
	}
	spec := &rt.Spec.Shoot
	for i, zone := range spec.Provider.Workers[0].Zones {
		spec.Provider.Workers[0].Zones[i] = strings.Replace(zone, spec.Region, region, 1)
	}
	spec.Name, spec.Region, spec.EnforceSeedLocation = "c-"+madeUpID("shoot", number)[:7], region, new(true)
	spec.Kubernetes.Version = new(fleetVersions[number%len(fleetVersions)])
	rt.Labels[labelFleet], rt.Labels[kimv1.LabelKymaName], rt.Labels[kimv1.LabelRegion] = "true", name, region
	rt.Labels[kimv1.LabelInstanceID], rt.Labels[kimv1.LabelSubaccountID] = madeUpID("instance", number), madeUpID("subaccount", number)
	rt.Labels[kimv1.LabelGlobalAccountID] = madeUpID("account", number%70)
	if provider == "aws" && number%4 == 0 {
		spec.Purpose, rt.Labels[kimv1.LabelPlanName] = gardener.ShootPurposeEvaluation, "trial"
	}
	return rt, nil
}

// madeUpID looks like a UUID, and is the same in each run.
func madeUpID(kind string, number int) string {
	d := sha256.Sum256(fmt.Append(nil, kind, number))
	return fmt.Sprintf("%x-%x-%x-%x-%x", d[:4], d[4:6], d[6:8], d[8:10], d[10:16])
}

// bringUpFleet orders the Runtimes, and returns when the operator has made them all Ready.
func (d *demo) bringUpFleet(ctx context.Context, operator *landscape.Operator) error {
	fleet, err := fleetRuntimes()
	if err != nil {
		return err
	}
	fmt.Printf("Ordering %d more Runtimes, so that the console has something to show. That takes a few minutes, and you can watch it there.\n", len(fleet))
	for _, rt := range fleet {
		if err := client.IgnoreAlreadyExists(d.KCP.Create(ctx, rt)); err != nil {
			return err
		}
	}
	isUp := func(rt *kimv1.Runtime) bool {
		return rt.Status.ProvisioningCompleted || rt.Status.State == kimv1.StateFailed || rt.Suspended() || rt.DeletionTimestamp != nil
	}
	if err := d.awaitFleet(ctx, operator, func(rt *kimv1.Runtime) bool { return isUp(rt) || rt.Name > fleet[len(fleet)/2].Name }); err != nil {
		return err
	}
	fmt.Println("Half of the fleet is up.")
	return d.awaitFleet(ctx, operator, isUp)
}

// awaitFleet returns when something is true of each Runtime in the fleet. It goes on printing the others' changes meanwhile.
func (d *demo) awaitFleet(ctx context.Context, operator *landscape.Operator, isTrue func(*kimv1.Runtime) bool) error {
	d.fleet = nil // An earlier list says nothing about what has just been asked for.
	return d.follow(ctx, operator, func(map[string]kimv1.State) bool {
		for i := range d.fleet {
			if !isTrue(&d.fleet[i]) {
				return false
			}
		}
		return d.fleet != nil
	})
}

// readFleet wakes the gardenlet for each script that has changed.
func (d *demo) readFleet(ctx context.Context) error {
	var runtimes kimv1.RuntimeList
	if err := d.KCP.List(ctx, &runtimes, client.HasLabels{labelFleet}); err != nil {
		return err
	}
	d.fleet = runtimes.Items
	for i := range d.fleet {
		d.noticeScript(&d.fleet[i])
	}
	return nil
}
