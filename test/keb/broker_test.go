package keb_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	securityv1alpha1 "github.com/gardener/gardener/pkg/apis/security/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// versionsIn reads create.yaml, update-1.yaml and so on. An update without a kind is a merge patch of the
// version before. They stay unstructured, because our Go types would drop the empty values that KEB sends.
func versionsIn(dir string) (versions []*unstructured.Unstructured) {
	GinkgoHelper()
	var previous []byte
	for name := "create.yaml"; ; name = fmt.Sprintf("update-%d.yaml", len(versions)) {
		text, err := os.ReadFile(filepath.Join(dir, name))
		if errors.Is(err, fs.ErrNotExist) && len(versions) > 0 {
			return versions
		}
		Expect(err).NotTo(HaveOccurred())
		text, err = yaml.YAMLToJSONStrict(text)
		Expect(err).NotTo(HaveOccurred())
		var head metav1.TypeMeta
		Expect(json.Unmarshal(text, &head)).To(Succeed())
		if head.Kind == "" {
			text, err = jsonpatch.MergePatch(previous, text)
			Expect(err).NotTo(HaveOccurred())
		}
		version := &unstructured.Unstructured{}
		Expect(version.UnmarshalJSON(text)).To(Succeed())
		versions, previous = append(versions, version), text
	}
}

func typed(object *unstructured.Unstructured) *kimv1.Runtime {
	GinkgoHelper()
	rt := &kimv1.Runtime{}
	Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, rt)).To(Succeed())
	return rt
}

// freeAccounts lists the bindings that KEB could pick.
func freeAccounts(hyperscaler string, shared, eu bool) []securityv1alpha1.CredentialsBinding {
	GinkgoHelper()
	is := map[bool]string{true: "=true", false: "!=true"}
	selector, err := labels.Parse("hyperscalerType=" + hyperscaler + ",shared" + is[shared] + ",euAccess" + is[eu] + ",!tenantName")
	Expect(err).NotTo(HaveOccurred())
	var list securityv1alpha1.CredentialsBindingList
	Expect(world.Garden.List(ctx, &list, client.InNamespace(landscape.ProjectNamespace), client.MatchingLabelsSelector{Selector: selector})).To(Succeed())
	return list.Items
}

// pickAccount takes a shared binding for a trial, and otherwise uses one up.
func pickAccount(rt *kimv1.Runtime) string {
	GinkgoHelper()
	hyperscaler, shared := string(rt.Spec.Shoot.Provider.Type), rt.Labels["kyma-project.io/broker-plan-name"] == "trial"
	if rt.Spec.Shoot.Provider.Type == kimv1.ProviderOpenStack {
		hyperscaler += "_" + rt.Spec.Shoot.Region
	}
	free := freeAccounts(hyperscaler, shared, rt.Spec.Shoot.PlatformRegion == "cf-eu11")
	Expect(free).NotTo(BeEmpty(), "the accounts of %s", hyperscaler)
	if !shared {
		free[0].Labels["tenantName"] = rt.Labels[kimv1.LabelGlobalAccountID]
		Expect(world.Garden.Update(ctx, &free[0])).To(Succeed())
	}
	return free[0].Name
}

// replace sends a full update, and leaves the server's answer in the version.
func replace(version *unstructured.Unstructured) {
	GinkgoHelper()
	Expect(retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		live := version.DeepCopy()
		if err := world.KCP.Get(ctx, client.ObjectKeyFromObject(version), live); err != nil {
			return err
		}
		live.Object["spec"] = version.Object["spec"]
		live.SetLabels(version.GetLabels())
		if err := world.KCP.Update(ctx, live); err != nil {
			return err
		}
		*version = *live
		return nil
	})).To(Succeed())
}

// An observer sees each state of a Runtime after a write, so none that KEB could meet escapes it.
type observer struct {
	watch.Interface

	last *kimv1.Runtime
}

func observe(written *unstructured.Unstructured) *observer {
	GinkgoHelper()
	events, err := world.KCP.Watch(ctx, &kimv1.RuntimeList{}, client.InNamespace(kimv1.Namespace), client.MatchingFields{"metadata.name": written.GetName()},
		&client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: written.GetResourceVersion()}})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(events.Stop)
	return &observer{Interface: events, last: typed(written)}
}

// await fails as soon as the Runtime is Failed.
func (o *observer) await(what string, within time.Duration, reached func(*kimv1.Runtime) bool) {
	GinkgoHelper()
	for deadline := time.After(within); ; {
		Expect(o.last.Status.State).NotTo(Equal(kimv1.StateFailed), o.last.Summary().Message)
		if o.last.Status.ObservedGeneration == o.last.Generation && reached(o.last) {
			return
		}
		select {
		case event := <-o.ResultChan():
			Expect(event.Type).To(Equal(watch.Modified))
			o.last = event.Object.(*kimv1.Runtime)
		case <-deadline:
			Fail(fmt.Sprintf("after %s, generation %d is not %s: %+v", within, o.last.Generation, what, o.last.Status))
		}
	}
}
