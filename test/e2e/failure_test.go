package e2e_test

import (
	"net/http"
	"os"
	"regexp"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

var _ = Describe("A failure", func() {
	DescribeTable("that may pass never gives Failed, whichever server it comes from", func(status int) {
		startOperator()
		// Each sort of request fails the first time.
		seen := map[string]bool{}
		world.Traffic.Inject(func(r landscape.Request) (fault landscape.Fault) {
			if key := r.String(); !seen[key] && !r.Watch && r.Resource != "" {
				seen[key], fault.Status = true, status
			}
			return fault
		})
		rt := provision(sample("aws"))
		update(rt, maximum(11), administrators("next"))
		Eventually(current(rt)).Should(beReady())
		deprovision(rt)
		Expect(statesOf(rt)).NotTo(ContainElement(kimv1.StateFailed))
	}, Entry(nil, http.StatusForbidden), Entry(nil, http.StatusConflict), Entry(nil, http.StatusTooManyRequests),
		Entry(nil, http.StatusInternalServerError), Entry(nil, http.StatusGatewayTimeout))

	It("to answer in time leaves the Runtime Pending", func() {
		startOperator("--gardener-request-timeout=1s")
		inject(landscape.Fault{Hang: make(chan struct{})}, isWrite, of("shoots"))
		rt := create(sample("aws"))
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonGardenErr, "deadline exceeded"))
		world.Traffic.Inject(nil)
		Eventually(current(rt)).Should(beReady())
		Expect(statesOf(rt)).NotTo(ContainElement(kimv1.StateFailed))
	})

	It("to find the account's binding leaves the Runtime Pending, with Gardener's words", func() {
		startOperator()
		rt := create(sample("aws"), func(rt *kimv1.Runtime) { rt.Spec.Shoot.SecretBindingName = "not-yet" })
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonGardenRefused, "not-yet"))
		deprovision(rt)
	})

	It("with a transient cause is retried five times, counted across restarts, and heals with the Shoot", func() {
		operator, rt := startManager(), sample("aws")
		play(rt, landscape.Script{Fail: gardener.ErrorInfraQuotaExceeded})
		patches := 0
		world.Traffic.Inject(func(r landscape.Request) (fault landscape.Fault) {
			if r.Method == http.MethodPatch && r.Resource == "shoots" {
				patches++
				if patches == 2 {
					fault.After = operator.Kill
				}
			}
			return fault
		})
		create(rt)
		Eventually(operator.Exited()).Should(BeClosed())
		Expect(statesOf(rt)).To(Equal([]kimv1.State{kimv1.StatePending}))

		startOperator()
		Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonGardenerErr, "ERR_INFRA_QUOTA_EXCEEDED", "refused the request", "retried 5 times"))
		Expect(current(rt)().Status.ShootLastErrors).To(HaveLen(1))
		// Creation and scheduling make the first two generations.
		Expect(shootOf(rt).Generation).To(BeEquivalentTo(2 + shoot.MaxRetries))

		play(rt, landscape.Script{})
		editShoot(rt, func(live *gardener.Shoot) { live.Annotations["gardener.cloud/operation"] = "retry" })
		Eventually(current(rt)).Should(beReady())
	})

	It("with a terminal cause is not retried, until the Runtime changes or is forced", func() {
		startOperator()
		rt := provision(sample("aws"))
		for _, again := range []edit{administrators("next"), annotate(kimv1.AnnotationForce, "true")} {
			play(rt, landscape.Script{Fail: gardener.ErrorInfraUnauthorized})
			generation := shootOf(rt).Generation
			update(rt, maximum(rt.Spec.Shoot.Provider.Workers[0].Maximum+1))
			Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonGardenerErr, "ERR_INFRA_UNAUTHORIZED"))
			expectQuiet()
			Expect(shootOf(rt).Generation).To(Equal(generation + 1))
			play(rt, landscape.Script{})
			update(rt, again)
			Eventually(current(rt)).Should(beReady())
		}
	})

	It("after Ready, or a migration, shows without making the state flap", func() {
		startOperator()
		rt := provision(sample("aws"))
		forgetHistory()
		world.Traffic.Reset()
		failMaintenance(rt)
		Eventually(current(rt)).Should(And(haveCondition(kimv1.ConditionShootHealthy, false, "", "ERR_INFRA_QUOTA_EXCEEDED"),
			HaveField("Status.ShootLastErrors", HaveLen(1)), HaveField("Status.ShootLastOperation.State", gardener.LastOperationStateFailed)))

		play(rt, landscape.Script{Ignore: true})
		for _, operation := range []*gardener.LastOperation{nil, {Type: gardener.LastOperationTypeMigrate, State: gardener.LastOperationStateProcessing}} {
			editShootStatus(rt, func(status *gardener.ShootStatus) { status.LastOperation, status.LastErrors = operation, nil })
			Eventually(current(rt)).Should(haveCondition(kimv1.ConditionShootHealthy, true, ""))
		}
		Eventually(current(rt)).Should(HaveField("Status.ShootLastOperation", And(Not(BeNil()), HaveField("Type", gardener.LastOperationTypeMigrate))))
		editShootStatus(rt, func(status *gardener.ShootStatus) {
			status.LastOperation = &gardener.LastOperation{Type: gardener.LastOperationTypeRestore, State: gardener.LastOperationStateSucceeded}
		})
		expectQuiet()
		Expect(statesOf(rt)).To(Equal([]kimv1.State{kimv1.StateReady}))
		Expect(requests(to(landscape.Garden), notWatch)).To(BeEmpty())
	})

	DescribeTable("meets a second Runtime that wants what is the first's, and its deletion harms nothing", func(imitate func(second, first *kimv1.Runtime), words string) {
		startOperator()
		first, second := provision(sample("aws")), sample("aws")
		live, kubeconfig := shootOf(first), kubeconfigOf(first)
		imitate(second, current(first)())
		forgetHistory()
		world.Traffic.Reset()
		create(second, administrators("intruder"))
		Eventually(current(second)).Should(be(kimv1.StateFailed, kimv1.ReasonConflict, words, "belongs to the Runtime "+first.Name))
		Expect(world.KCP.Delete(ctx, second)).To(Succeed())
		Eventually(current(second)).Should(BeNil())
		expectQuiet()

		Expect(requests(isWrite, func(r landscape.Request) bool { return r.Name != second.Name }, func(r landscape.Request) bool {
			return r.Method != http.MethodDelete || r.Name != shoot.LoginPrefix+second.Name
		})).To(BeEmpty())
		Expect(shootOf(first).ResourceVersion).To(Equal(live.ResourceVersion))
		Expect(kubeconfigOf(first)).To(Equal(kubeconfig))
		Expect(statesOf(first)).To(BeEmpty())
	},
		Entry("its Shoot", func(second, first *kimv1.Runtime) { second.Spec.Shoot.Name = first.Name }, "spec.shoot.name"),
		Entry("its ID", func(second, first *kimv1.Runtime) {
			second.Labels, second.Finalizers = first.Labels, first.Finalizers
		}, kimv1.LabelRuntimeID),
		Entry("all of it, from a copied manifest", func(second, first *kimv1.Runtime) {
			second.Name, second.Spec = "a-copy", first.Spec
			second.Labels, second.Annotations, second.Finalizers = first.Labels, first.Annotations, first.Finalizers
		}, kimv1.LabelRuntimeID),
	)

	It("meets all but one of several Runtimes that come at once with the same ID", func() {
		var twins []*kimv1.Runtime
		for range 5 {
			twins = append(twins, create(sample("aws"), func(rt *kimv1.Runtime) { rt.Labels[kimv1.LabelRuntimeID] = "twin" }))
		}
		startOperator()
		Eventually(func() (states []kimv1.State) {
			for _, rt := range twins {
				states = append(states, current(rt)().Status.State)
			}
			return states
		}).Should(ConsistOf(kimv1.StateReady, kimv1.StateFailed, kimv1.StateFailed, kimv1.StateFailed, kimv1.StateFailed))
		Expect(shoots()).To(HaveLen(1))
	})

	It("meets a Runtime whose Shoot has vanished, and only an SRE's request brings a new one", func() {
		startOperator()
		rt := provision(sample("aws"))
		removeShoot(rt.Name)
		Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonShootLost, "no longer exists", kimv1.AnnotationRecreate))
		update(rt, maximum(11), annotate(kimv1.AnnotationForce, "true"))
		Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonShootLost))
		expectToStay(func() *gardener.Shoot { return shootOf(rt) }, BeNil())

		update(rt, annotate(kimv1.AnnotationRecreate, "true"))
		Eventually(current(rt)).Should(And(beReady(), HaveField("Annotations", Equal(map[string]string{kimv1.AnnotationProvisioned: "true"}))))
		Expect(useKubeconfig(rt)).To(Succeed())
		Expect(administratorsOf(rt)).To(HaveLen(1))
		Expect(infoOf(rt)).NotTo(BeEmpty())
	})

	It("of the garden's credentials ends when their file is rotated, without a restart", func() {
		startOperator()
		path := world.OperatorKubeconfig(landscape.Garden)
		good, err := os.ReadFile(path)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(os.WriteFile, path, good, os.FileMode(0o600))
		Expect(os.WriteFile(path, regexp.MustCompile(`token: .*`).ReplaceAll(good, []byte("token: revoked")), 0o600)).To(Succeed())
		rt := create(sample("aws"))
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonGardenRefused, "Unauthorized"))
		Expect(world.RenewGardenToken(ctx)).To(Succeed())
		Eventually(current(rt)).Should(beReady())
	})
})
