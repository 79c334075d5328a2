package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

var _ = Describe("With the garden's copy", func() {
	sweepInTurn("change access alone", flow{
		prepare: provisioned,
		begin:   func(rt *kimv1.Runtime) { update(rt, administrators("stays", "joins")) },
		ended:   func(rt *kimv1.Runtime) bool { return isReady(rt) && isCopied(rt) },
	})

	sweepInTurn("accept a restored Runtime", flow{
		prepare: func() *kimv1.Runtime {
			rt := provisioned()
			backup := current(rt)()
			update(rt, maximum(30), administrators("stays", "later"))
			Eventually(current(rt)).Should(beReady())
			rt = restore(backup)
			Eventually(current(rt)).Should(beOutdated())
			return rt
		},
		begin: acceptRuntime,
		ended: func(rt *kimv1.Runtime) bool {
			_, asked := current(rt)().Annotations[kimv1.AnnotationAccept]
			return !asked && isReady(rt) && isCopied(rt)
		},
	})
})
