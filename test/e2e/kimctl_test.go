package e2e_test

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/creack/pty"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// startKimctl runs the binary against the landscape, with flags of the spec's own. It types the input on a
// pseudo-terminal; without an input, there is no terminal.
func startKimctl(input string, args ...string) *gexec.Session {
	GinkgoHelper()
	if input == "" {
		return startKimctlWith(strings.NewReader(""), args...)
	}
	keyboard, terminal, err := pty.Open()
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(keyboard.Close)
	DeferCleanup(terminal.Close)
	Expect(keyboard.WriteString(input)).To(Equal(len(input)))
	return startKimctlWith(terminal, args...)
}

func startKimctlWith(input io.Reader, args ...string) *gexec.Session {
	GinkgoHelper()
	command := exec.Command(filepath.Join(landscape.RepositoryBin(), "kimctl"), args...)
	command.Env = append(os.Environ(), "KUBECONFIG="+world.Path("kcp.kubeconfig"), "GARDENER_KUBECONFIG="+world.Path("garden.kubeconfig"))
	command.Stdin = input
	session, err := gexec.Start(command, GinkgoWriter, GinkgoWriter)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { session.Kill() })
	return session
}

// kimctl expects an exit code, and returns the output followed by the errors.
func kimctl(code int, args ...string) string {
	GinkgoHelper()
	session := startKimctl("", args...)
	Eventually(session).Should(gexec.Exit(code))
	return string(session.Out.Contents()) + string(session.Err.Contents())
}

// onSharedCluster spares a spec that does not look inside the cluster the start of an API server.
func onSharedCluster(rt *kimv1.Runtime) {
	play(rt, landscape.Script{SharedCluster: true})
}

var _ = Describe("kimctl", func() {
	BeforeEach(func() { Expect(world.PublishOperator(ctx)).To(Succeed()) })

	It("follows a Runtime through its life, by any of its names", func() {
		startOperator()
		rt := sample("aws")
		rt.Spec.Shoot.Name += "s"
		play(rt, landscape.Script{Hold: true})
		create(rt)
		Expect(kimctl(4, "wait", rt.Name, "--timeout=1ms")).To(ContainSubstring("no result after 1ms"))
		waiting := startKimctl("", "wait", "instance-aws")
		Eventually(waiting).Should(gbytes.Say(`Pending  ShootCreating: Gardener is creating the cluster \(10%\)`))
		Expect(kimctl(0, "describe", rt.Spec.Shoot.Name)).To(And(ContainSubstring("Create Processing, 10%"), ContainSubstring("Blocked at: Shoot (ShootCreating)")))
		Expect(kimctl(1, "kubeconfig", rt.Name)).To(ContainSubstring("cannot be used: it does not exist"))
		Expect(kimctl(1, "rotate", rt.Name)).To(ContainSubstring("has no kubeconfig yet"))
		play(rt, landscape.Script{})
		Eventually(waiting).Should(gexec.Exit(0))
		awaitHealth(rt)

		Expect(kimctl(0, "describe", "subaccount-aws")).To(MatchRegexp(`(?s)Ready for .*✓ Seed +aws-frankfurt .*✓ Shoot.*✓ Kubeconfig.*expires in 2\dh.*✓ Set-up.*Nothing to do`))
		Expect(kimctl(0, "describe", rt.Name, "--gardener-kubeconfig=")).To(MatchRegexp(`(?s)✓ Seed +aws-frankfurt.*Create Succeeded.*no access to the garden`))
		Expect(kimctl(0, "__complete", "describe", "rt")).To(HavePrefix(rt.Name + "\n"))

		By("printing and rotating its kubeconfig")
		old := kubeconfigOf(rt)
		Expect(kimctl(0, "kubeconfig", rt.Name)).To(Equal(old))
		Expect(kimctl(0, "rotate", rt.Name)).To(MatchRegexp(`old certificate stays valid for another 2\dh`))
		Expect(kubeconfigOf(rt)).NotTo(Equal(old))

		By("holding a change back, and letting it through")
		kimctl(0, "suspend", rt.Name)
		update(rt, machine("m6i.xlarge"))
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonSuspended))
		Expect(kimctl(1, "diff", rt.Name)).To(HavePrefix("spec.provider.workers[cpu-worker-0].machine.architecture  (Gardener derives it anew from the machine type)\n  - \"amd64\"\n\n" +
			"spec.provider.workers[cpu-worker-0].machine.type  (rolls nodes)\n  - \"m6i.large\"\n  + \"m6i.xlarge\"\n"))
		Expect(kimctl(1, "reconcile", rt.Name)).To(ContainSubstring("is suspended"))
		Expect(kimctl(0, "resume", rt.Name, "--yes")).To(ContainSubstring("(rolls nodes)"))
		Expect(shootOf(rt).Spec.Provider.Workers[0].Machine.Type).To(Equal("m6i.xlarge"))

		By("retrying a failed operation")
		play(rt, landscape.Script{Fail: gardener.ErrorInfraUnauthorized, Cause: "bad \x1b[2J key"})
		update(rt, maximum(11))
		Expect(kimctl(2, "wait", rt.Name)).To(And(ContainSubstring(`bad \x1b[2J key`), ContainSubstring("kimctl retry "+rt.Name)))
		play(rt, landscape.Script{})
		kimctl(0, "reconcile", rt.Name)
		Expect(current(rt)()).To(beReady())

		Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
		kimctl(3, "wait", rt.Name)
		Expect(current(rt)()).To(BeNil())
	})

	It("says what is stuck in the fleet, and why no Seed will do", func() {
		operator := startOperator()
		stuck, abandoned := create(sample("no-seed")), provision(sample("gcp"), onSharedCluster)
		twin := create(sample("no-seed"))
		Expect(kimctl(2, "wait", stuck.Name)).To(ContainSubstring("SeedNotFound"))
		kimctl(2, "wait", twin.Name)
		operator.Kill()
		Expect(world.KCP.Patch(ctx, abandoned, merge(`{"metadata":{"finalizers":null}}`))).To(Succeed())
		Expect(world.KCP.Delete(ctx, abandoned)).To(Succeed())

		Expect(kimctl(0, "status")).To(MatchRegexp(`(?s)^2 Runtimes.*aws +0 +0 +2 +0\n.*SeedNotFound +2\n.*Shoots without a Runtime\n.*\n` + abandoned.Name))
		var status struct{ ByReason map[string]int }
		Expect(json.Unmarshal([]byte(kimctl(0, "status", "-o", "json", "-l", kimv1.LabelRuntimeID+"="+twin.Name)), &status)).To(Succeed())
		Expect(status.ByReason).To(Equal(map[string]int{"SeedNotFound": 1}))
		Expect(kimctl(1, "describe", "subaccount-no-seed")).To(ContainSubstring("fits 2 Runtimes; name one of them: %s, %s", stuck.Name, twin.Name))
		Expect(kimctl(0, "describe", stuck.Name)).To(ContainSubstring("Blocked at: Seed (SeedNotFound)"))
		Expect(kimctl(2, "diff", stuck.Name)).To(ContainSubstring("no Shoot"))

		const london = `aws-london +aws +eu-west-2 +has taints that are not all tolerated`
		Expect(kimctl(0, "seeds")).To(And(MatchRegexp(`aws +eu-central-1, us-east-1\n`), MatchRegexp(london)))
		Expect(kimctl(2, "seeds", stuck.Name)).To(MatchRegexp(london))
		Expect(kimctl(0, "seeds", "-f", "../../config/samples/runtime-aws.yaml")).To(MatchRegexp(`aws-frankfurt +aws +eu-central-1 +usable`))
	})

	It("finds no differences that are only the work of optional features, and finds those of a proposed flag", func() {
		prepareAuditLogs()
		offerAuditLog("own")
		flags, listener := prepareRegistryCache()
		flags = append(flags, dedicatedAuditFlag)
		startOperator(flags...)
		rt := provision(sample("aws"), ownAuditLog)
		addCacheModule(rt)
		notify(listener, rt)
		Eventually(extensionOf).WithArguments(rt, "registry-cache").ShouldNot(BeNil())
		Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionShootInSync, true, "")))
		Expect(auditTenantOf(rt).TenantID).To(Equal("own"))

		Expect(kimctl(0, "diff", rt.Name)).To(HavePrefix("0 of 1 Shoot"))
		Expect(kimctl(0, "rollout", "--all", "--dry-run")).To(ContainSubstring("Nothing to roll out"))
		Expect(kimctl(0, "describe", rt.Name)).To(And(ContainSubstring("✓ RegistryCacheConfigured"), ContainSubstring("✓ CustomAuditLogConfigured")))
		Expect(kimctl(1, "diff", rt.Name, "--manager-flag=runtime-bootstrapper-enabled", "--manager-flag=runtime-bootstrapper-kcp-cluster-trust-bundle=ours")).
			To(ContainSubstring("ClusterTrustBundleProjection"))
	})

	It("previews a configuration that names its files by their paths in the container", func() {
		startOperator()
		rt := provision(sample("aws"), onSharedCluster)
		path := strings.TrimPrefix(configWith("1877.8.0", "1877.10.0", "audit-tenants.yaml", "/converter-config/audit-tenants.yaml"), "--converter-config-filepath=")
		tenants := filepath.Join(filepath.Dir(path), "audit-tenants.yaml")
		text, err := os.ReadFile(tenants)
		Expect(err).NotTo(HaveOccurred())
		Expect(os.WriteFile(tenants, []byte(strings.ReplaceAll(string(text), auditTenantOf(rt).TenantID, "proposed")), 0o600)).To(Succeed())
		Expect(kimctl(1, "diff", rt.Name, "--config", path)).To(And(ContainSubstring(`+ "proposed"`), ContainSubstring("reading "+tenants)))
		Expect(kimctl(0, "render", "-f", "../../config/samples/runtime-aws.yaml", "--config", path)).To(ContainSubstring("tenantID: proposed"))

		By("taking the deployed files where the person has none")
		Expect(os.Remove(tenants)).To(Succeed())
		Expect(os.Remove(filepath.Join(filepath.Dir(path), "maintenance-windows.yaml"))).To(Succeed())
		Expect(kimctl(1, "diff", rt.Name, "--config", path)).To(And(ContainSubstring(`+ "1877.10.0"`), Not(ContainSubstring("tenantID")), ContainSubstring("reading the deployed file")))
		Expect(kimctl(1, "render", "-f", "../../config/samples/runtime-aws.yaml", "--config", path)).To(ContainSubstring("put a copy at " + tenants))
		Expect(kimctl(2, "diff", rt.Name, "--config", path, "--deployment=other")).To(ContainSubstring("kcp-system/other does not exist; put a copy at " + tenants))
	})

	Describe("on a fleet", func() {
		var (
			operator instance
			fleet    []*kimv1.Runtime
		)
		images := func() (versions []string) {
			for _, rt := range fleet {
				versions = append(versions, *shootOf(rt).Spec.Provider.Workers[0].Machine.Image.Version)
			}
			return versions
		}
		const old, newer = "1877.8.0", "1877.10.0"
		BeforeEach(func() {
			operator, fleet = startOperator(), nil
			for range 3 {
				fleet = append(fleet, provision(sample("aws"), onSharedCluster))
			}
		})

		It("previews a configuration, and rolls it out in waves that stop at a failure and resume", func() {
			Expect(kimctl(0, "diff", "--all")).To(Equal("0 of 3 Shoots would change; 0 would roll nodes.\n"))
			managerFlag := configWith(old, newer, "kyma-sre", "kyma-oncall")
			proposed := strings.Replace(managerFlag, "converter-config-filepath", "config", 1)
			Expect(kimctl(1, "diff", "--all", proposed)).To(MatchRegexp(
				`(?s)image.version  \(rolls nodes\)\n  - "1877.8.0"\n  \+ "1877.10.0"\n  on 3 Runtimes.*- +- kyma-sre\n  \+ +- kyma-oncall\n  on 3 Runtimes`))
			Expect(kimctl(1, "rollout", "--all", "--yes", proposed)).To(ContainSubstring("the operator reports other differences"))

			operator.Kill()
			startOperator(managerFlag)
			for _, rt := range fleet {
				Eventually(current(rt)).Should(haveCondition(kimv1.ConditionShootInSync, false, kimv1.ReasonDiffers))
			}
			Expect(kimctl(0, "rollout", "--all", "--dry-run", "--wave-size=2", proposed)).To(MatchRegexp(`(?s)all +3 +0 +2 .*Expected end: .*waits for its Shoot's maintenance window`))
			Expect(kimctl(1, "rollout", "--all", proposed)).To(ContainSubstring("not confirmed"))
			Expect(images()).To(HaveEach(old))

			play(fleet[1], landscape.Script{Fail: gardener.ErrorInfraUnauthorized})
			command := []string{"rollout", "--all", "--yes", "--wave-size=1", "--name=all", atOnce, proposed}
			Expect(kimctl(2, command...)).To(ContainSubstring("2/3: 1 updated, 1 failed"))
			Expect(images()).To(Equal([]string{newer, newer, old}))

			By("leaving a halted rollout in place, until its failure has recovered and is judged again")
			Expect(kimctl(1, command...)).To(MatchRegexp(`all makes the same change, and is halted.*rollouts recheck all`))
			Expect(kimctl(2, "rollouts", "recheck", "all", "--yes")).To(ContainSubstring("1 of 1 failed Runtime not recovered"))
			onSharedCluster(fleet[1])
			kimctl(0, "retry", fleet[1].Name)
			awaitHealth(fleet[1])
			kimctl(0, "rollouts", "recheck", "all", "--yes")
			Expect(kimctl(0, "rollouts", "watch", "all")).To(ContainSubstring("3 updated, 0 failed, 0 skipped; 0 still lack the change"))
			Expect(images()).To(HaveEach(newer))
			kimctl(0, "diff", "--all", proposed)
		})

		It("upgrades the selected Runtimes, skips no minor version, and waits for what an interrupted run began", func() {
			Expect(kimctl(1, "rollout", "--all", "--yes", "--kubernetes-version=1.36.0")).To(ContainSubstring("cannot skip a minor version: go from 1.34 to 1.35"))
			Expect(current(fleet[0])().Generation).To(BeEquivalentTo(1))

			upgrade := []string{"rollout", "-l", kimv1.LabelRuntimeID + "!=" + fleet[2].Name, "--yes", "--wave-size=1", atOnce, "--kubernetes-version=1.35.2", "--image-version=" + newer}
			play(fleet[0], landscape.Script{Hold: true})
			interrupted := startKimctl("", upgrade...)
			Eventually(current(fleet[0])).Should(be(kimv1.StatePending, kimv1.ReasonShootUpdating))
			Eventually(interrupted.Interrupt()).Should(gexec.Exit(130))

			resumed := startKimctl("", upgrade...)
			Eventually(resumed).Should(gbytes.Say("(?s)follows that one.*under way on 1 Runtime"))
			expectToStay(images, Equal([]string{newer, old, old}))
			play(fleet[0], landscape.Script{})
			Eventually(resumed).Should(gexec.Exit(0))
			Expect(images()).To(Equal([]string{newer, newer, old}))
			Expect([]string{shootOf(fleet[1]).Spec.Kubernetes.Version, shootOf(fleet[2]).Spec.Kubernetes.Version}).To(Equal([]string{"1.35.2", "1.34.3"}))
			Expect(kimctl(0, upgrade...)).To(HaveSuffix("Nothing to roll out.\n"))
		})
	})
})
