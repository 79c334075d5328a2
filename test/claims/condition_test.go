package claims_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/kyma-project/kim/test/landscape"
)

func typesOf(run object) func() []string {
	return func() (found []string) {
		for _, condition := range conditions(run) {
			found = append(found, condition.(fields)["type"].(string))
		}
		return found
	}
}

// expectSecond checks the list as we wrote it, and as Tekton will sort it.
func expectSecond(run object) {
	GinkgoHelper()
	Eventually(typesOf(run)).Should(And(HaveExactElements("Succeeded", "clustersReady"), Satisfy(slices.IsSorted[[]string])))
}

var _ = Describe("The condition", func() {
	var t tenant
	BeforeEach(func() { t = newTenant() })

	It("follows Succeeded, and kubectl waits for it under the name ClustersReady", func() {
		start()
		run, _ := t.served()
		kubeconfig := filepath.Join(GinkgoT().TempDir(), "kubeconfig")
		Expect(host.WriteKubeconfig(kubeconfig)).To(Succeed())
		output, err := exec.Command(filepath.Join(landscape.RepositoryBin(), "kubectl"), "--kubeconfig", kubeconfig, "--cache-dir", GinkgoT().TempDir(),
			"--namespace", string(t), "wait", "--for=condition=ClustersReady", "pipelinerun/run").CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), string(output))
		expectSecond(run)
	})

	It("is held back while the run has no Succeeded, and Events are not", func() {
		start()
		run := t.run("run", keys{"a": small})
		claim := awaitClaims(1)[0]
		setConditions(run, "")
		fulfil(claim)
		Eventually(t.events).Should(ContainElement(HavePrefix("Normal Ready")))
		Expect(conditions(run)).To(BeEmpty())

		setConditions(run, running)
		Eventually(conditionOf(run)).Should(say("True", "Ready", "Secret run-a"))
		expectSecond(run)
	})

	Context("of the type ClustersReady", func() {
		const stored = `{"type":"ClustersReady","status":"False","severity":"Warning","reason":"TimedOut","message":"a: too late","lastTransitionTime":"2020-01-01T00:00:00Z"}`

		It("is renamed on a finished run, with all that it says", func() {
			run := t.runOf("run", "run", fields{})
			setConditions(run, stored+`,{"type":"Succeeded","status":"False"}`)
			want := conditionOf(run)()
			want["type"] = "clustersReady"
			start()
			expectSecond(run)
			Expect(conditionOf(run)()).To(Equal(want))
			Consistently(t.events).Should(BeEmpty())
		})

		It("is removed from a run that has no Succeeded", func() {
			run := t.unseenRunOf("run", "run", fields{"status": "PipelineRunPending"})
			setConditions(run, stored)
			start()
			Eventually(typesOf(run)).Should(BeEmpty())
		})

		It("is removed when Tekton writes it back beside the present one", func() {
			start()
			run, _ := t.served()
			present, err := json.Marshal(conditionOf(run)())
			Expect(err).NotTo(HaveOccurred())
			setConditions(run, "%s,%s,%s", stored, running, present)
			expectSecond(run)
			Expect(conditionOf(run)()).To(say("True", "Ready", "Secret run-a"))
		})
	})
})

var _ = It("A record of the first format is read whole, and its run carries on", func() {
	const entries = `[{"key":"held","pool":"small","lifetime":"8h0m0s","capped":true,"made":true},` +
		`{"key":"lost","pool":"small","lifetime":"2h0m0s","made":true,"ended":"Expired"},` +
		`{"key":"next","pool":"large","lifetime":"3h0m0s"}]`
	t := newTenant()
	run := t.runOf("run", "gone", fields{})
	setConditions(run, `{"type":"ClustersReady","status":"Unknown","severity":"Info","reason":"Waiting"},`+running)
	uid := string(run.GetUID())
	meta := func() fields {
		return fields{
			"labels":      fields{"provision.konflux.dev/run-uid": uid, "provision.konflux.dev/run-namespace": string(t)},
			"annotations": fields{"provision.konflux.dev/run-name": "run"},
		}
	}
	create("v1", "ConfigMap", pools, "run-"+uid, fields{"metadata": meta(), "data": keys{"claims": entries}})
	hash := sha256.Sum256([]byte(string(t) + "/" + uid + "/held"))
	held := create(hiveAPI, "ClusterClaim", pools, fmt.Sprintf("run-held-%x", hash[:8]), fields{"metadata": meta(), "spec": fields{"clusterPoolName": "small", "lifetime": "8h0m0s"}})
	cluster := fulfil(held)

	start()
	expectProblem(run, "Expired", "lost: the claim has outlived its lifetime of 2h0m0s")
	Expect(conditionOf(run)()).To(HaveKeyWithValue("message", ContainSubstring("Secret run-held (the lifetime is cut to the limit of 8h0m0s)")))
	Expect(t.secrets()).To(Equal(keys{"run-held": "kubeconfig of " + held.GetName()}))
	Expect(claims()).To(HaveExactElements(
		HaveField("GetUID()", held.GetUID()),
		HaveField("Object", HaveKeyWithValue("spec", fields{"clusterPoolName": "large", "lifetime": "3h0m0s"}))))
	progress := strings.NewReplacer(`"3h0m0s"`, `"3h0m0s","made":true`,
		`"capped":true,"made":true`, `"capped":true,"made":true,"delivered":true,"cluster":"`+cluster.GetNamespace()+`"`)
	Expect(records()[0].Object["data"]).To(Equal(fields{"claims": progress.Replace(entries)}))
	expectSecond(run)
})
