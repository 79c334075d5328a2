package rollout_test

import (
	"testing"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/shoot"
)

func TestAChangeIsNeedlessOnlyIfTheStatusShowsThat(t *testing.T) {
	rt := &kimv1.Runtime{}
	rt.Spec.Shoot.Provider.AdditionalWorkers = []kimv1.Worker{{Machine: gardener.Machine{Type: "m6i.large"}}}
	rt.Status.Shoot = &kimv1.ShootStatus{CloudProfile: "aws", KubernetesVersion: "1.34.3", PoolKubernetesVersions: []string{"1.33.8"}, Images: []kimv1.Image{{Name: "gardenlinux", Version: "1877.8.0"}}}
	for _, test := range []struct {
		change   kimv1.RolloutChange
		needless bool
	}{
		{kimv1.RolloutChange{KubernetesVersion: "1.34.3"}, true},
		{kimv1.RolloutChange{KubernetesVersion: "1.34.5"}, false},
		{kimv1.RolloutChange{KubernetesVersion: "1.34.5", FromVersion: "1.34.1"}, true},
		{kimv1.RolloutChange{KubernetesVersion: "1.34.5", CloudProfile: "gcp"}, true},
		{kimv1.RolloutChange{PoolKubernetesVersion: "1.34.3"}, false},
		{kimv1.RolloutChange{ImageName: "gardenlinux", ImageVersion: "1877.10.0"}, false},
		{kimv1.RolloutChange{ImageName: "ubuntu", ImageVersion: "2404.1.0"}, true},
		{kimv1.RolloutChange{ImageVersion: "1877.8.0"}, false}, // The default image is not known.
		{kimv1.RolloutChange{MachineTypes: map[string]string{"m6i.*": "m7i.*"}}, false},
		{kimv1.RolloutChange{MachineTypes: map[string]string{"m5.*": "m7i.*"}}, true},
		{kimv1.RolloutChange{PendingDifferences: true}, false},
		{kimv1.RolloutChange{Undo: "earlier"}, false},
	} {
		change := rollout.Change{RolloutChange: test.change, Builder: shoot.Builder{Config: &config.Config{}}}
		NewWithT(t).Expect(change.NeedlessByStatus(rt)).To(Equal(test.needless), "%+v", test.change)
		NewWithT(t).Expect(change.NeedlessByStatus(&kimv1.Runtime{})).To(BeFalse(), "without a status")
	}
}
