package e2e_test

import (
	"net/http"
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

func isDeletion(r landscape.Request) bool {
	return r.Method == http.MethodDelete
}

func expectSaved(rt *kimv1.Runtime) {
	GinkgoHelper()
	Expect(shootOf(rt)).To(And(HaveField("DeletionTimestamp", BeNil()), HaveField("Annotations", Not(HaveKey(constants.ConfirmationDeletion)))), rt.Name)
}

var _ = Describe("What kimctl reports as saved is saved", func() {
	DescribeTable("while deletions wait for the garden's budget", func(save func(fleet []*kimv1.Runtime) []string) {
		operator := startOperator()
		fleet := provisionFleet(6)
		operator.Kill()
		startOperator("--gardener-ratelimiter-qps=2", "--gardener-ratelimiter-burst=1")
		world.Traffic.Reset()
		deleteFleet()
		// All confirmations come before the first deletion, so the others are then about to be sent.
		Eventually(requests).WithArguments(isDeletion, of("shoots")).ShouldNot(BeEmpty())
		session := startKimctl("", save(fleet)...)
		Eventually(session, meddlingPatience).Should(gexec.Exit(1))
		report := string(session.Err.Contents())
		Expect(report).To(ContainSubstring("too late for"))

		lost := slices.DeleteFunc(slices.Clone(fleet), func(rt *kimv1.Runtime) bool {
			live := shootOf(rt)
			return live != nil && live.DeletionTimestamp == nil
		})
		Expect(len(lost)).To(BeNumerically("<", len(fleet)))
		Consistently(func() int { return len(requests(isDeletion, of("shoots"))) }, "2s").Should(Equal(len(requests(isDeletion, of("shoots")))))
		for _, rt := range fleet {
			if slices.Contains(lost, rt) {
				Expect(report).To(ContainSubstring(rt.Name))
			} else {
				Expect(report).NotTo(ContainSubstring(rt.Name))
				expectSaved(rt)
			}
		}
	},
		Entry("by protect", func([]*kimv1.Runtime) []string { return []string{"protect", "--all"} }),
		Entry("by rescue", func([]*kimv1.Runtime) []string {
			return []string{"rescue", "--all", "--yes", "--dir", GinkgoT().TempDir()}
		}),
	)

	It("not before a deletion that is on its way has been answered", func() {
		startOperator()
		rt, hang := provision(sample("aws"), onSharedCluster), make(chan struct{})
		inject(landscape.Fault{Hang: hang}, isDeletion, of("shoots"))
		Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
		Eventually(requests).WithArguments(isDeletion, of("shoots")).ShouldNot(BeEmpty())
		session := startKimctl("", "protect", rt.Name)
		Eventually(session).Should(gbytes.Say("The protection is set"))
		Consistently(session, "1s").ShouldNot(gexec.Exit())
		close(hang)
		Eventually(session).Should(gexec.Exit(1))
		Expect(session.Err).To(gbytes.Say("too late for 1 Runtime.*" + rt.Name))
	})

	It("also when the deletion has failed, and left its confirmation", func() {
		startOperator()
		rt := provision(sample("aws"), onSharedCluster)
		inject(landscape.Fault{Status: http.StatusInternalServerError}, isDeletion, of("shoots"))
		Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
		Eventually(requests).WithArguments(isDeletion, of("shoots")).ShouldNot(BeEmpty())
		kimctl(0, "protect", rt.Name)
		expectSaved(rt)
	})
})

var _ = Describe("A hold", func() {
	replace := func(rt *kimv1.Runtime) { rt.Annotations = nil }

	It("outlasts a manifest without the annotation, also one that comes while no manager runs", func() {
		operator := startOperator()
		seen, unseen, lifted := provision(sample("aws"), protection, onSharedCluster), provision(sample("aws"), protection, onSharedCluster), provision(sample("aws"), protection, onSharedCluster)
		update(lifted, unannotate(kimv1.AnnotationProtection))
		deprovision(lifted)
		expectHeld(seen, kimv1.ReasonDeletionProtected)
		update(seen, replace)
		awaitCopy(seen)
		expectQuiet()
		expectSaved(seen)

		operator.Kill()
		Expect(world.KCP.Delete(ctx, unseen)).To(Succeed())
		update(unseen, replace)
		startOperator()
		Eventually(current(unseen)).Should(be(kimv1.StateTerminating, kimv1.ReasonDeletionProtected))

		kimctl(0, "rescue", seen.Name, "--yes", "--dir", GinkgoT().TempDir())
		Expect(current(seen)().Protected()).To(BeTrue())
		update(unseen, annotate(kimv1.AnnotationProtection, "false"))
		expectGone(unseen)
	})

	It("leaves the Shoot for kimctl recover if the finalizer is taken away", func() {
		Expect(world.PublishOperator(ctx)).To(Succeed())
		startOperator()
		rt := provision(sample("aws"), protection, onSharedCluster)
		expectHeld(rt, kimv1.ReasonDeletionProtected)
		update(rt, replace, func(rt *kimv1.Runtime) { rt.Finalizers = nil })
		expectQuiet()
		expectSaved(rt)
		kimctl(0, "recover", rt.Name, "--yes")
		Expect(current(rt)()).To(And(beReady(), HaveField("Annotations", HaveKeyWithValue(kimv1.AnnotationProtection, "true"))))
	})
})

var _ = DescribeTable("A duplicate's finalizer proves nothing", func(meanwhile func(owner *kimv1.Runtime), duplicateEnds OmegaMatcher) {
	operator := startOperator()
	owner := provision(sample("aws"), protection, onSharedCluster)
	duplicate := manifestOf(current(owner)())
	duplicate.Name = "duplicate"
	Eventually(current(create(duplicate, unannotate(kimv1.AnnotationProtection)))).Should(be(kimv1.StateFailed, kimv1.ReasonConflict))
	operator.Kill()
	lose(owner)
	meanwhile(owner)
	Expect(world.KCP.Delete(ctx, duplicate)).To(Succeed())
	startOperator()
	Eventually(current(duplicate)).Should(duplicateEnds)
	expectQuiet()
	expectSaved(owner)
},
	Entry("against an owner that is put back from Git", func(owner *kimv1.Runtime) { create(fromGit(owner)) }, BeNil()),
	Entry("also without a copy in the garden", func(owner *kimv1.Runtime) { dropCopy(create(fromGit(owner))) }, BeNil()),
	Entry("while the owner is missing", func(*kimv1.Runtime) {}, be(kimv1.StateTerminating, kimv1.ReasonDeletionUnconfirmed)),
	Entry("while the owner and the copy are missing", dropCopy, be(kimv1.StateTerminating, kimv1.ReasonDeletionUnconfirmed)),
)

// fromGit has nothing that the operator adds.
func fromGit(rt *kimv1.Runtime) *kimv1.Runtime {
	manifest := manifestOf(rt)
	manifest.Finalizers = nil
	delete(manifest.Annotations, kimv1.AnnotationProvisioned)
	return manifest
}
