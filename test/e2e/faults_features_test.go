package e2e_test

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

var featureFlows uint64

// sweepInTurn leaves most flows to 'make test-faults'. Without it, the share has every fifth.
func sweepInTurn(name string, f flow) {
	featureFlows++
	if allFaults || (featureFlows+sweepShare)%5 == 0 {
		sweep(name, f)
	}
}

func deletionOf(f flow) flow {
	return following(f, func(rt *kimv1.Runtime) { Expect(world.KCP.Delete(ctx, rt)).To(Succeed()) }, func(rt *kimv1.Runtime) bool { return current(rt)() == nil })
}

// following returns a flow that starts where another has ended.
func following(f flow, begin func(*kimv1.Runtime), ended func(*kimv1.Runtime) bool) flow {
	next := f
	next.begin, next.ended = begin, ended
	next.prepare = func() *kimv1.Runtime {
		rt := f.prepare()
		f.begin(rt)
		Eventually(f.ended).WithArguments(rt).Should(BeTrue())
		return rt
	}
	return next
}

var _ = Describe("With Shoot options", func() {
	BeforeEach(func() { install(world.KCP, "samples/features/acl.yaml") })
	creation := flow{
		flags: []string{aclFlag},
		prepare: func() *kimv1.Runtime {
			setOperatorList(`["192.0.2.0/28"]`)
			return sample("options")
		},
		begin: func(rt *kimv1.Runtime) { create(rt) },
		ended: isReady,
	}
	sweepInTurn("create with options", creation)
	sweepInTurn("reload the ACL", following(creation, func(*kimv1.Runtime) { setOperatorList(`["192.0.2.16/28"]`) }, func(rt *kimv1.Runtime) bool {
		return strings.Contains(extensionConfigOf(rt, "acl"), "192.0.2.16/28") && shoot.Succeeded(shootOf(rt))
	}))
})

var _ = Describe("With dedicated audit logging", func() {
	BeforeEach(prepareAuditLogs)
	var offered []*unstructured.Unstructured
	creation := flow{
		flags: []string{dedicatedAuditFlag},
		prepare: func() *kimv1.Runtime {
			for _, earlier := range offered {
				Expect(client.IgnoreNotFound(world.KCP.Delete(ctx, earlier))).To(Succeed())
			}
			offered = []*unstructured.Unstructured{offerAuditLog("first"), offerAuditLog("spare")}
			return sample("aws")
		},
		begin: func(rt *kimv1.Runtime) { create(rt, ownAuditLog) },
		ended: isReady,
		observe: func(rt *kimv1.Runtime) any {
			var state []any
			for _, auditLog := range offered {
				state = append(state, reservationOf(auditLog), auditLog.Object["spec"])
			}
			if clusterOf(rt) != nil {
				state = append(state, readCredentialsOf(rt) != nil)
			}
			return state
		},
	}
	sweepInTurn("create with an AuditLog", creation)
	sweepInTurn("delete with an AuditLog", deletionOf(creation))
})

var _ = Describe("With the registry cache", func() {
	var module cacheModule
	BeforeEach(func() {
		module = cacheModule{}
		prepareRegistryCache()
	})
	// A change to the kubeconfig Secret brings a sync, as an event would.
	nudge := func(rt *kimv1.Runtime, reason string) {
		Expect(world.KCP.Patch(ctx, secretOf(rt), merge(`{"metadata":{"annotations":{"example.org/nudge":"`+reason+`"}}}`))).To(Succeed())
	}
	uses := func(password string) func(*kimv1.Runtime) bool {
		return func(rt *kimv1.Runtime) bool {
			secrets := cacheSecretsOf(rt)
			return len(secrets) == 1 && string(secrets[0].Data["password"]) == password && shoot.RefersTo(shootOf(rt), secrets[0].Name) &&
				strings.HasPrefix(module.statusOf("private"), "Ready") && isReady(rt)
		}
	}
	addition := flow{
		flags: []string{registryCacheFlag, "--registry-cache-listener-port=0"},
		prepare: func() *kimv1.Runtime {
			if module.Cluster != nil {
				module.remove()
			}
			return provision(sample("aws"))
		},
		begin: func(rt *kimv1.Runtime) {
			module = addCacheModule(rt)
			nudge(rt, "added")
		},
		ended: uses("replace-me"),
		observe: func(rt *kimv1.Runtime) any {
			return fmt.Sprint(len(cacheSecretsOf(rt)), " Secrets")
		},
	}
	sweepInTurn("add a registry cache", addition)
	sweepInTurn("replace a registry's credentials", following(addition, func(rt *kimv1.Runtime) {
		module.setPassword("second")
		nudge(rt, "replaced")
	}, uses("second")))
	sweepInTurn("remove a registry cache", following(addition, func(rt *kimv1.Runtime) {
		module.remove()
		nudge(rt, "removed")
	}, func(rt *kimv1.Runtime) bool { return len(cacheSecretsOf(rt)) == 0 && isReady(rt) }))
	sweepInTurn("delete with a registry cache", deletionOf(addition))
})

var _ = Describe("With the runtime bootstrapper", func() {
	BeforeEach(prepareBootstrapper)
	runs := func(tag string) func(*kimv1.Runtime) bool {
		return func(rt *kimv1.Runtime) bool {
			live := bootstrapperOf(rt)
			if live != nil && live.Status.ObservedGeneration != live.Generation {
				reportRollout(rt, true)
				return false
			}
			running, _ := runImage(tag).Match(live)
			return running && isReady(rt) && meta.IsStatusConditionTrue(current(rt)().Status.Conditions, bootstrapperCondition)
		}
	}
	installation := flow{
		flags: bootstrapperFlags,
		prepare: func() *kimv1.Runtime {
			editManifests(replacing("2.0.0", "1.0.0"))
			return sample("aws")
		},
		begin: func(rt *kimv1.Runtime) { create(rt) },
		ended: runs("1.0.0"),
		observe: func(rt *kimv1.Runtime) any {
			live := bootstrapperOf(rt)
			if live == nil {
				return nil
			}
			return []any{live.Annotations, live.Spec, find[corev1.ConfigMap](clusterOf(rt), "kyma-system", "rt-bootstrapper-config").Data,
				find[corev1.Secret](clusterOf(rt), "kyma-system", "registry-credentials").Data}
		},
	}
	sweepInTurn("install the bootstrapper", installation)
	// The condition is true from before, so only the record shows that the operator has seen the upgrade through.
	var installed string
	recorded := func(rt *kimv1.Runtime) string { return current(rt)().Status.InCluster[kimv1.TaskBootstrapper].Hash }
	sweepInTurn("upgrade the bootstrapper", following(installation, func(rt *kimv1.Runtime) {
		installed = recorded(rt)
		editManifests(replacing("1.0.0", "2.0.0"))
	}, func(rt *kimv1.Runtime) bool {
		return runs("2.0.0")(rt) && !slices.Contains([]string{installed, ""}, recorded(rt))
	}))
})
