package e2e_test

import (
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

var _ = Describe("An update of a Shoot that others have shaped", func() {
	It("keeps, byte for byte, what maintenance and others have set, even when forced", func() {
		startOperator()
		rt := provision(sample("aws"), version("1.34.3"))
		editShoot(rt, func(live *gardener.Shoot) {
			spec, worker := &live.Spec, &live.Spec.Provider.Workers[0]
			spec.Kubernetes.Version, worker.Machine.Image.Version = "1.34.5", new("1877.10.0")
			spec.Kubernetes.KubeAPIServer.FeatureGates = map[string]bool{"WatchList": true}
			spec.Tolerations = []gardener.Toleration{{Key: "kyma-dedicated"}}
			spec.Extensions = append(spec.Extensions, gardener.Extension{Type: "shoot-lakom-service"})
			spec.Extensions[1].ProviderConfig.Raw = []byte(`{"theirs":1,"shootIssuers":{"enabled":true},"kind":"CertConfig","apiVersion":"service.cert.extensions.gardener.cloud/v1alpha1"}`)
			worker.ProviderConfig.Raw = append([]byte(`{"volume":{"iops":9000},`), worker.ProviderConfig.Raw[1:]...)
			worker.Sysctls = map[string]string{"vm.max_map_count": "262144"}
		})
		awaitShoot(rt)
		theirs := shootOf(rt).Spec

		applyOnce(rt, maximum(30), annotate(kimv1.AnnotationForce, "true"))
		theirs.Provider.Workers[0].Maximum = 30
		Expect(shootOf(rt).Spec).To(BeComparableTo(theirs))
		Expect(current(rt)()).To(And(haveCondition(kimv1.ConditionShootInSync, true, ""), haveCondition(kimv1.ConditionSpecHonoured, false, kimv1.ReasonVersionAhead)))
	})

	It("reports a manual edit, and leaves it until it is forced", func() {
		startOperator()
		rt := provision(sample("aws"))
		editShoot(rt, func(live *gardener.Shoot) { live.Spec.Provider.Workers[0].Maximum = 99 })
		Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionShootInSync, false, kimv1.ReasonDiffers, "spec.provider.workers[cpu-worker-0].maximum")))
		applyOnce(rt, machine("m6i.xlarge"))
		Expect(shootOf(rt).Spec.Provider.Workers[0].Maximum).To(BeEquivalentTo(99))
		update(rt, annotate(kimv1.AnnotationForce, "true"))
		Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionShootInSync, true, "")))
		Expect(shootOf(rt).Spec.Provider.Workers[0].Maximum).To(BeEquivalentTo(10))
	})

	It("works on an old Shoot: legacy DNS, no Azure zones, and a secretBindingName on its way to 1.34", func() {
		operator := startOperator(configWith("enableCredentialBinding: true", "enableCredentialBinding: false",
			"    domainPrefix: kyma.example.org\n    providerType: aws-route53\n    secretName: dns-credentials\n", ""))
		rt := provision(sample("azure"), version("1.33.8"))
		editShoot(rt, func(live *gardener.Shoot) {
			live.Spec.Provider.InfrastructureConfig.Raw = []byte(`{"zoned":true,"networks":{"workers":"10.250.0.0/16","vnet":{"cidr":"10.250.0.0/16"}}}`)
		})
		awaitShoot(rt)
		old := shootOf(rt).Spec
		Expect(old.SecretBindingName).To(HaveValue(Equal("azure-account")))
		operator.Kill()

		startOperator()
		extra := pool("extra", "2")
		extra.Machine.Type = "Standard_D4s_v5"
		applyOnce(rt, version("1.34.3"), pools(extra))
		update(rt, annotate(kimv1.AnnotationForce, "true"))
		Eventually(current(rt)).Should(And(beReady(), HaveField("Annotations", Not(HaveKey(kimv1.AnnotationForce)))))
		now := shootOf(rt).Spec
		Expect(now.Kubernetes.Version).To(Equal("1.34.3"))
		Expect(now.SecretBindingName).To(BeNil())
		Expect(now.CredentialsBindingName).To(HaveValue(Equal("azure-account")))
		Expect([]any{now.DNS, now.Extensions, now.Provider.InfrastructureConfig}).To(Equal([]any{old.DNS, old.Extensions, old.Provider.InfrastructureConfig}))
	})
})
