package kimctl

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// A kymaCheck tells a deletion by accident from a deprovisioning by KEB, which deletes the Kyma object first.
type kymaCheck struct {
	off bool
	// deleting says of each Kyma whether it is being deleted. It is nil if KCP has no such API.
	deleting map[string]bool
	err      error
}

func (k *kymaCheck) bind(command *cobra.Command) {
	command.Flags().BoolVar(&k.off, "without-kyma", false, "Go on with a Runtime whose Kyma is gone or going, although KEB may then wipe its cloud account")
}

// read takes a look at all Kymas in one request.
func (k *kymaCheck) read(ctx context.Context, a *app) {
	k.deleting, k.err = nil, nil
	if k.off {
		return
	}
	mapping, err := a.kcp.RESTMapper().RESTMapping(schema.GroupKind{Group: "operator.kyma-project.io", Kind: "Kyma"})
	var list metav1.PartialObjectMetadataList
	if err == nil {
		list.SetGroupVersionKind(mapping.GroupVersionKind.GroupVersion().WithKind("KymaList"))
		err = a.kcp.List(ctx, &list)
	}
	if meta.IsNoMatchError(err) || apierrors.IsNotFound(err) {
		return
	}
	k.deleting, k.err = map[string]bool{}, err
	for _, kyma := range list.Items {
		k.deleting[kyma.Name] = kyma.DeletionTimestamp != nil
	}
}

// objection says why a deleted Runtime should not be created again, or is empty.
func (k *kymaCheck) objection(rt *kimv1.Runtime) string {
	const consequence = "KEB deletes the Kyma first when it deprovisions, which uninstalls all modules, and it cannot cancel that. " +
		"Once the Runtime has been NotFound, KEB has the cloud account wiped, even if the cluster still runs. Ask KEB's team, then pass --without-kyma"
	deleting, exists := k.deleting[rt.Labels[kimv1.LabelKymaName]]
	switch {
	case k.err != nil:
		return fmt.Sprintf("may have lost its Kyma, which cannot be read (%v). %s", k.err, consequence)
	case k.deleting == nil:
		return ""
	case !exists:
		return "has lost its Kyma. " + consequence
	case deleting:
		return "has a Kyma that is being deleted. " + consequence
	}
	return ""
}
