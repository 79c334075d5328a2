package keb_test

import (
	"math/rand"
	"os"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

const (
	// kebPause is how long KEB sleeps after an update, before it trusts the state whatever its generation.
	kebPause = 4 * time.Second
	// share is how many recordings are replayed unless KIM_REPLAY is "all".
	share = 4
)

func casesIn(dir string) (cases []string) {
	files, _ := filepath.Glob(filepath.Join(dir, "*", "create.yaml")) // Only a bad pattern is an error.
	for _, file := range files {
		cases = append(cases, filepath.Dir(file))
	}
	return cases
}

var _ = Describe("KEB's requests", func() {
	for _, dir := range casesIn("testdata") {
		It("are carried out: "+dir, func() { replay(dir) })
	}

	recorded := casesIn(recordings)
	for i, place := range rand.New(rand.NewSource(GinkgoRandomSeed())).Perm(len(recorded)) {
		if place < share || os.Getenv("KIM_REPLAY") == "all" {
			It("are carried out: the recording "+filepath.Base(recorded[i]), func() { replay(recorded[i]) })
		}
	}

	It("are admitted in every recorded version", func() {
		skipWithoutRecordings()
		Expect(recorded).NotTo(BeEmpty())
		for _, dir := range recorded {
			for i, version := range versionsIn(dir) {
				Expect(world.KCP.Create(ctx, version, client.DryRunAll, client.FieldValidation("Strict"))).To(Succeed(), "%s, version %d", dir, i)
			}
		}
	})
})

func ready(rt *kimv1.Runtime) bool { return rt.Status.State == kimv1.StateReady }

func replay(dir string) {
	versions := versionsIn(dir)
	first := typed(versions[0])
	account := pickAccount(first)
	for _, version := range versions {
		Expect(unstructured.SetNestedField(version.Object, account, "spec", "shoot", "secretBindingName")).To(Succeed())
	}

	By("creating")
	Expect(world.KCP.Create(ctx, versions[0])).To(Succeed())
	seen := observe(versions[0])
	seen.await("Ready", patience, ready)
	expectCarriedOut(seen.last)

	for _, version := range versions[1:] {
		By("updating")
		// While Gardener does not finish, a state that runs ahead of the Shoot cannot be right by luck.
		world.Gardenlet.Play(first.Spec.Shoot.Name, landscape.Script{Hold: true})
		replace(version)
		seen = observe(version)
		seen.await("in the status", kebPause, func(*kimv1.Runtime) bool { return true })
		seen.await("Ready or with Gardener", patience, func(rt *kimv1.Runtime) bool { return ready(rt) || rt.Summary().Reason == kimv1.ReasonShootUpdating })
		if !ready(seen.last) {
			world.Gardenlet.Play(first.Spec.Shoot.Name, landscape.Script{})
			seen.await("Ready", patience, ready)
		}
		expectCarriedOut(seen.last)
	}

	By("deleting")
	world.Gardenlet.Play(first.Spec.Shoot.Name, landscape.Script{})
	Expect(world.KCP.Delete(ctx, first)).To(Succeed())
	Eventually(func() error { return world.KCP.Get(ctx, client.ObjectKeyFromObject(first), &kimv1.Runtime{}) }).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
	Expect(shootOf(first)).To(BeNil(), "KEB frees the account as soon as the Runtime is gone")
}
