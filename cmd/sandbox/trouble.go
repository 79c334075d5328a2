package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// showTrouble makes one cluster sick and lets a version expire soon, and prints 'kimctl status' once that shows both.
func (d *demo) showTrouble(ctx context.Context, operator *landscape.Operator) error {
	fmt.Println("\nThe nodes of demo-gcp go down, and Kubernetes 1.34.3 on aws gets 20 more days.")
	if err := d.annotate(ctx, "demo-gcp", annotationUnhealthy, string(gardener.ShootEveryNodeReady)); err != nil {
		return err
	}
	if err := d.expireSoon(ctx, "aws", "1.34.3", 20); err != nil {
		return err
	}
	var (
		output string
		runErr error
	)
	err := d.follow(ctx, operator, func(map[string]kimv1.State) bool {
		output, runErr = d.kimctl(ctx, "status")
		return runErr != nil || strings.Contains(output, "sick cluster") && strings.Contains(output, "expiring version")
	})
	fmt.Printf("\n$ kimctl status\n%s", output)
	return errors.Join(runErr, err)
}
