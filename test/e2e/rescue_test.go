package e2e_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/config"
	"github.com/kyma-project/kim/internal/deletion"
	"github.com/kyma-project/kim/test/landscape"
)

// throughProxy returns the flag with which kimctl uses the operator's proxy and kubeconfig, so that a spec sees its requests.
func throughProxy() string {
	GinkgoHelper()
	binding := &rbacv1.RoleBinding{
		ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: "through-the-proxy"},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "cluster-admin"}, Subjects: []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: kimv1.Namespace, Name: "kim"}},
	}
	Expect(world.KCP.Create(ctx, binding)).To(Succeed())
	DeferCleanup(world.KCP.Delete, ctx, binding)
	return "--kubeconfig=" + world.OperatorKubeconfig(landscape.KCP)
}

var _ = Describe("kimctl rescue", func() {
	var dir string

	BeforeEach(func() {
		dir = "--dir=" + GinkgoT().TempDir()
		Expect(world.PublishOperator(ctx)).To(Succeed())
	})

	It("brings a held Runtime back with its Shoot and its kubeconfig, with the rights of its roles", func() {
		Expect(world.KCP.ApplyFiles(ctx, config.Files, "default/roles.yaml")).To(Succeed())
		for _, role := range []string{"kim-viewer", "kim-editor", "kim-rescuer"} {
			Expect(client.IgnoreAlreadyExists(world.KCP.Create(ctx, &rbacv1.RoleBinding{
				ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: "on-call-" + role},
				RoleRef:    rbacv1.RoleRef{Kind: "Role", Name: role}, Subjects: []rbacv1.Subject{{Kind: "User", Name: "on-call"}},
			}))).To(Succeed())
		}
		rt := fromEarlier(protection)
		startOperator(newerDefaults())
		update(rt, maximum(11))
		Eventually(current(rt)).Should(beReady())
		failMaintenance(rt)
		Expect(kimctl(0, "rescue", rt.Name, dir)).To(ContainSubstring("Nothing to rescue"))
		expectHeld(rt, kimv1.ReasonDeletionProtected)
		held, live, kubeconfig, bindings := current(rt)(), shootOf(rt), kubeconfigOf(rt), bindingsOf(rt)
		world.Traffic.Reset()

		Expect(kimctl(1, "rescue", rt.Name, dir)).To(MatchRegexp(`(?s)NotFound for a moment.*frees the cloud account.*not confirmed`))
		kimctl(0, "rescue", "--all", "--dry-run", dir)
		Expect(kimctl(1, "rescue", rt.Name, "--yes", dir, "--as=kim-editor")).To(ContainSubstring("forbidden"))
		Expect(current(rt)().UID).To(Equal(held.UID))

		kimctl(0, "rescue", rt.Name, "--yes", dir, "--as=on-call")
		Eventually(current(rt)).Should(And(beReady(), HaveField("DeletionTimestamp", BeNil()), HaveField("Spec", held.Spec),
			HaveField("Labels", held.Labels), HaveField("Annotations", held.Annotations)))
		expectOnlyCopy(rt, live)
		expectQuiet()
		Expect(kubeconfigOf(rt)).To(Equal(kubeconfig))
		Expect(bindingsOf(rt)).To(Equal(bindings))
		Expect(os.ReadFile(filepath.Join(dir[len("--dir="):], rt.Name+".yaml"))).To(ContainSubstring(string(held.UID)))
	})

	It("keeps a waiting change of a Runtime that was taken over, and whose Shoot therefore has no record", func() {
		operator := startOperator()
		rt := provision(sample("aws"), protection, onSharedCluster)
		operator.Kill()
		disown(rt)
		startOperator()
		awaitTakeover(rt)
		update(rt, annotate(kimv1.AnnotationSuspend, "true"), maximum(11))
		expectHeld(rt, kimv1.ReasonDeletionProtected)
		kimctl(0, "rescue", rt.Name, "--yes", dir)
		kimctl(0, "resume", rt.Name)
		Eventually(func() int32 { return shootOf(rt).Spec.Provider.Workers[0].Maximum }).Should(BeEquivalentTo(11))
	})

	It("lets go of no Runtime whose Shoot another one would take, and says what to do first", func() {
		startOperator()
		rt := provision(sample("aws"), protection, onSharedCluster)
		live, rival := shootOf(rt), create(rivalOf(rt), machine("m6i.xlarge"))
		expectHeld(rt, kimv1.ReasonDeletionProtected)
		for _, target := range []string{rt.Name, "--all"} {
			Expect(kimctl(1, "rescue", target, "--yes", dir)).To(ContainSubstring("would lose its Shoot to the Runtime " + rival.Name))
		}
		Expect(world.KCP.Delete(ctx, rival)).To(Succeed())

		By("waiting for the end of a dispute")
		unmark(rt)
		Eventually(current(rt)).Should(be(kimv1.StateTerminating, kimv1.ReasonConflict))
		Expect(kimctl(0, "deletions")).To(ContainSubstring("0 deletions held, 0 under way, 1 stopped by a conflict"))
		Expect(kimctl(1, "rescue", rt.Name, "--yes", dir)).To(ContainSubstring("'kimctl adopt %s'", rt.Name))
		kimctl(0, "adopt", rt.Name, "--yes")
		kimctl(0, "rescue", rt.Name, "--yes", dir)
		Expect(shootOf(rt).Generation).To(Equal(live.Generation))
	})

	It("rescues the others and stops the delay of one that it has to leave out, which protect then keeps", func() {
		startOperator("--deletion-delay=1h")
		blocked, other := provision(sample("aws"), onSharedCluster), provision(sample("aws"), onSharedCluster)
		rival := create(rivalOf(blocked))
		expectHeld(blocked, kimv1.ReasonDeletionDelayed)
		expectHeld(other, kimv1.ReasonDeletionDelayed)
		kimctl(1, "rescue", blocked.Name, other.Name, "--yes", dir)
		Expect(current(blocked)()).To(be(kimv1.StateTerminating, kimv1.ReasonDeletionProtected))
		Expect(current(other)()).To(beReady())

		Expect(world.KCP.Delete(ctx, rival)).To(Succeed())
		Eventually(current(rival)).Should(BeNil())
		kimctl(0, "protect", blocked.Name)
		kimctl(0, "rescue", blocked.Name, "--yes", dir)
		Expect(current(blocked)().Annotations).To(HaveKeyWithValue(kimv1.AnnotationProtection, "true"))
	})

	It("lets go of no Runtime that KCP would not admit again", func() {
		startOperator()
		rt := provision(sample("aws"), protection, onSharedCluster)
		withoutRules(func() {
			Eventually(tryUpdate).WithArguments(rt, func(rt *kimv1.Runtime) { rt.Spec.Shoot.Provider.Workers[0].Minimum = 99 }).Should(Succeed())
		})
		Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
		Eventually(current(rt)).Should(be(kimv1.StateTerminating, kimv1.ReasonDeletionProtected))
		Expect(kimctl(1, "rescue", rt.Name, "--yes", dir)).To(And(ContainSubstring("it stays as it is"), ContainSubstring("minimum must not be above maximum")))
		Expect(current(rt)().UID).To(Equal(rt.UID))
	})

	It("goes on after it was killed at any of its writes", func() {
		startOperator()
		rt := provision(sample("aws"), protection, onSharedCluster)
		live := shootOf(rt)
		proxy := throughProxy() // Only kimctl creates Runtimes or removes this finalizer.

		for nth, write := range []string{"the dry run", "the removal of the finalizer", "the creation"} {
			for _, applied := range []bool{false, true} {
				By(fmt.Sprintf("killing it at %s, applied: %t", write, applied))
				expectHeld(current(rt)(), kimv1.ReasonDeletionProtected)
				awaitQuiet()
				sessions, writes := make(chan *gexec.Session, 1), 0
				kill := func() { (<-sessions).Kill().Wait() }
				world.Traffic.Inject(func(r landscape.Request) (fault landscape.Fault) {
					if r.Method == http.MethodGet || r.Resource != "runtimes" {
						return fault
					}
					writes++
					if writes == nth+1 && applied {
						fault = landscape.Fault{After: kill, LoseReply: true}
					} else if writes == nth+1 {
						fault.Status = http.StatusServiceUnavailable
					}
					return fault
				})
				session := startKimctl("", "rescue", rt.Name, "--yes", dir, proxy)
				sessions <- session
				Eventually(session).Should(gexec.Exit())
				Expect(session.ExitCode()).NotTo(BeZero())
				world.Traffic.Inject(nil)

				kimctl(0, "rescue", "--all", "--yes", dir)
				Expect(current(rt)()).To(And(beReady(), HaveField("DeletionTimestamp", BeNil())))
				Expect(filepath.Glob(dir[len("--dir="):] + "/*")).To(ConsistOf(HaveSuffix(".yaml")))
			}
		}
		expectOnlyCopy(rt, live)
	})

	It("refuses a Runtime whose Kyma is gone or going, because KEB is deprovisioning it", func() {
		installKymas()
		startOperator()
		gone, going, kept := provision(sample("aws"), protection, withKyma, onSharedCluster), provision(sample("aws"), protection, withKyma, onSharedCluster), provision(sample("aws"), protection, withKyma, onSharedCluster)
		Expect(world.KCP.Patch(ctx, kymaOf(going), merge(`{"metadata":{"finalizers":["operator.kyma-project.io/Kyma"]}}`))).To(Succeed())
		for _, rt := range []*kimv1.Runtime{gone, going} {
			Expect(world.KCP.Delete(ctx, kymaOf(rt))).To(Succeed())
		}
		for _, rt := range []*kimv1.Runtime{gone, going, kept} {
			expectHeld(rt, kimv1.ReasonDeletionProtected)
		}
		Expect(kimctl(1, "rescue", gone.Name, "--yes", dir)).To(MatchRegexp(`has lost its Kyma.*cloud account wiped.*--without-kyma`))
		Expect(kimctl(1, "rescue", "--all", "--yes", dir)).To(And(ContainSubstring(going.Name+": has a Kyma that is being deleted"), ContainSubstring("2 deleted Runtimes left out")))
		Expect([]*kimv1.Runtime{current(gone)(), current(going)()}).To(HaveEach(be(kimv1.StateTerminating, kimv1.ReasonDeletionProtected)))
		Expect(current(kept)()).To(beReady())
		kimctl(0, "rescue", "--all", "--without-kyma", "--yes", dir)
		Expect([]*kimv1.Runtime{current(gone)(), current(going)()}).To(HaveEach(beReady()))
	})

	It("keeps text that YAML has other uses for", func() {
		startOperator()
		login := oidc("customer")
		login.RequiredClaims = map[string]string{"<<": "merge", "yes": "1e3"}
		rt := provision(sample("aws"), protection, onSharedCluster, mainLogin(login), administrators("next\u0085line", "null"), annotate("note", "a\u2028b\n\t"))
		expectHeld(rt, kimv1.ReasonDeletionProtected)
		held := current(rt)()
		kimctl(0, "rescue", rt.Name, "--yes", dir)
		Expect(current(rt)()).To(And(beReady(), HaveField("Spec", held.Spec), HaveField("Annotations", HaveKeyWithValue("note", "a\u2028b\n\t"))))
	})

	It("notices an older Runtime that a GitOps agent has created in the gap, which changes nothing", func() {
		startOperator()
		rt := provision(sample("aws"), protection, onSharedCluster)
		inGit := fromGit(current(rt)())
		update(rt, pools(pool("later", "eu-central-1a")))
		Eventually(current(rt)).Should(beReady())
		expectHeld(rt, kimv1.ReasonDeletionProtected)
		agent := func() {
			defer GinkgoRecover()
			if current(rt)() == nil {
				create(inGit)
			}
		}
		inject(landscape.Fault{After: agent}, isWrite, of("runtimes"))
		Expect(kimctl(1, "rescue", rt.Name, "--yes", dir, throughProxy())).To(MatchRegexp(`GitOps agent.*additionalWorkers.*kimctl recover`))
		Eventually(current(rt)).Should(beOutdated())
		kimctl(0, "recover", rt.Name, "--yes")
		Expect(poolsOf(rt)).To(ContainElement("later"))
	})

	It("saves every cluster when the whole fleet is deleted, and the manager is killed in the middle", Label("faults"), func() {
		size := 24
		if allFaults {
			size = 200
		}
		operator := startOperator()
		fleet := provisionFleet(size)
		kubeconfigs, before := map[string]string{}, map[string]*gardener.Shoot{}
		for _, rt := range fleet {
			kubeconfigs[rt.Name], before[rt.Name] = kubeconfigOf(rt), shootOf(rt)
		}
		operator.Kill()
		operator = startWithDefaults()
		inject(landscape.Fault{After: operator.Kill}, isWrite, func(r landscape.Request) bool { return r.Name == deletion.ConfigMapName })
		deleteFleet()
		Eventually(operator.Exited()).Should(BeClosed())
		world.Traffic.Inject(nil)
		startWithDefaults()
		expectAllHeld(fleet...)

		Eventually(startKimctl("", "rescue", "--all", "--yes", dir), "10m").Should(gexec.Exit(0))
		for _, rt := range fleet {
			Expect(current(rt)()).To(And(beReady(), HaveField("DeletionTimestamp", BeNil())))
			Expect(kubeconfigOf(rt)).To(Equal(kubeconfigs[rt.Name]), "%s keeps its kubeconfig", rt.Name)
			expectOnlyCopy(rt, before[rt.Name])
		}
		Expect(kimctl(0, "deletions", "release")).To(ContainSubstring("The brake is released"))
	})
})
