package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/test/landscape"
)

// What is the matter in the fleet. docs/tour.md uses these names.
const (
	sickSeed         = "aws-virginia"
	suspendedRuntime = "fleet-007"
	deletedRuntime   = "fleet-013"
	fleetRollout     = "azure-1-34-5"
)

// troubleFleet gives each page of the console something to show, in the ways in which it would really come about.
func (d *demo) troubleFleet(ctx context.Context, operator *landscape.Operator) error {
	err := errors.Join(d.failSeed(ctx), d.startRollout(ctx), d.expireSoon(ctx, "az", "1.33.8", 55), d.expireSoon(ctx, "gcp", "1.33.8", 110))
	if err != nil {
		return err
	}
	// The deletion has to come first, since KCP refuses to delete a protected Runtime. The delay leaves time to protect it.
	if err := d.KCP.Delete(ctx, &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: deletedRuntime}}); client.IgnoreNotFound(err) != nil {
		return err
	}
	for _, args := range [][]string{
		{"protect", deletedRuntime, "--reason", "The customer says that they did not ask for the deletion"},
		{"suspend", suspendedRuntime, "--reason", "The customer is in the middle of a go-live", "--until", "48h"},
	} {
		// The user has had the sandbox for minutes, and may have done something else to this Runtime.
		if output, err := d.kimctl(ctx, args...); err != nil {
			fmt.Printf("Going on without 'kimctl %s %s': %v\n%s", args[0], args[1], err, output)
		}
	}
	err = d.awaitFleet(ctx, operator, func(rt *kimv1.Runtime) bool {
		return rt.Annotations[annotationDown] != "true" || rt.Status.Shoot == nil || rt.Status.Shoot.Health.Sick() || rt.DeletionTimestamp != nil
	})
	if err == nil {
		fmt.Printf("The fleet is up. The Seed %s is down, the rollout %s is under way, %s is suspended, and the deletion of %s is held.\n", sickSeed, fleetRollout, suspendedRuntime, deletedRuntime)
	}
	return err
}

// failSeed does what Gardener does when a gardenlet's lease has expired.
func (d *demo) failSeed(ctx context.Context) error {
	seed := &gardener.Seed{}
	if err := d.Garden.Get(ctx, client.ObjectKey{Name: sickSeed}, seed); err != nil {
		return err
	}
	before := seed.DeepCopy()
	seed.Status.Conditions = []gardener.Condition{{Type: gardener.GardenletReady, Status: gardener.ConditionUnknown, Reason: "SeedStatusUnknown", Message: "The gardenlet sends no heartbeat"}}
	return errors.Join(
		d.Garden.Status().Patch(ctx, seed, client.MergeFrom(before)),
		d.script(ctx, annotationDown, "true", func(rt *kimv1.Runtime) bool { return rt.Status.Shoot != nil && rt.Status.Shoot.Seed == sickSeed }))
}

// startRollout is slow enough to watch: its second stage takes a quarter of an hour, and then soaks.
func (d *demo) startRollout(ctx context.Context) error {
	selector := map[string]string{labelFleet: "true", kimv1.LabelPlanName: "azure"}
	const canaryRegion = "japaneast"
	err := d.script(ctx, annotationDelay, "4m", func(rt *kimv1.Runtime) bool {
		return rt.Labels[kimv1.LabelPlanName] == "azure" && rt.Spec.Shoot.Region != canaryRegion
	})
	return errors.Join(err, client.IgnoreAlreadyExists(d.KCP.Create(ctx, &kimv1.RuntimeRollout{
		ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: fleetRollout},
		Spec: kimv1.RuntimeRolloutSpec{
			Selector: metav1.LabelSelector{MatchLabels: selector}, Change: kimv1.RolloutChange{KubernetesVersion: "1.34.5", FromVersion: "1.34.3"}, MaintenanceWindows: kimv1.WindowsIgnore,
			Stages: []kimv1.RolloutStage{
				{Name: "canary", Selector: &metav1.LabelSelector{MatchLabels: map[string]string{kimv1.LabelRegion: canaryRegion}}},
				{Name: "early", Limit: new(intstr.FromInt32(24)), MaxConcurrent: 3, Soak: metav1.Duration{Duration: 8 * time.Hour}},
				{Name: "rest", Approval: true},
			},
		},
	})))
}

// script sets an annotation for the gardenlet on some of the fleet.
func (d *demo) script(ctx context.Context, annotation, value string, isOne func(*kimv1.Runtime) bool) (err error) {
	for i := range d.fleet {
		if rt := &d.fleet[i]; isOne(rt) {
			err = errors.Join(err, client.IgnoreNotFound(d.annotate(ctx, rt.Name, annotation, value)))
		}
	}
	return err
}

func (d *demo) annotate(ctx context.Context, name, annotation, value string) error {
	rt := &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: name}}
	before := rt.DeepCopy()
	rt.Annotations = map[string]string{annotation: value}
	return d.KCP.Patch(ctx, rt, client.MergeFrom(before))
}

func (d *demo) expireSoon(ctx context.Context, profileName, version string, days int) error {
	profile := &gardener.CloudProfile{}
	if err := d.Garden.Get(ctx, client.ObjectKey{Name: profileName}, profile); err != nil {
		return err
	}
	return kube.Edit(ctx, d.Garden, profile, func() {
		for i, offered := range profile.Spec.Kubernetes.Versions {
			if offered.Version == version {
				profile.Spec.Kubernetes.Versions[i].ExpirationDate = new(metav1.NewTime(time.Now().AddDate(0, 0, days)))
			}
		}
	})
}
