package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/test/landscape"
)

// showTrouble makes one cluster sick and lets a version expire soon, and prints 'kimctl status' once that shows both.
func (d *demo) showTrouble(ctx context.Context, operator *landscape.Operator) error {
	fmt.Println("\nThe nodes of demo-gcp go down, and Kubernetes 1.34.3 on aws gets 20 more days.")
	rt := &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: "demo-gcp"}}
	before := rt.DeepCopy()
	rt.Annotations = map[string]string{annotationUnhealthy: string(gardener.ShootEveryNodeReady)}
	if err := d.KCP.Patch(ctx, rt, client.MergeFrom(before)); err != nil {
		return err
	}
	if err := d.expireSoon(ctx, "aws", "1.34.3"); err != nil {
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

func (d *demo) expireSoon(ctx context.Context, profileName, version string) error {
	profile := &gardener.CloudProfile{}
	if err := d.Garden.Get(ctx, client.ObjectKey{Name: profileName}, profile); err != nil {
		return err
	}
	return kube.Edit(ctx, d.Garden, profile, func() {
		for i, offered := range profile.Spec.Kubernetes.Versions {
			if offered.Version == version {
				profile.Spec.Kubernetes.Versions[i].ExpirationDate = new(metav1.NewTime(time.Now().AddDate(0, 0, 20)))
			}
		}
	})
}
