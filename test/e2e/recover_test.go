package e2e_test

import (
	"crypto/rand"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

// fileOf writes a Runtime's manifest after the edits.
func fileOf(rt *kimv1.Runtime, edits ...edit) string {
	GinkgoHelper()
	manifest := fromGit(rt)
	manifest.TypeMeta = metav1.TypeMeta{APIVersion: kimv1.GroupVersion.String(), Kind: "Runtime"}
	for _, change := range edits {
		change(manifest)
	}
	text, err := yaml.Marshal(manifest)
	Expect(err).NotTo(HaveOccurred())
	path := filepath.Join(GinkgoT().TempDir(), "runtime.yaml")
	Expect(os.WriteFile(path, text, 0o600)).To(Succeed())
	return path
}

var _ = Describe("When KCP is lost", func() {
	var operator instance
	BeforeEach(func() {
		Expect(world.PublishOperator(ctx)).To(Succeed())
		operator = startOperator()
	})

	It("kimctl recover builds it again from the garden, in several runs, and starts no operation", func() {
		login := oidc("customer")
		login.ClientAuthentication = &kimv1.OIDCClientAuthentication{Secret: new("hush-hush")}
		rich := provision(sample("aws"), protection, annotate("example.org/ticket", "<<\u0085"), pools(pool("batch", "eu-central-1a")), mainLogin(login), logins("portal"))
		failed, suspended := provision(sample("azure"), onSharedCluster), provision(sample("gcp"), onSharedCluster)
		update(rich, administrators("later"), func(rt *kimv1.Runtime) { rt.Labels["ring"] = "canary" })
		update(suspended, annotate(kimv1.AnnotationSuspend, "true"), maximum(30))
		failMaintenance(failed)
		fleet, generations := []*kimv1.Runtime{rich, failed, suspended}, map[string]int64{}
		for _, rt := range fleet {
			awaitCopy(rt)
			generations[rt.Name] = shootOf(rt).Generation
		}
		Eventually(current(rich)).Should(beReady())
		Expect(shootOf(rich).String()).NotTo(ContainSubstring("hush-hush"))
		stored, bindings := current(rich)(), bindingsOf(rich)
		operator.Kill()
		loseKCP(fleet...)
		startOperator(newerDefaults())
		world.Traffic.Reset()

		Expect(kimctl(0, "status")).To(MatchRegexp(`3 missing Runtimes .* kimctl recover --all`))
		Expect(kimctl(1, "recover", "nobody")).To(ContainSubstring("neither has a copy"))
		Expect(kimctl(0, "recover", "--all", "-o", "yaml")).To(ContainSubstring("name: " + suspended.Name))
		Expect(kimctl(0, "recover", "--all", "--dry-run")).To(ContainSubstring("Creating 3 Runtimes"))
		Expect(current(rich)()).To(BeNil())
		kimctl(0, "recover", "-l", "ring=canary", "--yes")
		Expect(kimctl(2, "recover", "--all", "--yes")).To(MatchRegexp(`(?s)Creating 2 Runtimes.*Failed, GardenerErr.*Pending, Suspended`))

		stored.Spec.Shoot.Kubernetes.KubeAPIServer.OidcConfig.ClientAuthentication = nil
		Expect(current(rich)()).To(And(beReady(), HaveField("Spec", stored.Spec), HaveField("Labels", stored.Labels), HaveField("Annotations", stored.Annotations)))
		Expect(useKubeconfig(rich)).To(Succeed())
		Expect(bindingsOf(rich)).To(Equal(bindings))
		for _, rt := range fleet {
			awaitCopy(rt)
		}
		expectQuiet()
		Expect(requests(isWrite, to(landscape.Garden))).To(HaveEach(BeElementOf("garden POST shoots/adminkubeconfig", "garden PATCH shoots")))
		for _, rt := range fleet {
			Expect(shootOf(rt).Generation).To(Equal(generations[rt.Name]))
		}

		By("still sending the change that had waited")
		kimctl(0, "resume", suspended.Name)
		Expect(shootOf(suspended).Spec.Provider.Workers[0].Maximum).To(BeEquivalentTo(30))
	})

	DescribeTable("a recovered Runtime retries no failed operation", func(createAndDisturb func(manifest *kimv1.Runtime)) {
		rt := provision(sample("aws"), onSharedCluster)
		failMaintenance(rt)
		before := shootOf(rt)
		operator.Kill()
		loseKCP(rt)
		startOperator()
		createAndDisturb(fromGit(rt))
		world.Traffic.Inject(nil)
		Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonGardenerErr))
		Expect(shootOf(rt).Generation).To(Equal(before.Generation))
	},
		Entry("even if its first pass ends early", func(manifest *kimv1.Runtime) {
			inject(landscape.Fault{Status: http.StatusServiceUnavailable}, isWrite, of("runtimes"))
			Eventually(current(create(manifest))).Should(be(kimv1.StatePending, kimv1.ReasonKCPErr))
		}),
		Entry("even if its first pass marks the Shoot and cannot store the status", func(manifest *kimv1.Runtime) {
			var gotFinalizer bool
			inject(landscape.Fault{Status: http.StatusServiceUnavailable}, func(r landscape.Request) bool {
				gotFinalizer = gotFinalizer || r.Write() && r.Resource == "runtimes"
				return gotFinalizer && r.Resource == "runtimes/status"
			})
			recovered := create(manifest)
			Eventually(func() bool { return shoot.WrittenFor(shootOf(recovered), recovered) }).Should(BeTrue())
		}),
	)

	It("a copy that the old operator has left behind is taken only on request, and a file can be compared with the Shoot", func() {
		rt := provision(sample("aws"), onSharedCluster, pools(pool("batch", "eu-central-1a")))
		operator.Kill()
		loseKCP(rt)
		Expect(kimctl(0, "diff", "-f", fileOf(rt))).To(ContainSubstring("0 of 1 Shoot"))
		Expect(kimctl(1, "diff", "-f", fileOf(rt, administrators("guessed")))).To(MatchRegexp(`Would be held: .*runtime.spec.security.administrators`))
		Expect(kimctl(1, "diff", "-f", fileOf(rt, pools()))).To(ContainSubstring("workers[batch]  (pool deleted"))

		editShoot(rt, func(live *gardener.Shoot) { live.Annotations[kimv1.AnnotationShootGeneration] = "7" })
		Expect(kimctl(1, "diff", "-f", fileOf(rt, maximum(30)))).To(ContainSubstring("maximum"))
		startOperator()
		Expect(kimctl(1, "recover", "--all", "--yes")).To(MatchRegexp(`another operator has written the Shoot since.*--take=copy`))
		Expect(current(rt)()).To(BeNil())
		kimctl(0, "recover", "--all", "--yes", "--take=copy")
	})

	It("a Runtime that was written with a wrong immutable field can be replaced by its copy", func() {
		rt := provision(sample("aws"), onSharedCluster)
		lose(rt)
		guessed := create(fromGit(rt), networks("10.251.0.0/16", "10.96.0.0/13", "10.104.0.0/13"))
		Eventually(current(rt)).Should(beOutdated())
		Expect(kimctl(1, "recover", rt.Name, "--yes")).To(MatchRegexp(`networks are immutable.*delete the Runtime`))
		expectHeld(guessed, kimv1.ReasonDeletionUnconfirmed)
		Expect(kimctl(1, "recover", "--all", "--yes")).To(ContainSubstring("is being deleted"))
		kimctl(0, "recover", rt.Name, "--yes")
		Expect(current(rt)()).To(And(beReady(), HaveField("Spec", rt.Spec)))
	})
})

var _ = Describe("The garden's copy", func() {
	It("follows a change of access by one write, for which neither the revocation nor Ready waits", func() {
		startOperator("--gardener-request-timeout=10m")
		rt, hang := provision(sample("aws"), administrators("stays", "leaves")), make(chan struct{})
		before := shootOf(rt)
		awaitQuiet()
		world.Traffic.Reset()
		inject(landscape.Fault{Hang: hang}, to(landscape.Garden), isWrite)
		update(rt, administrators("stays", "joins"))
		Eventually(current(rt)).Should(beReady())
		Expect(administratorsOf(rt)).To(Equal([]string{"joins", "stays"}))
		close(hang)
		expectOnlyCopy(rt, before)
		expectQuiet()
		Expect(requests(to(landscape.Garden), notWatch)).To(ConsistOf("garden PATCH shoots"))

		By("saying when it cannot be written")
		inject(landscape.Fault{Status: http.StatusForbidden}, to(landscape.Garden), isWrite)
		update(rt, administrators("stays"))
		Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionCopyStored, false, "")))
		world.Traffic.Inject(nil)
		Eventually(current(rt)).Should(HaveField("Status.Conditions", Not(ContainElement(HaveField("Type", kimv1.ConditionCopyStored)))))
		expectOnlyCopy(rt, before)
	})

	It("of a Runtime that no annotation could hold is in ConfigMaps, which go with it", func() {
		allowForLargeObjects()
		large := func(count int) edit {
			return func(rt *kimv1.Runtime) {
				rt.Spec.Shoot.Networking.VPCNetwork = new("")
				for range count {
					*rt.Spec.Shoot.Networking.VPCNetwork += rand.Text()
				}
				*rt.Spec.Shoot.Networking.VPCNetwork = strings.Repeat(*rt.Spec.Shoot.Networking.VPCNetwork, 40)
			}
		}
		startOperator()
		rt := provision(sample("aws"), onSharedCluster, large(800))
		parts := func() []corev1.ConfigMap {
			var list corev1.ConfigMapList
			Expect(world.Garden.List(ctx, &list, client.MatchingLabels{runtimecopy.LabelShoot: rt.Spec.Shoot.Name})).To(Succeed())
			return list.Items
		}
		Eventually(func() int { return len(parts()) }).Should(Equal(2))
		update(rt, large(150))
		awaitCopy(rt)
		Eventually(func() int { return len(parts()) }).Should(Equal(1))

		lose(rt)
		kimctl(0, "recover", rt.Name, "--yes", "--gardener-project-name=kyma")
		Expect(current(rt)().Spec.Shoot.Networking.VPCNetwork).To(Equal(rt.Spec.Shoot.Networking.VPCNetwork))
		deprovision(current(rt)())
		Expect(parts()).To(BeEmpty())
	})
})
