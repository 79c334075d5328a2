package e2e_test

import (
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// operate asks Gardener for an operation on a Shoot, such as reconcile or rotate-ca-start.
func operate(rt *kimv1.Runtime, operation string) {
	GinkgoHelper()
	editShoot(rt, func(live *gardener.Shoot) {
		metav1.SetMetaDataAnnotation(&live.ObjectMeta, constants.GardenerOperation, operation)
	})
}

// maintain has Gardener maintain a Shoot, and waits until the gardenlet has rolled that out.
func maintain(rt *kimv1.Runtime) {
	GinkgoHelper()
	operate(rt, constants.ShootOperationMaintain)
	Eventually(shootOf).WithArguments(rt).Should(And(
		HaveField("Annotations", Not(HaveKey(constants.GardenerOperation))),
		HaveField("Status.LastMaintenance", And(Not(BeNil()), HaveField("State", gardener.LastOperationStateSucceeded))),
	))
	awaitShoot(rt)
}
