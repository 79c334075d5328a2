package kube

import (
	"context"
	"errors"
	"flag"
	"net/http"
	"os"
	"time"

	"go.uber.org/zap/zapcore"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"
)

// Main parses the command line, sets up logging, and runs a controller program until a signal ends it.
func Main(run func(context.Context) error) {
	logging := zap.Options{StacktraceLevel: zapcore.PanicLevel}
	logging.BindFlags(flag.CommandLine)
	flag.Parse()
	log.SetLogger(zap.New(zap.UseFlagOptions(&logging)))
	klog.SetLogger(log.Log.WithName("client"))

	if err := run(signals.SetupSignalHandler()); err != nil {
		log.Log.Error(err, "Stopping")
		os.Exit(1)
	}
}

// CacheFilled is a readiness check. It goes on passing in a later outage, since the cache still holds.
func CacheFilled(watched cache.Cache) healthz.Checker {
	return func(request *http.Request) error {
		ctx, cancel := context.WithTimeout(request.Context(), 100*time.Millisecond)
		defer cancel()
		if !watched.WaitForCacheSync(ctx) {
			return errors.New("the cache is not filled yet")
		}
		return nil
	}
}

// RunManager is the manager's Start, but it also returns if the context ends while a cache cannot be filled, as for want
// of a right. Start itself then waits for ever, in a busy loop. Nothing has been written by then, and no lease is held.
func RunManager(ctx context.Context, mgr manager.Manager) error {
	filled, ended := make(afterCaches), make(chan error, 1)
	if err := mgr.Add(filled); err != nil {
		return err
	}
	go func() { ended <- mgr.Start(ctx) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	select {
	case <-filled:
		return <-ended
	default:
		return nil
	}
}

// afterCaches is closed when the manager has filled its caches, also in a standby.
type afterCaches chan struct{}

func (a afterCaches) Start(context.Context) error {
	close(a)
	return nil
}

func (afterCaches) NeedLeaderElection() bool {
	return false
}
