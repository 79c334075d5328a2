package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

// The annotations of a Runtime that script the gardenlet.
const (
	annotationPrefix = "sandbox.kyma-project.io/"

	annotationDelay           = annotationPrefix + "delay"
	annotationProgressUpdates = annotationPrefix + "progress-updates"
	annotationFail            = annotationPrefix + "fail"
	annotationKeepTrying      = annotationPrefix + "keep-trying"
	annotationUnhealthy       = annotationPrefix + "unhealthy"
	annotationOnlyOnVersion   = annotationPrefix + "only-on-version"
	annotationCheckDelay      = annotationPrefix + "check-delay"
	annotationDown            = annotationPrefix + "gardenlet-down"
	annotationReconcileEvery  = annotationPrefix + "reconcile-every"
	annotationMaintainEvery   = annotationPrefix + "maintain-every"
)

// scripts reads the gardenlet's scripts off the Runtimes.
type scripts struct {
	// delay is that of a Runtime which sets none.
	delay time.Duration
	// kcp is set once the landscape is up. The gardenlet runs before that.
	kcp atomic.Pointer[landscape.Server]
	// seen holds each Runtime's script as changed last saw it.
	seen map[string]landscape.Script
}

// of asks KCP each time, so that a test can set an annotation and rely on it with its next request.
func (s *scripts) of(ctx context.Context, live *gardener.Shoot) landscape.Script {
	kcp, rt := s.kcp.Load(), &kimv1.Runtime{}
	if kcp == nil {
		return landscape.Script{Delay: s.delay}
	}
	// Most Runtimes have their ID for a name, which spares the list.
	if kcp.Get(ctx, client.ObjectKey{Namespace: kimv1.Namespace, Name: shoot.RuntimeID(live)}, rt) == nil && rt.Spec.Shoot.Name == live.Name {
		return s.read(rt)
	}
	var runtimes kimv1.RuntimeList
	if kcp.List(ctx, &runtimes, client.InNamespace(kimv1.Namespace)) == nil {
		for i := range runtimes.Items {
			if rt := &runtimes.Items[i]; rt.Spec.Shoot.Name == live.Name {
				return s.read(rt)
			}
		}
	}
	return landscape.Script{Delay: s.delay}
}

func (s *scripts) read(rt *kimv1.Runtime) landscape.Script {
	script := landscape.Script{Delay: s.delay, Fail: gardener.ErrorCode(rt.Annotations[annotationFail]), OnlyOnVersion: rt.Annotations[annotationOnlyOnVersion]}
	script.SharedCluster = rt.Labels[labelFleet] != ""
	const duration, truth = "a duration such as 30s", "true or false"
	err := errors.Join(
		parse(rt, annotationDelay, duration, time.ParseDuration, &script.Delay),
		parse(rt, annotationCheckDelay, duration, time.ParseDuration, &script.CheckDelay),
		parse(rt, annotationReconcileEvery, duration, time.ParseDuration, &script.ReconcileEvery),
		parse(rt, annotationMaintainEvery, duration, time.ParseDuration, &script.MaintainEvery),
		parse(rt, annotationProgressUpdates, "a count such as 150", strconv.Atoi, &script.ProgressUpdates),
		parse(rt, annotationKeepTrying, truth, strconv.ParseBool, &script.KeepTrying),
		parse(rt, annotationDown, truth, strconv.ParseBool, &script.Down),
	)
	script.Unhealthy = gardener.ConditionType(rt.Annotations[annotationUnhealthy])
	if script.Unhealthy != "" && !slices.Contains(shoot.HealthConditions, script.Unhealthy) {
		err = errors.Join(err, fmt.Errorf("%s: %q is not one of %v", annotationUnhealthy, script.Unhealthy, shoot.HealthConditions))
	}
	if err != nil {
		// The Runtime's status is where a test's author will look.
		return landscape.Script{Fail: gardener.ErrorConfigurationProblem, Cause: err.Error()}
	}
	return script
}

// parse leaves the field alone if the annotation is not set. No value may be negative.
func parse[T any](rt *kimv1.Runtime, annotation, wanted string, read func(string) (T, error), field *T) error {
	text, set := rt.Annotations[annotation]
	if !set {
		return nil
	}
	value, err := read(text)
	if err != nil || strings.HasPrefix(text, "-") {
		return fmt.Errorf("%s: %q is not %s", annotation, text, wanted)
	}
	*field = value
	return nil
}

// changed tells whether the gardenlet has to look again, as when a long delay is taken back.
func (s *scripts) changed(rt *kimv1.Runtime) bool {
	if s.seen == nil {
		s.seen = map[string]landscape.Script{}
	}
	before, known := s.seen[rt.Name]
	s.seen[rt.Name] = s.read(rt)
	return !known || before != s.seen[rt.Name]
}
