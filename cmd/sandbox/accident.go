package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/config"
	"github.com/kyma-project/kim/test/landscape"
)

// showAccident deletes the whole fleet, brings it back as the runbook says, and checks that the garden has lost nothing.
func (d *demo) showAccident(ctx context.Context, operator *landscape.Operator) error {
	before, err := d.livingShoots(ctx)
	if err != nil {
		return err
	}
	fmt.Println("\nSomebody deletes the whole fleet by accident.\n\n$ kubectl delete runtimes --all")
	if err := d.KCP.DeleteAllOf(ctx, &kimv1.Runtime{}, client.InNamespace(kimv1.Namespace)); err != nil {
		return err
	}
	// The order that no Seed could host has no cluster to lose, and goes at once.
	err = d.follow(ctx, operator, func(states map[string]kimv1.State) bool {
		for _, line := range d.shown {
			if !strings.Contains(line, kimv1.ReasonDeletionHeld) {
				return false
			}
		}
		return len(states) == len(before)
	})
	if err != nil {
		return fmt.Errorf("waiting for the deletion brake: %w", err)
	}
	for _, args := range [][]string{{"deletions"}, {"rescue", "--all", "--yes", "--dir", d.Path("rescue")}, {"deletions", "release"}} {
		output, err := d.kimctl(ctx, args...)
		fmt.Printf("\n$ kimctl %s\n%s", strings.Join(args, " "), output)
		if err != nil {
			return err
		}
	}
	after, err := d.livingShoots(ctx)
	if err != nil {
		return err
	} else if !maps.Equal(before, after) {
		return errors.New("the accident has changed or deleted a Shoot")
	}
	fmt.Printf("\nAll %d clusters are as they were.\n", len(after))
	if err := d.KCP.ApplyFiles(ctx, config.Files, "samples/runtime-no-seed.yaml"); err != nil {
		return err
	}
	return d.follow(ctx, operator, asExpected)
}

// livingShoots returns the generation of each Shoot that is not being deleted.
func (d *demo) livingShoots(ctx context.Context) (map[types.UID]int64, error) {
	var shoots gardener.ShootList
	err := d.Garden.List(ctx, &shoots)
	generations := map[types.UID]int64{}
	for _, live := range shoots.Items {
		if live.DeletionTimestamp == nil {
			generations[live.UID] = live.Generation
		}
	}
	return generations, err
}

func (d *demo) kimctl(ctx context.Context, args ...string) (string, error) {
	args = append([]string{"--kubeconfig", d.Path("kcp.kubeconfig"), "--gardener-kubeconfig", d.Path("garden.kubeconfig")}, args...)
	output, err := exec.CommandContext(ctx, filepath.Join(d.bin, "kimctl"), args...).CombinedOutput() //nolint:gosec // The user has named the folder of the programs.
	if err != nil {
		err = fmt.Errorf("running kimctl: %w", err)
	}
	return string(output), err
}
