package garden

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	"github.com/gardener/gardener/pkg/api/indexer"
	controllermanager "github.com/gardener/gardener/pkg/apis/config/controllermanager/v1alpha1"
	schedulerv1alpha1 "github.com/gardener/gardener/pkg/apis/config/scheduler/v1alpha1"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/gardener/gardener/pkg/controllermanager/controller/namespacedcloudprofile"
	"github.com/gardener/gardener/pkg/controllermanager/controller/shoot/hibernation"
	"github.com/gardener/gardener/pkg/controllermanager/controller/shoot/maintenance"
	"github.com/gardener/gardener/pkg/controllermanager/controller/shoot/reference"
	"github.com/gardener/gardener/pkg/controllermanager/controller/shoot/retry"
	scheduler "github.com/gardener/gardener/pkg/scheduler/controller/shoot"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// retryPeriod is how long a Shoot stays Failed after a cloud's rate limit. Gardener's default is 10 minutes.
const retryPeriod = 2 * time.Second

// addControllers adds the scheduler, and those controllers of Gardener's controller manager that write our Shoots and their profiles.
func addControllers(ctx context.Context, mgr manager.Manager) error {
	var defaults controllermanager.ControllerManagerConfiguration
	controllermanager.SetObjectDefaults_ControllerManagerConfiguration(&defaults)
	config := defaults.Controllers
	config.ShootRetry.RetryPeriod, config.ShootRetry.RetryJitterPeriod = &metav1.Duration{Duration: retryPeriod}, nil

	scheduling := &schedulerv1alpha1.ShootSchedulerConfiguration{ConcurrentSyncs: 5, Strategy: schedulerv1alpha1.MinimalDistance}
	return errors.Join(
		indexer.AddProjectNamespace(ctx, mgr.GetFieldIndexer()),
		(&scheduler.Reconciler{Config: scheduling}).AddToManager(mgr),
		(&maintenance.Reconciler{Config: config.ShootMaintenance, Client: annotatedOnly{mgr.GetClient()}}).AddToManager(mgr),
		(&retry.Reconciler{Config: *config.ShootRetry}).AddToManager(mgr),
		// It acts only on a Shoot with hibernation schedules, and the operator sets none.
		(&hibernation.Reconciler{Config: config.ShootHibernation}).AddToManager(mgr),
		indexer.AddNamespacedCloudProfileParentRefName(ctx, mgr.GetFieldIndexer()),
		(&namespacedcloudprofile.Reconciler{Config: *config.NamespacedCloudProfile}).AddToManager(mgr),
		reference.AddToManager(mgr, *config.ShootReference),
	)
}

// annotatedOnly hides a Shoot from the maintenance controller until it is annotated for maintenance.
// Every Shoot has a time window, so the result of a test would otherwise depend on the time of day.
type annotatedOnly struct {
	client.Client
}

func (c annotatedOnly) Get(ctx context.Context, key client.ObjectKey, object client.Object, options ...client.GetOption) error {
	if err := c.Client.Get(ctx, key, object, options...); err != nil {
		return err
	}
	if live, ok := object.(*gardener.Shoot); ok && !slices.Contains(helper.GetShootGardenerOperations(live.Annotations), constants.ShootOperationMaintain) {
		return apierrors.NewNotFound(gardener.Resource("shoots"), key.Name)
	}
	return nil
}
