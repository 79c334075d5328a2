package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/document"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

// InfoName names the ConfigMap that tells Kyma's modules how their cluster was provisioned.
const InfoName = "kyma-provisioning-info"

// Info is the key details of that ConfigMap.
type Info struct {
	EnvironmentInstanceID string          `json:"environmentInstanceID"`
	InstanceID            string          `json:"instanceID"`
	InstanceName          string          `json:"instanceName"`
	RuntimeID             string          `json:"runtimeID"`
	GlobalAccountID       string          `json:"globalAccountID"`
	SubaccountID          string          `json:"subaccountID"`
	PlatformRegion        string          `json:"platformRegion"`
	Region                string          `json:"region"`
	SeedRegion            string          `json:"seedRegion,omitempty"`
	LastReconcileTime     metav1.Time     `json:"lastReconcileTime,omitzero"`
	InfrastructureConfig  json.RawMessage `json:"infrastructureConfig,omitempty"`
	NetworkDetails        networkDetails  `json:"networkDetails"`
	WorkerPools           workerPools     `json:"workerPools"`
}

type networkDetails struct {
	DualStackIPEnabled bool             `json:"dualStackIPEnabled"`
	KubeAPIServer      apiServerDetails `json:"kubeAPIServer,omitzero"`
}

type apiServerDetails struct {
	ACL []string `json:"acl"`
}

type workerPools struct {
	Kyma   workerPool   `json:"kyma"`
	Custom []workerPool `json:"custom,omitempty"`
}

type workerPool struct {
	Name          string `json:"name"`
	MachineType   string `json:"machineType"`
	HAZones       bool   `json:"haZones"`
	AutoScalerMin int32  `json:"autoScalerMin"`
	AutoScalerMax int32  `json:"autoScalerMax"`
}

// InfoOf describes a cluster.
func InfoOf(rt *kimv1.Runtime, live *gardener.Shoot, seedRegion string) Info {
	info := Info{
		EnvironmentInstanceID: rt.Labels[kimv1.LabelInstanceID],
		InstanceID:            rt.Labels[kimv1.LabelInstanceID],
		InstanceName:          rt.Labels[kimv1.LabelKymaName],
		RuntimeID:             rt.ID(),
		GlobalAccountID:       rt.Labels[kimv1.LabelGlobalAccountID],
		SubaccountID:          rt.Labels[kimv1.LabelSubaccountID],
		PlatformRegion:        rt.Spec.Shoot.PlatformRegion,
		Region:                rt.Spec.Shoot.Region,
		SeedRegion:            seedRegion,
		NetworkDetails:        networkDetails{DualStackIPEnabled: shoot.DualStack(live)},
	}
	if cidrs := shoot.AllowedCIDRs(rt); len(cidrs) > 0 {
		info.NetworkDetails.KubeAPIServer.ACL = cidrs
	}
	if config := live.Spec.Provider.InfrastructureConfig; config != nil {
		info.InfrastructureConfig = config.Raw
	}
	if last := live.Status.LastOperation; last != nil {
		info.LastReconcileTime = last.LastUpdateTime
	}
	for i, worker := range rt.Spec.Shoot.Provider.Pools() {
		pool := workerPool{
			Name: worker.Name, MachineType: worker.Machine.Type, AutoScalerMin: worker.Minimum, AutoScalerMax: worker.Maximum,
			HAZones: len(worker.Zones) >= 3 && len(worker.Zones)%2 == 1,
		}
		if i == 0 {
			info.WorkerPools.Kyma = pool
		} else {
			info.WorkerPools.Custom = append(info.WorkerPools.Custom, pool)
		}
	}
	return info
}

// Hash leaves out the time of Gardener's last reconcile. That changes every hour, and can wait for the resync.
func (i Info) Hash() string {
	i.LastReconcileTime = metav1.Time{}
	return shoot.Hash(i)
}

// Apply writes the ConfigMap, and the namespace for it.
func (i Info) Apply(ctx context.Context, c *Connection) error {
	details, err := document.YAML(i)
	if err != nil {
		return err
	}
	live, err := kube.Find[corev1.ConfigMap](ctx, c, Namespace, InfoName)
	switch data := map[string]string{"details": string(details)}; {
	case err != nil:
	case live != nil && live.Labels[labelManagedBy] != kimv1.Manager && !strings.Contains(live.Data["details"], i.RuntimeID):
		err = errNotOurs
	case live != nil:
		before := live.DeepCopy()
		live.Labels, live.Data = labels.Merge(live.Labels, managed), labels.Merge(live.Data, data)
		if !maps.Equal(before.Labels, live.Labels) || !maps.Equal(before.Data, live.Data) {
			err = c.Patch(ctx, live, client.MergeFrom(before)) // No lock: what we write does not depend on what we read.
		}
	default:
		err = EnsureNamespace(ctx, c, Namespace)
		if err == nil {
			err = c.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: Namespace, Name: InfoName, Labels: maps.Clone(managed)}, Data: data})
		}
	}
	if err != nil {
		return fmt.Errorf("writing %s/%s: %w", Namespace, InfoName, err)
	}
	return nil
}

// EnsureNamespace creates a namespace unless it exists.
func EnsureNamespace(ctx context.Context, c *Connection, name string) error {
	if live, err := kube.Find[corev1.Namespace](ctx, c, "", name); err != nil || live != nil {
		return err
	}
	return client.IgnoreAlreadyExists(c.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}))
}
