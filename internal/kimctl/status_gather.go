package kimctl

import (
	"context"
	"fmt"
	"sync"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kubeconfig"
	"github.com/kyma-project/kim/internal/runtimecopy"
)

func (a *app) statusCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "status",
		Short: "Show what needs a person now, and the fleet at a glance",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return a.status(command.Context()) },
	}
	a.bindSelector(command)
	a.bindFormat(command)
	return command
}

// status reads the three long lists side by side. Only that of the Runtimes has to succeed.
func (a *app) status(ctx context.Context) error {
	if _, err := parseSelector(a.selector); err != nil {
		return err
	}
	if err := a.connect(); err != nil {
		return err
	}
	var (
		lists                 sync.WaitGroup
		secrets               []corev1.Secret
		shoots                map[string]*gardener.Shoot
		secretsErr, shootsErr error
	)
	lists.Go(func() { secrets, secretsErr = a.slimSecrets(ctx) })
	// Under a selector, the Shoots of all other Runtimes would look abandoned.
	if a.selector == "" {
		lists.Go(func() { shoots, shootsErr = a.shootMetadata(ctx) })
	}
	runtimes, _, err := a.briefRuntimes(ctx, a.selector)
	lists.Wait()
	if err != nil {
		return err
	}
	rollouts, rolloutsErr := a.rollouts(ctx)
	offered, inventoryErr := a.inventory(ctx)

	o := summarise(runtimes, time.Now())
	o.findOrphans(runtimes, shoots)
	o.findConcerns(runtimes, rollouts, offered, a.name)
	if secretsErr == nil {
		o.findExpiring(runtimes, secrets)
	}
	o.note("Kubeconfigs were not checked", secretsErr)
	o.note("Shoots without a Runtime were not looked for", shootsErr)
	o.note("Rollouts were not checked", rolloutsErr)
	o.note("Versions were not checked", inventoryErr)
	return a.print(o)
}

func (o *overview) note(what string, err error) {
	if err != nil {
		o.Notes = append(o.Notes, what+": "+err.Error())
	}
}

// inPages keeps a fleet's objects from being in memory all at once.
func inPages(ctx context.Context, server client.Reader, page client.ObjectList, take func(), options ...client.ListOption) error {
	for token := ""; ; {
		if err := server.List(ctx, page, append(options, client.Limit(1000), client.Continue(token))...); err != nil {
			return err
		}
		token = page.GetContinue()
		take()
		if token == "" {
			return nil
		}
	}
}

func (a *app) slimSecrets(ctx context.Context) (secrets []corev1.Secret, err error) {
	var page corev1.SecretList
	err = inPages(ctx, a.kcp, &page, func() {
		for _, secret := range page.Items {
			kubeconfig.Slim(&secret)
			secrets = append(secrets, corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: secret.Name}, StringData: secret.StringData})
		}
		page = corev1.SecretList{}
	}, client.MatchingLabels{kimv1.LabelManagedBy: kimv1.Manager})
	return secrets, err
}

// shootMetadata has all that says whose a Shoot is.
func (a *app) shootMetadata(ctx context.Context) (map[string]*gardener.Shoot, error) {
	g, err := a.garden(ctx)
	if err != nil {
		return nil, err
	}
	kind := metav1.TypeMeta{APIVersion: gardener.SchemeGroupVersion.String(), Kind: "ShootList"}
	page, shoots := metav1.PartialObjectMetadataList{TypeMeta: kind}, map[string]*gardener.Shoot{}
	if err := inPages(ctx, g, &page, func() {
		for _, item := range page.Items {
			item.ManagedFields = nil
			shoots[item.Name] = &gardener.Shoot{ObjectMeta: item.ObjectMeta}
			runtimecopy.Slim(shoots[item.Name])
		}
		page = metav1.PartialObjectMetadataList{TypeMeta: kind}
	}, client.InNamespace(g.project.Namespace())); err != nil {
		return nil, fmt.Errorf("listing the Shoots: %w", err)
	}
	return shoots, nil
}
