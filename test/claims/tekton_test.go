package claims_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = It("A run claims nothing until Tekton has accepted it", func() {
	t := newTenant()
	create("v1", "ConfigMap", string(t), "clusters", fields{"data": keys{"a": small}})
	t.unseenRunOf("unseen", "clusters", fields{})
	runs := map[string]object{}
	for _, reason := range []string{"Started", "ResolvingPipelineRef", "ResolvingTaskRef"} {
		runs[reason] = t.unseenRunOf(strings.ToLower(reason), "clusters", fields{})
		setConditions(runs[reason], `{"type":"Succeeded","status":"Unknown","reason":%q}`, reason)
	}
	start()
	Consistently(records).Should(BeEmpty())

	setConditions(runs["ResolvingPipelineRef"], `{"type":"Succeeded","status":"False","reason":"CouldntGetPipeline"}`)
	setConditions(runs["Started"], running)
	Eventually(conditionOf(runs["Started"])).Should(HaveKeyWithValue("reason", "Waiting"))
	Expect(t.granted()).To(ConsistOf("started"))
	Expect(conditionOf(runs["ResolvingPipelineRef"])()).To(BeNil())
})

var _ = Describe("A run that is being cancelled", func() {
	var t tenant
	BeforeEach(func() { t = newTenant() })

	It("claims nothing", func() {
		start()
		create("v1", "ConfigMap", string(t), "clusters", fields{"data": keys{"a": small}})
		for name, status := range (keys{"at-once": "Cancelled", "finally": "CancelledRunFinally", "stopped": "StoppedRunFinally"}) {
			Eventually(conditionOf(t.runOf(name, "clusters", fields{"status": status}))).Should(say("False", "Cancelled", "claims no cluster"))
		}
		Expect(claims()).To(BeEmpty())
		Expect(records()).To(BeEmpty())
		Expect(t.events()).NotTo(ContainElement(HavePrefix("Warning")))
	})

	It("gives up the claims that have no cluster, and keeps the others", func() {
		start()
		run := t.run("run", keys{"served": small, "waiting": small})
		served := awaitClaims(2)[0]
		fulfil(served)
		Eventually(conditionOf(run)).Should(say("Unknown", "Waiting", "Secret run-served"))
		patch(run, `{"spec":{"status":"CancelledRunFinally"}}`)
		Eventually(conditionOf(run)).Should(say("False", "Cancelled", "waiting: the run was cancelled"))
		Expect(claims()).To(ConsistOf(HaveField("GetUID()", served.GetUID())))
		Expect(t.secrets()).To(HaveKey("run-served"))
	})

	It("does not make a claim that was granted just before a crash", func() {
		controller := start()
		run := t.run("run", keys{"a": small})
		claim := awaitClaims(1)[0]
		controller.Kill()
		Expect(host.Delete(ctx, claim)).To(Succeed())
		patch(records()[0], `{"data":{"claims":%q}}`, `[{"key":"a","pool":"small","lifetime":"1h0m0s"}]`)
		patch(run, `{"spec":{"status":"Cancelled"}}`)
		controller = start()
		Eventually(conditionOf(run)).Should(say("False", "Cancelled", "a: the run was cancelled"))
		Expect(claims()).To(BeEmpty())
		Expect(controller.Log()).NotTo(ContainSubstring("Made a claim"))
	})
})

// childOf makes a run as Tekton does for a task that is a pipeline.
func (t tenant) childOf(parent object, configMap string) object {
	child := create(tektonAPI, "PipelineRun", string(t), parent.GetName()+"-child", fields{"spec": fields{}, "metadata": fields{
		"annotations":     fields{annotation: configMap},
		"labels":          fields{"tekton.dev/pipelineRun": parent.GetName(), "tekton.dev/pipelineRunUID": string(parent.GetUID())},
		"ownerReferences": []any{fields{"apiVersion": tektonAPI, "kind": "PipelineRun", "name": parent.GetName(), "uid": string(parent.GetUID()), "controller": true}},
	}})
	setConditions(child, running)
	return child
}

func listChild(parent, child object) {
	GinkgoHelper()
	Expect(host.Status().Patch(ctx, parent, merge(`{"status":{"childReferences":[{"apiVersion":%q,"kind":"PipelineRun","name":%q}]}}`, tektonAPI, child.GetName()))).To(Succeed())
}

var _ = Describe("A child run", func() {
	var t tenant
	BeforeEach(func() {
		t = newTenant()
		create("v1", "ConfigMap", string(t), "clusters", fields{"data": keys{"a": small}})
		start()
	})
	plainParent := func() object {
		parent := create(tektonAPI, "PipelineRun", string(t), "parent", fields{"spec": fields{}})
		setConditions(parent, `{"type":"Succeeded","status":"Unknown","reason":"Started"}`)
		return parent
	}
	expectOnlyClaimOf := func(run string) {
		GinkgoHelper()
		Expect(awaitClaims(1)[0].GetAnnotations()).To(HaveKeyWithValue("provision.konflux.dev/run-name", run))
	}

	It("does not claim its parent's clusters again, and neither does its own child", func() {
		child := t.childOf(t.runOf("parent", "clusters", fields{}), "clusters")
		Eventually(conditionOf(child)).Should(say("False", "Inherited", "its parent parent"))
		Eventually(conditionOf(t.childOf(child, "clusters"))).Should(say("False", "Inherited", "its parent parent-child"))
		expectOnlyClaimOf("parent")
	})

	It("does not when Tekton stores the parent's annotation after it has made the child", func() {
		parent := plainParent()
		child := t.childOf(parent, "clusters")
		Eventually(conditionOf(child)).Should(say("Unknown", "Waiting", "its parent parent"))
		patch(parent, `{"metadata":{"annotations":{%q:"clusters"}}}`, annotation)
		listChild(parent, child)
		Eventually(conditionOf(child)).Should(HaveKeyWithValue("reason", "Inherited"))
		expectOnlyClaimOf("parent")
	})

	It("does not when the parent's annotation was edited after the grant", func() {
		parent := t.runOf("parent", "clusters", fields{})
		awaitClaims(1)
		patch(parent, `{"metadata":{"annotations":{%q:"other"}}}`, annotation)
		child := t.childOf(parent, "clusters")
		listChild(parent, child)
		Eventually(conditionOf(child)).Should(HaveKeyWithValue("reason", "Inherited"))
		expectOnlyClaimOf("parent")
	})

	It("does not when the parent is gone", func() {
		parent := plainParent()
		Expect(host.Delete(ctx, parent)).To(Succeed())
		Eventually(conditionOf(t.childOf(parent, "clusters"))).Should(HaveKeyWithValue("reason", "Inherited"))
		Expect(claims()).To(BeEmpty())
	})

	It("gets the clusters that only its own Pipeline asks for", func() {
		parent := plainParent()
		listChild(parent, t.childOf(parent, "clusters"))
		expectOnlyClaimOf("parent-child")
	})
})
