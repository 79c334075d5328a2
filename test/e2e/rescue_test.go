package e2e_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/config"
	"github.com/kyma-project/kim/test/landscape"
)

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
		startOperator()
		rt := provision(sample("aws"), protection)
		update(rt, maximum(11))
		Eventually(current(rt)).Should(beReady())
		failMaintenance(rt)
		Expect(kimctl(0, "rescue", rt.Name, dir)).To(ContainSubstring("Nothing to rescue"))
		expectHeld(rt, kimv1.ReasonDeletionProtected)
		held, kubeconfig, bindings := current(rt)(), kubeconfigOf(rt), bindingsOf(rt)
		world.Traffic.Reset()

		Expect(kimctl(1, "rescue", rt.Name, dir)).To(MatchRegexp(`(?s)NotFound for a moment.*frees the cloud account.*Go on\?.*not confirmed`))
		kimctl(0, "rescue", "--all", "--dry-run", dir)
		Expect(kimctl(1, "rescue", rt.Name, "--yes", dir, "--as=kim-editor")).To(ContainSubstring("forbidden"))
		Expect(current(rt)().UID).To(Equal(held.UID))

		kimctl(0, "rescue", rt.Name, "--yes", dir, "--as=on-call")
		Eventually(current(rt)).Should(And(beReady(), HaveField("DeletionTimestamp", BeNil()), HaveField("Spec", held.Spec),
			HaveField("Labels", held.Labels), HaveField("Annotations", held.Annotations)))
		expectQuiet()
		Expect(requests(isWrite, to(landscape.Garden))).To(BeEmpty())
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
		// The operator's proxy and kubeconfig let the spec see kimctl's requests. Only kimctl creates Runtimes or removes this finalizer.
		Expect(world.KCP.Create(ctx, &rbacv1.RoleBinding{
			ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: "through-the-proxy"},
			RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "cluster-admin"}, Subjects: []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: kimv1.Namespace, Name: "kim"}},
		})).To(Succeed())
		DeferCleanup(world.KCP.Delete, ctx, &rbacv1.RoleBinding{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: "through-the-proxy"}})

		for nth, write := range []string{"the dry run", "the removal of the finalizer", "the creation"} {
			for _, applied := range []bool{false, true} {
				By(fmt.Sprintf("killing it at %s, applied: %t", write, applied))
				expectHeld(current(rt)(), kimv1.ReasonDeletionProtected)
				awaitQuiet()
				sessions, writes := make(chan *gexec.Session, 1), 0
				kill := func() { (<-sessions).Kill().Wait() }
				world.Traffic.Inject(func(r landscape.Request) (fault landscape.Fault) {
					if !r.Write() || r.Resource != "runtimes" {
						return fault
					}
					if writes++; writes == nth+1 && applied {
						fault = landscape.Fault{After: kill, LoseReply: true}
					} else if writes == nth+1 {
						fault.Status = http.StatusServiceUnavailable
					}
					return fault
				})
				session := startKimctl("", "rescue", rt.Name, "--yes", dir, "--kubeconfig", world.OperatorKubeconfig(landscape.KCP))
				sessions <- session
				Eventually(session).Should(gexec.Exit())
				Expect(session.ExitCode()).NotTo(BeZero())
				world.Traffic.Inject(nil)

				kimctl(0, "rescue", "--all", "--yes", dir)
				Expect(current(rt)()).To(And(beReady(), HaveField("DeletionTimestamp", BeNil())))
				Expect(filepath.Glob(dir[len("--dir="):] + "/*")).To(ConsistOf(HaveSuffix(".yaml")))
			}
		}
		Expect(shootOf(rt).ResourceVersion).To(Equal(live.ResourceVersion))
	})

	It("saves all but the limit when the whole fleet is deleted, and the manager is killed in the middle", Label("faults"), func() {
		size, limit := 24, 4
		if allFaults {
			size, limit = 200, 20
		}
		flag := fmt.Sprint("--max-deletions-per-hour=", limit)
		operator := startOperator(flag)
		fleet := provisionFleet(size)
		kubeconfigs := map[string]string{}
		for _, rt := range fleet {
			kubeconfigs[rt.Name] = kubeconfigOf(rt)
		}
		deletions := 0
		world.Traffic.Reset()
		world.Traffic.Inject(func(r landscape.Request) (fault landscape.Fault) {
			if r.Method == http.MethodDelete && r.Resource == "shoots" {
				if deletions++; deletions == limit/2 {
					fault.After = operator.Kill
				}
			}
			return fault
		})
		Expect(world.KCP.DeleteAllOf(ctx, &kimv1.Runtime{}, client.InNamespace(kimv1.Namespace))).To(Succeed())
		Eventually(operator.Exited()).Should(BeClosed())
		startOperator(flag)
		for _, rt := range fleet {
			Eventually(current(rt), meddlingPatience).Should(Or(BeNil(), be(kimv1.StateTerminating, kimv1.ReasonDeletionHeld)))
		}
		saved := slices.DeleteFunc(slices.Clone(fleet), func(rt *kimv1.Runtime) bool { return current(rt)() == nil })
		Expect(saved).To(HaveLen(size - limit))

		Eventually(startKimctl("", "rescue", "--all", "--yes", dir), "10m").Should(gexec.Exit(0))
		for _, rt := range saved {
			Expect(current(rt)()).To(And(beReady(), HaveField("DeletionTimestamp", BeNil())))
			Expect(kubeconfigOf(rt)).To(Equal(kubeconfigs[rt.Name]), "%s keeps its kubeconfig", rt.Name)
			Expect(requests(isWrite, to(landscape.Garden), func(r landscape.Request) bool { return r.Name == rt.Name })).To(BeEmpty())
		}
		Expect(shoots()).To(And(HaveLen(size-limit), HaveEach(HaveField("DeletionTimestamp", BeNil()))))
		Expect(kimctl(0, "deletions", "release")).To(ContainSubstring("The brake is released"))
	})
})
