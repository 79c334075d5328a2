package kimctl

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
)

// A rescue replaces deleted Runtimes by living copies. It works on them as they are stored, so that no field is lost.
type rescue struct {
	request
	files rescueFiles
	// left counts the deleted Runtimes that are left out, although their clusters still run.
	left int
}

func (a *app) rescueCommand() *cobra.Command {
	r := &rescue{request: request{app: a}}
	command := r.onMany(&cobra.Command{
		Use:   "rescue",
		Short: "Undo a deletion that is held",
		Long: `Undo a deletion that is held by protection or by the brake. The Shoot and the kubeconfig stay as they are.

Kubernetes cannot undo a deletion, so each Runtime is saved to a file, let go, and created again. Stop KEB's
deprovisioning first. If the command is interrupted, run it again with the same --dir.

Exit code: 0 rescued, 2 a rescued Runtime is Failed, 4 timed out, 1 any other error, or a Runtime was left out.`,
	}, defaultTimeout, r.run)
	command.Flags().StringVar(&r.files.dir, "dir", "kim-rescue", "The folder for the saved Runtimes")
	return command
}

func (r *rescue) run(ctx context.Context, names []string) error {
	targets, err := r.find(ctx, names)
	if _, unknown := errors.AsType[*unknownName](err); unknown {
		return fmt.Errorf("%w, and the folder %s has no unfinished rescue of it; after an interruption, pass the same --dir", err, r.files.dir)
	}
	if err == nil {
		err = r.rescueAll(ctx, targets)
	}
	if err == nil && r.left > 0 {
		return fmt.Errorf("%s left out", count(r.left, "deleted Runtime"))
	}
	return err
}

func (r *rescue) rescueAll(ctx context.Context, targets []kimv1.Runtime) error {
	if len(targets) == 0 {
		r.out.line("Nothing to rescue.")
		return nil
	}
	r.out.line("Rescuing %s: %s", count(len(targets), "Runtime"), r.namesOf(targets))
	r.out.line("Each is saved in %s, let go and created again. Its Shoot and its kubeconfig are not touched.", r.files.dir)
	r.out.line("%s. A KEB that waits for the deletion then frees the cloud account\nfor another customer, so stop KEB's deprovisioning of these Runtimes first.", red.of("Each is NotFound for a moment"))
	if ok, err := r.proceed(ctx, true); !ok {
		return err
	}
	fleet, err := r.runtimes(ctx, "") // Once more, since the question may have stood for a long time.
	if err != nil {
		return err
	}
	rivals := claimantsOf(fleet)
	if err := forEach(targets, func(rt *kimv1.Runtime) error { return r.rescue(ctx, rt, rivals) }); err != nil {
		return fmt.Errorf("%w\nNothing is lost: run the command again, with the same --dir", err)
	}
	return r.await(ctx, targets, func(rt *kimv1.Runtime) bool {
		return settled(rt) || isDeleted(rt) || slices.Contains([]string{kimv1.ReasonSuspended, kimv1.ReasonHibernated}, rt.Verdict().Reason)
	})
}

// find returns the Runtimes whose rescue was interrupted, and the held ones.
func (r *rescue) find(ctx context.Context, names []string) ([]kimv1.Runtime, error) {
	selector, err := parseSelector(r.selector)
	if err != nil {
		return nil, err
	}
	unfinished, err := r.files.unfinished()
	if err != nil {
		return nil, err
	}
	targets := where(unfinished, func(rt *kimv1.Runtime) bool {
		return len(names) == 0 && selector.Matches(labels.Set(rt.Labels)) || slices.ContainsFunc(names, func(name string) bool { return goesBy(rt, name) })
	})
	rest := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.ContainsFunc(targets, func(rt kimv1.Runtime) bool { return goesBy(&rt, name) })
	})
	var chosen []kimv1.Runtime
	if len(names) == 0 {
		chosen, err = r.runtimes(ctx, r.selector)
	} else if len(rest) > 0 {
		chosen, err = r.chosen(ctx, rest)
	}
	if err != nil {
		return nil, err
	}
	fleet, err := r.runtimes(ctx, "")
	if err != nil {
		return nil, err
	}
	var left causes
	rivals := claimantsOf(fleet)
	for _, rt := range chosen {
		objection := strings.NewReplacer("kimctl", r.name, "NAME", rt.Name).Replace(cmp.Or(rescueObjection(&rt), rivals.objection(&rt)))
		switch {
		case slices.ContainsFunc(targets, func(target kimv1.Runtime) bool { return target.Name == rt.Name }):
		case objection == "":
			targets = append(targets, rt)
		case len(names) > 0 && isDeleted(&rt):
			return nil, fmt.Errorf("%s %s", rt.Name, objection)
		case len(names) > 0 || isDeleted(&rt):
			if left.add(objection, &rt); isDeleted(&rt) && rt.Verdict().Reason != kimv1.ReasonShootDeleting {
				r.left++
			}
		}
	}
	left.print(r.out, yellow.of("Left out"), r.dryRun)
	return targets, nil
}

// rescue goes on from wherever an earlier run stopped, and leaves the new Runtime in rt.
func (r *rescue) rescue(ctx context.Context, rt *kimv1.Runtime, rivals claimants) error {
	if err := retry.RetryOnConflict(retry.DefaultBackoff, func() error { return r.letGo(ctx, rt.Name, rivals) }); err != nil {
		return err
	}
	saved, err := r.files.load(rt.Name)
	if err != nil {
		return err
	}
	living, err := livingCopy(saved)
	if err != nil {
		return err
	}
	if err := client.IgnoreAlreadyExists(r.kcp.Create(ctx, living)); err != nil {
		return err
	}
	*rt = kimv1.Runtime{}
	if err := r.kcp.Get(ctx, client.ObjectKeyFromObject(living), rt); err != nil {
		return err
	}
	if rt.UID == saved.GetUID() {
		return errors.New("it has not gone yet")
	}
	return r.files.finish(rt.Name)
}

// letGo saves a held Runtime and removes its finalizer, under one optimistic lock. One that has gone, or is alive again, needs neither.
func (r *rescue) letGo(ctx context.Context, name string, rivals claimants) error {
	stored := &unstructured.Unstructured{}
	stored.SetGroupVersionKind(kimv1.GroupVersion.WithKind("Runtime"))
	if err := r.kcp.Get(ctx, client.ObjectKey{Namespace: r.namespace, Name: name}, stored); err != nil || stored.GetDeletionTimestamp() == nil {
		return client.IgnoreNotFound(err)
	}
	rt, err := typed(stored)
	if err != nil {
		return err
	}
	if objection := cmp.Or(rescueObjection(rt), rivals.objection(rt)); objection != "" {
		return errors.Join(errors.New("it "+objection), r.files.finish(name))
	}
	// The API server validates before it looks for the name, so AlreadyExists says that the copy would be admitted.
	living, err := livingCopy(stored)
	if err == nil {
		err = r.kcp.Create(ctx, living, client.DryRunAll)
	}
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return fmt.Errorf("it could not be created again, so it stays as it is: %w", err)
	}
	if err := r.files.save(stored); err != nil {
		return err
	}
	return client.IgnoreNotFound(kube.Edit(ctx, r.kcp, stored, func() { stored.SetFinalizers(nil) }))
}

// livingCopy has the finalizer from the start, so that it is guarded against the next deletion at once.
func livingCopy(deleted *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	rt, err := typed(deleted)
	if err != nil {
		return nil, err
	}
	delete(rt.Annotations, kimv1.AnnotationConfirmDeletion)
	if checkpoint := rt.Status.Checkpoint; checkpoint != nil && checkpoint.UID == rt.UID {
		text, err := json.Marshal(checkpoint)
		if err != nil {
			return nil, err
		}
		metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationRescued, string(text))
	}
	if rt.Provisioned() {
		metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationProvisioned, "true")
	}
	living := &unstructured.Unstructured{Object: map[string]any{"spec": deleted.DeepCopy().Object["spec"]}}
	living.SetGroupVersionKind(deleted.GroupVersionKind())
	living.SetNamespace(rt.Namespace)
	living.SetName(rt.Name)
	living.SetLabels(rt.Labels)
	living.SetAnnotations(rt.Annotations)
	living.SetFinalizers([]string{kimv1.Finalizer})
	return living, nil
}

func typed(stored *unstructured.Unstructured) (*kimv1.Runtime, error) {
	text, err := stored.MarshalJSON()
	if err != nil {
		return nil, err
	}
	rt := &kimv1.Runtime{}
	return rt, json.Unmarshal(text, rt)
}
