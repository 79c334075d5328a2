package e2e_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/config"
	"github.com/kyma-project/kim/test/landscape"
)

func networks(nodes, pods, services kimv1.Network) edit {
	return func(rt *kimv1.Runtime) {
		rt.Spec.Shoot.Networking = kimv1.Networking{Nodes: nodes, Pods: pods, Services: services}
	}
}

func inRegion(region string) edit {
	return func(rt *kimv1.Runtime) {
		rt.Spec.Shoot.Region, rt.Spec.Shoot.EnforceSeedLocation = region, nil
		rt.Spec.Shoot.Provider.Workers[0].Zones = []string{region + "a"}
	}
}

var _ = Describe("Bad input", func() {
	DescribeTable("is refused on admission", func(change edit, pattern string) {
		rt := sample("aws")
		change(rt)
		Expect(world.KCP.Create(ctx, rt)).To(MatchError(MatchRegexp(pattern)))
	}, func(_ edit, pattern string) string { return pattern },
		Entry(nil, networks("10.250.0.0", "10.96.0.0/13", "10.104.0.0/13"), `networking.nodes: .* must be an IPv4 CIDR`),
		Entry(nil, networks("10.250.0.0/16", "10.96.0.1/13", "10.104.0.0/13"), `networking.pods: .* must be an IPv4 CIDR without host bits`),
		Entry(nil, networks("10.250.0.0/16", "10.96.0.0/13", "fd00::/108"), "networking.services: Invalid value"),
		Entry(nil, networks("10.96.0.0/16", "10.96.0.0/13", "10.104.0.0/13"), "nodes and pods overlap"),
		Entry(nil, networks("10.250.0.0/16", "10.96.0.0/13", "10.250.4.0/24"), "nodes and services overlap"),
		Entry(nil, networks("10.250.0.0/16", "10.96.0.0/12", "10.104.0.0/13"), "pods and services overlap"),
		Entry(nil, maximum(2), "minimum must not be above maximum"),
		Entry(nil, pools(kimv1.Worker{Name: "batch", Minimum: 2, Maximum: 1}), `additionalWorkers\[0\]: .* minimum must not`),
		Entry(nil, func(rt *kimv1.Runtime) { rt.Spec.Shoot.Provider.Workers = []kimv1.Worker{} }, "should have at least 1 items"),
		Entry(nil, func(rt *kimv1.Runtime) { rt.Spec.Shoot.Provider.Workers = []kimv1.Worker{pool("a"), pool("b")} }, "workers: Too many: 2"),
		Entry(nil, logins(""), "needs both clientID and issuerURL"),
		Entry(nil, mainLogin(kimv1.OIDCConfig{ClientID: "a", IssuerURL: "http://plain.example.org"}), "oidcConfig.issuerURL"),
		Entry(nil, func(rt *kimv1.Runtime) { rt.Spec.Shoot.Provider.Type = "ibm" }, `Unsupported value: "ibm"`),
		Entry(nil, administrators(slices.Repeat([]string{"a"}, 1001)...), "administrators: Too many: 1001"),
		Entry(nil, pools(slices.Repeat([]kimv1.Worker{pool("a")}, 101)...), "additionalWorkers: Too many: 101"),
		Entry(nil, logins(slices.Repeat([]string{"a"}, 101)...), "additionalOidcConfig: Too many: 101"),
	)

	DescribeTable("is refused as a change", func(change edit, words string) {
		Expect(tryUpdate(create(sample("aws")), change)).To(MatchError(ContainSubstring(words)))
	}, func(_ edit, words string) string { return words },
		Entry(nil, func(rt *kimv1.Runtime) { rt.Spec.Shoot.Name = "other" }, "the Shoot's name is immutable"),
		Entry(nil, inRegion("us-east-1"), "the region is immutable"),
		Entry(nil, func(rt *kimv1.Runtime) { rt.Spec.Shoot.Provider.Type = kimv1.ProviderGCP }, "the provider is immutable"),
		Entry(nil, networks("10.251.0.0/16", "10.96.0.0/13", "10.104.0.0/13"), "networks are immutable"),
	)

	It("does not include the CRDs: they fit the annotation of a client-side kubectl apply", func() {
		crds, err := landscape.ReadObjects(config.Files, "crd/bases/*")
		Expect(err).NotTo(HaveOccurred())
		for _, crd := range crds {
			text, err := json.Marshal(crd)
			Expect(len(text), err).To(BeNumerically("<", 250<<10))
		}
	})

	It("that passes admission is Failed with the field's name, leaves nothing in the garden, and is not sent again", func() {
		startOperator()
		cases := []struct {
			change        edit
			reason, words string
		}{
			{func(rt *kimv1.Runtime) { delete(rt.Labels, kimv1.LabelSubaccountID) }, kimv1.ReasonMissingLabels, kimv1.LabelSubaccountID},
			{inRegion("sa-east-1"), kimv1.ReasonAuditLogErr, "no audit log tenant for aws in sa-east-1"},
			{networks("10.250.0.0/25", "10.96.0.0/13", "10.104.0.0/13"), kimv1.ReasonConversionErr, "spec.shoot.networking.nodes"},
			{pools(pool(kimv1.DefaultWorkerName, "eu-central-1a")), kimv1.ReasonConversionErr, "additionalWorkers: two pools are named"},
			{version("latest"), kimv1.ReasonConversionErr, "spec.shoot.kubernetes.version"},
			{version("1.28.7"), kimv1.ReasonCreationErr, "spec.kubernetes.version"},
			{machine("no-such-machine"), kimv1.ReasonCreationErr, "machine.type"},
			{pools(pool("batch", "eu-central-1z")), kimv1.ReasonCreationErr, "zones"},
			{pools(pool("Not A Name", "eu-central-1a")), kimv1.ReasonCreationErr, "workers[1].name"},
			{func(rt *kimv1.Runtime) { rt.Spec.Shoot.Purpose = "fun" }, kimv1.ReasonCreationErr, "spec.purpose"},
			{func(rt *kimv1.Runtime) { rt.Spec.Shoot.Networking.Type = new("cilium") }, kimv1.ReasonCreationErr, "spec.networking.type"},
			{func(rt *kimv1.Runtime) { rt.Spec.Shoot.Name = "far-too-long-for-gardener" }, kimv1.ReasonCreationErr, "name: Invalid value"},
			{func(rt *kimv1.Runtime) {
				rt.Spec.Shoot.Provider.Workers[0].Machine.Image = &gardener.ShootMachineImage{Name: "gardenlinux", Version: new("1.0.0")}
			}, kimv1.ReasonCreationErr, "machine.image"},
		}
		var fleet []*kimv1.Runtime
		for _, c := range cases {
			rt := create(sample("aws"), c.change)
			Eventually(current(rt), "20s").Should(be(kimv1.StateFailed, c.reason, c.words))
			fleet = append(fleet, rt)
		}
		expectQuiet()
		Expect(shoots()).To(BeEmpty())
		Expect(loginConfigMaps()).To(BeEmpty())
		Expect(requests(isWrite, of("shoots"))).To(HaveLen(8))

		By("healing when it is mended")
		update(fleet[0], func(rt *kimv1.Runtime) { rt.Labels[kimv1.LabelSubaccountID] = "found" })
		Eventually(current(fleet[0])).Should(beReady())
		deprovision(fleet[0])
		update(fleet[6], machine("m6i.large"))
		Eventually(current(fleet[6])).Should(beReady())
		for _, rt := range fleet[1:] {
			deprovision(rt)
		}
	})

	It("does not include a region without an audit log tenant, unless one is mandatory", func() {
		startOperator("--audit-log-mandatory=false", "--network-restriction-enabled=false")
		rt := provision(sample("aws"), inRegion("sa-east-1"))
		Expect(extensionOf(rt, "shoot-auditlog-service")).To(BeNil())
		Expect(extensionOf(rt, "shoot-networking-filter")).To(BeNil())
		Expect(current(rt)()).To(haveCondition(kimv1.ConditionSpecHonoured, false, kimv1.ReasonFeatureUnavailable, "--network-restriction-enabled"))
	})

	DescribeTable("stops start-up", func(flag func() string, words ...string) {
		operator := launchManager(flag())
		Eventually(operator.Exited()).Should(BeClosed())
		Expect(operator.Stop()).To(MatchError("exit status 1"))
		for _, word := range words {
			Expect(operator.Log()).To(ContainSubstring(word))
		}
	},
		Entry("with a bad value", func() string { return configWith(`defaultVersion: "1.34.3"`, `defaultVersion: soon`) },
			"config.yaml", "converter.kubernetes.defaultVersion", "must be a version"),
		Entry("with a missing file", func() string { return configWith("audit-tenants.yaml", "nowhere.yaml") }, "tenantConfigPath", "nowhere.yaml"),
		Entry("with two project names", func() string { return "--gardener-project-name=other" }, "converter.gardener.projectName"),
		Entry("with a bad flag", func() string { return "--minimal-rotation-time=60" }, "--minimal-rotation-time must be"),
		Entry("without the garden's kubeconfig", func() string { return "--gardener-kubeconfig-path=" + os.DevNull }, "reading the garden's kubeconfig"),
	)

	It("does not include an unknown key, or JSON with a BOM and CRLF", func() {
		flag := configWith("  networking:", "  retired: {key: 1}\n  networking:")
		path := strings.SplitN(flag, "=", 2)[1]
		text, err := os.ReadFile(path)
		Expect(err).NotTo(HaveOccurred())
		text, err = yaml.YAMLToJSON(text)
		Expect(err).NotTo(HaveOccurred())
		Expect(os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(string(text), "{", "{\r\n\t")), 0o600)).To(Succeed())

		operator := startOperator(flag, "--gardener-project-name=kyma", "--status-requeue-delay=5s")
		Expect(operator.Log()).To(And(ContainSubstring("unknown configuration key"), ContainSubstring("converter.retired")))
	})
})
