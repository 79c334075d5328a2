package e2e_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// Format 2 is what the second release stores: format 1, status.inCluster and status.history,
// RuntimeRollouts and their records, the ConfigMap kim-deletions, and the files of kimctl rescue.
const format2Dir = "testdata/format2"

// format2Runtime describes a Runtime of the recording as it is before its edits.
func format2Runtime(name string) *kimv1.Runtime {
	rt := sample("aws")
	rt.Name = "f2-" + name
	rt.Labels[kimv1.LabelRuntimeID], rt.Labels["example.org/role"], rt.Spec.Shoot.Name = rt.Name, name, rt.Name
	return rt
}

// The recording shows what a release has left in production, so a later manager must never replace it.
// To record it again, check out the commit that added testdata/format2, whose programs are those of
// the release 33c68d2, and run:
//
//	make landscape
//	KIM_RECORD=format2 go test ./test/e2e -ginkgo.focus 'records a fleet'
var _ = Describe("Format 2", func() {
	if os.Getenv("KIM_RECORD") != "format2" {
		return
	}

	It("records a fleet", func() {
		const limit = "--max-deletions-per-hour=1"
		operator, fleet := startOperator(limit), map[string]*kimv1.Runtime{}
		fleet["edited"] = provision(format2Runtime("edited"), production, administrators("first@example.org"), logins("portal"))
		for _, name := range []string{"gone", "held", "protected", "rescued", "failed", "spared", "updating", "forced", "waiting"} {
			fleet[name] = provision(format2Runtime(name), production, onSharedCluster)
		}

		By("making a history")
		for _, change := range []edit{pools(pool("batch", "eu-central-1a")), mainLogin(oidc("customer")), administrators("first@example.org", "second@example.org")} {
			update(fleet["edited"], change)
			Eventually(current(fleet["edited"])).Should(beReady())
		}

		By("tripping the brake, and holding deletions")
		deprovision(fleet["gone"])
		expectHeld(fleet["held"], kimv1.ReasonDeletionHeld)
		for _, name := range []string{"protected", "rescued"} {
			update(fleet[name], protection)
			expectHeld(fleet[name], kimv1.ReasonDeletionProtected)
		}

		By("halting a rollout")
		play(fleet["failed"], landscape.Script{Fail: gardener.ErrorInfraUnauthorized, SharedCluster: true})
		Expect(tryRollout("halted", `selector: {matchExpressions: [{key: example.org/role, operator: In, values: [failed, spared]}]},
			maintenanceWindows: Ignore, timeout: 0s, change: {kubernetesVersion: 1.34.5}, stages: [{name: all, maxConcurrent: 1}]`)).To(Succeed())
		awaitRollout("halted", "Halted TooManyFailures")
		awaitQuiet()
		operator.Kill()

		By("rolling out a new configuration, with one update at Gardener, one that has not reached it, and one that waits")
		operator = startOperator(limit, newerDefaults())
		Eventually(current(fleet["waiting"])).Should(haveCondition(kimv1.ConditionShootInSync, false, kimv1.ReasonDiffers))
		play(fleet["updating"], landscape.Script{Hold: true, SharedCluster: true})
		inject(landscape.Fault{Status: http.StatusServiceUnavailable}, isWrite, to(landscape.Garden), func(r landscape.Request) bool { return strings.HasSuffix(r.Name, "f2-forced") })
		Expect(tryRollout("running", `selector: {matchExpressions: [{key: example.org/role, operator: In, values: [forced, updating, waiting]}]},
			maintenanceWindows: Ignore, timeout: 0s, change: {pendingDifferences: true}, stages: [{name: all, maxConcurrent: 2}]`)).To(Succeed())
		Eventually(current(fleet["updating"])).Should(And(be(kimv1.StatePending, kimv1.ReasonShootUpdating), HaveField("Annotations", Not(HaveKey(kimv1.AnnotationForce)))))
		Eventually(current(fleet["forced"])).Should(be(kimv1.StatePending, kimv1.ReasonGardenErr))
		awaitQuiet()
		operator.Kill()

		By("leaving a rescue as it is after an interruption before its last write")
		dir := GinkgoT().TempDir()
		kimctl(0, "rescue", "f2-rescued", "--yes", "--wait=false", "--dir", dir)
		Expect(world.KCP.Patch(ctx, fleet["rescued"], merge(`{"metadata":{"finalizers":null}}`))).To(Succeed())
		Expect(world.KCP.Delete(ctx, fleet["rescued"])).To(Succeed())
		saved, err := os.ReadFile(filepath.Join(dir, "f2-rescued.yaml"))
		Expect(err).NotTo(HaveOccurred())
		Expect(os.MkdirAll(filepath.Join(format2Dir, "rescue"), 0o755)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(format2Dir, "rescue", "f2-rescued.unfinished"), saved, 0o644)).To(Succeed())

		recordFormat2(fleet["edited"])
	})
})

func recordFormat2(withOwnCluster *kimv1.Runtime) {
	GinkgoHelper()
	inKCP, inProject := client.InNamespace(kimv1.Namespace), client.InNamespace(landscape.ProjectNamespace)
	secrets := listToRecord(world.KCP, "v1", "Secret", inKCP)
	for _, secret := range secrets {
		delete(secret.Object, "data")
	}
	ours := func(kind string) []unstructured.Unstructured {
		return listToRecord(world.KCP, kimv1.GroupVersion.String(), kind, inKCP)
	}
	writeRecording(format2Dir, "kcp.yaml", secrets, listToRecord(world.KCP, "v1", "ConfigMap", inKCP), ours("GardenerCluster"), ours("Runtime"), ours("RuntimeRollout"))

	logins := slices.DeleteFunc(listToRecord(world.Garden, "v1", "ConfigMap", inProject), func(configMap unstructured.Unstructured) bool {
		return !strings.HasPrefix(configMap.GetName(), "structured-auth-config-") || configMap.GetDeletionTimestamp() != nil
	})
	writeRecording(format2Dir, "garden.yaml", logins, listToRecord(world.Garden, gardener.SchemeGroupVersion.String(), "Shoot", inProject))

	inside := clusterOf(withOwnCluster)
	writeRecording(format2Dir, "cluster-"+withOwnCluster.Name+".yaml", listToRecord(inside, "v1", "Namespace", client.MatchingFields{"metadata.name": "kyma-system"}),
		listToRecord(inside, "v1", "ConfigMap", client.InNamespace("kyma-system")), listToRecord(inside, "authentication.gardener.cloud/v1alpha1", "OpenIDConnect"),
		listToRecord(inside, "rbac.authorization.k8s.io/v1", "ClusterRoleBinding", client.MatchingLabels(managedBinding)))
}
