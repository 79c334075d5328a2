package e2e_test

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/deletion"
	"github.com/kyma-project/kim/test/landscape"
)

// allFaults is set by 'make test-faults'. Without it, a share runs.
var allFaults = os.Getenv("KIM_FAULTS") == "all"

// sweepShare picks that share of the sweep. The Makefile passes the commit, so that CI covers all of it in time.
var sweepShare = uint64(crc32.ChecksumIEEE([]byte(os.Getenv("KIM_SWEEP_SHARE"))))

// A flow is something that the operator does in several writes.
type flow struct {
	// flags are the operator's.
	flags []string
	// prepare sets the scene for one run, undisturbed, and returns its Runtime.
	prepare func() *kimv1.Runtime
	// begin starts the flow, and ended says when it is over.
	begin func(*kimv1.Runtime)
	ended func(*kimv1.Runtime) bool
	// observe returns more of the end state than endState knows of. It may be nil.
	observe func(*kimv1.Runtime) any
	// startsFailed is for a flow that repairs a Failed Runtime.
	startsFailed bool
}

func isReady(rt *kimv1.Runtime) bool {
	ready, _ := And(beReady(), HaveField("Annotations", HaveKey(kimv1.AnnotationProvisioned))).Match(current(rt)())
	return ready
}

func provisioned() *kimv1.Runtime {
	return provision(sample("aws"), administrators("stays", "leaves"), logins("changes", "leaves"))
}

var _ = sweep("create", flow{
	prepare: func() *kimv1.Runtime { return sample("aws") },
	begin:   func(rt *kimv1.Runtime) { create(rt) },
	ended:   isReady,
})

var _ = sweep("update", flow{
	prepare: provisioned,
	begin: func(rt *kimv1.Runtime) {
		update(rt, pools(pool("batch", "eu-central-1d")), mainLogin(oidc("customer")), administrators("stays", "joins"), logins("changed"),
			func(rt *kimv1.Runtime) { rt.Labels[kimv1.LabelGlobalAccountID] = "moved" })
	},
	ended: func(rt *kimv1.Runtime) bool {
		return isReady(rt) && secretOf(rt).Labels[kimv1.LabelGlobalAccountID] == "moved"
	},
})

var _ = sweep("rotate", flow{
	prepare: provisioned,
	begin:   forceRotation,
	ended: func(rt *kimv1.Runtime) bool {
		stored := gardenerClusterOf(rt)
		_, asked := stored.Annotations[kimv1.AnnotationForceRotation]
		return !asked && stored.Status.Conditions[0].Reason == kimv1.ReasonKubeconfigRotated
	},
})

var _ = sweep("delete", flow{
	prepare: provisioned,
	begin:   func(rt *kimv1.Runtime) { Expect(world.KCP.Delete(ctx, rt)).To(Succeed()) },
	ended:   func(rt *kimv1.Runtime) bool { return current(rt)() == nil },
})

// A write is the nth of its sort in a flow.
type write struct {
	sort string
	nth  int
}

type disturbance string

const (
	failIt    disturbance = "fail it"
	loseReply disturbance = "lose the reply"
	crash     disturbance = "crash after it"
)

// sweep runs a flow undisturbed, then with late watches, and then once for each of its writes and each
// disturbance. Every run must reach the same end state, and write nothing afterwards.
func sweep(name string, f flow) bool {
	return It("The fault sweep: "+name, Label("faults"), func() {
		s := sweeper{flow: f, operator: startManager(f.flags...)}
		writes, want := s.run(write{}, "")

		By("delaying the watches")
		s.lateWatches = true
		_, got := s.run(write{}, "")
		Expect(got).To(BeComparableTo(want))
		s.lateWatches = false

		type trial struct {
			write
			disturbance
		}
		var trials []trial
		for _, w := range slices.DeleteFunc(slices.Clone(writes), s.comesByChance) {
			trials = append(trials, trial{w, failIt}, trial{w, loseReply}, trial{w, crash})
		}
		if !allFaults {
			rand.New(rand.NewPCG(sweepShare, 0)).Shuffle(len(trials), func(i, j int) { trials[i], trials[j] = trials[j], trials[i] })
			trials = trials[:2]
		}
		for _, t := range trials {
			s.disturb(t.write, t.disturbance, want)
		}
		AddReportEntry("sweep", fmt.Sprintf("%s: %d writes, %d disturbances", name, len(writes), len(trials)))
	})
}

// comesByChance is true of a patch of the provisioning info that may change only the time of Gardener's last reconcile.
// The operator writes that time only if something else brings it to the cluster after that reconcile.
func (s *sweeper) comesByChance(w write) bool {
	return w.sort == "cluster PATCH configmaps "+cluster.InfoName && (w.nth > 1 || !s.changesInfo)
}

// disturb fails unless the disturbance meets a write. How many status writes a flow takes depends on timing,
// so after a run with fewer writes of the sort, the next run disturbs the last of those.
func (s *sweeper) disturb(target write, how disturbance, want string) {
	for target.nth > 0 {
		By(fmt.Sprintf("%s #%d: %s", target.sort, target.nth, how))
		seen, got := s.run(target, how)
		Expect(got).To(BeComparableTo(want))
		if slices.Contains(seen, target) {
			return
		}
		target.nth = len(slices.DeleteFunc(seen, func(w write) bool { return w.sort != target.sort }))
	}
	Fail(fmt.Sprintf("the run had no write %q to disturb", target.sort))
}

type sweeper struct {
	flow
	operator    *landscape.Operator
	lateWatches bool
	// changesInfo says that the flow's cluster has its provisioning info from the start, and that more than its time changes.
	changesInfo bool
}

// run returns the writes of one run and its end state.
func (s *sweeper) run(target write, how disturbance) ([]write, string) {
	rt := s.prepare()
	awaitQuiet()
	infoBefore := infoWithoutTime(rt)
	var (
		writes []write
		counts = map[string]int{}
		kill   = s.operator.Kill
	)
	if s.lateWatches {
		world.Traffic.DelayWatches(150 * time.Millisecond)
	}
	world.Traffic.Inject(func(r landscape.Request) (fault landscape.Fault) {
		// The seed ConfigMap is written when the operator starts, and is no part of a flow.
		if !isWrite(r) || r.Target == landscape.KCP && r.Resource == "configmaps" && r.Name != deletion.ConfigMapName {
			return fault
		}
		if r.Name != cluster.InfoName {
			r.Name = ""
		}
		counts[r.String()]++
		writes = append(writes, write{r.String(), counts[r.String()]})
		if writes[len(writes)-1] != target {
			return fault
		}
		return map[disturbance]landscape.Fault{
			failIt: {Status: http.StatusInternalServerError}, loseReply: {LoseReply: true}, crash: {LoseReply: true, After: kill},
		}[how]
	})
	s.begin(rt)
	// A crash may come after the last write, when the flow looks over already.
	for settled := false; !settled; {
		Eventually(func() bool { return s.revive() || s.over(rt) }).Should(BeTrue(), func() string { return endState(rt, s.observe) })
		if !s.over(rt) {
			continue
		}
		expectQuiet()
		settled = !s.revive()
	}
	world.Traffic.Inject(nil)
	world.Traffic.DelayWatches(0)
	states := statesOf(rt)
	if s.startsFailed {
		states = states[slices.Index(states, kimv1.StateFailed)+1:]
	}
	Expect(states).NotTo(ContainElement(kimv1.StateFailed))

	end := endState(rt, s.observe)
	s.changesInfo = infoBefore != "" && infoBefore != infoWithoutTime(rt)
	if current(rt)() != nil {
		deprovision(rt)
	}
	return writes, end
}

// over says that the flow has ended, and that the Runtime's status has caught up with its Shoot.
func (s *sweeper) over(rt *kimv1.Runtime) bool {
	if !s.ended(rt) {
		return false
	}
	stored, live := current(rt)(), shootOf(rt)
	return stored == nil || live == nil || equality.Semantic.DeepEqual(stored.Status.ShootLastOperation, live.Status.LastOperation)
}

// revive starts a new operator if the last one has crashed.
func (s *sweeper) revive() bool {
	select {
	case <-s.operator.Exited():
		s.operator = startManager(s.flags...)
		return true
	default:
		return false
	}
}

// infoWithoutTime is empty for a Runtime without a cluster.
func infoWithoutTime(rt *kimv1.Runtime) string {
	GinkgoHelper()
	if shootOf(rt) == nil || clusterOf(rt) == nil {
		return ""
	}
	return regexp.MustCompile(`lastReconcileTime: .*`).ReplaceAllString(infoOf(rt), "")
}

// endState describes all that a Runtime has brought about, without what differs from run to run.
func endState(rt *kimv1.Runtime, observe func(*kimv1.Runtime) any) string {
	GinkgoHelper()
	state := map[string]any{"login ConfigMap": slices.Contains(loginConfigMaps(), rt.Name)}
	if live := current(rt)(); live != nil {
		conditions := map[string]string{}
		for _, c := range live.Status.Conditions {
			conditions[c.Type] = fmt.Sprint(c.Status, " ", c.Reason)
		}
		for name, record := range kimv1.RolloutRecords(live) {
			live.Annotations[kimv1.AnnotationRolloutPrefix+name] = string(record.State)
		}
		state["runtime"] = []any{live.Status.State, live.Status.ProvisioningCompleted, live.Finalizers, live.Annotations, conditions}
	}
	if live := shootOf(rt); live != nil {
		state["shoot"] = []any{live.Generation, live.Labels["account"], live.Annotations["gardener.cloud/operation"], live.Spec, loginOf(rt), world.Gardenlet.RolledOutLogin(rt.Name)}
		if clusterOf(rt) != nil {
			state["cluster"] = []any{administratorsOf(rt), loginsOf(rt), infoWithoutTime(rt)}
		}
	}
	if stored := gardenerClusterOf(rt); stored != nil {
		state["gardenerCluster"] = []any{stored.Labels, stored.Annotations, stored.Spec, stored.Status.State}
	}
	if secret := secretOf(rt); secret != nil {
		state["secret"] = []any{secret.Labels, fmt.Sprint(useKubeconfig(rt))}
	}
	if observe != nil {
		state["more"] = observe(rt)
	}
	text, err := yaml.Marshal(state)
	Expect(err).NotTo(HaveOccurred())
	return strings.ReplaceAll(regexp.MustCompile(`reg-cache-\w+`).ReplaceAllString(string(text), "reg-cache-SUM"), rt.Name, "NAME")
}
