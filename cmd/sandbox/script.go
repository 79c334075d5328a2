package main

import (
	"context"
	"fmt"
	"slices"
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
	annotationDelay     = "sandbox.kyma-project.io/delay"
	annotationFail      = "sandbox.kyma-project.io/fail"
	annotationUnhealthy = "sandbox.kyma-project.io/unhealthy"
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
	var runtimes kimv1.RuntimeList
	if kcp := s.kcp.Load(); kcp != nil && kcp.List(ctx, &runtimes, client.InNamespace(kimv1.Namespace)) == nil {
		for i := range runtimes.Items {
			if rt := &runtimes.Items[i]; rt.Spec.Shoot.Name == live.Name {
				return s.read(rt)
			}
		}
	}
	return landscape.Script{Delay: s.delay}
}

func (s *scripts) read(rt *kimv1.Runtime) landscape.Script {
	script := landscape.Script{Delay: s.delay, Fail: gardener.ErrorCode(rt.Annotations[annotationFail])}
	script.Unhealthy = gardener.ConditionType(rt.Annotations[annotationUnhealthy])
	if script.Unhealthy != "" && !slices.Contains(shoot.HealthConditions, script.Unhealthy) {
		return landscape.Script{Fail: gardener.ErrorConfigurationProblem, Cause: fmt.Sprintf("%s: %q is not one of %v", annotationUnhealthy, script.Unhealthy, shoot.HealthConditions)}
	}
	if text, set := rt.Annotations[annotationDelay]; set {
		var err error
		if script.Delay, err = time.ParseDuration(text); err != nil || script.Delay < 0 {
			// The Runtime's status is where a test's author will look.
			return landscape.Script{Fail: gardener.ErrorConfigurationProblem, Cause: fmt.Sprintf("%s: %q is not a duration such as 30s", annotationDelay, text)}
		}
	}
	return script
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
