package restore_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/restore"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/shoot"
)

// world plays KCP, the garden and the operator's order of writes.
type world struct {
	*WithT
	builder shoot.Builder
	rt      *kimv1.Runtime
	live    *gardener.Shoot
	backup  *kimv1.Runtime
	serial  int
}

// newWorld has a Runtime that is provisioned, and a backup of it.
func newWorld(t *testing.T) *world {
	t.Helper()
	w := &world{WithT: NewWithT(t), rt: &kimv1.Runtime{}}
	settings, _, err := config.Load("../../config/samples/operator/config.yaml")
	w.Expect(err).NotTo(HaveOccurred())
	text, err := os.ReadFile("../../config/samples/runtime-aws.yaml")
	w.Expect(err).NotTo(HaveOccurred())
	w.Expect(yaml.Unmarshal(text, w.rt)).To(Succeed())
	w.builder, w.rt.UID, w.rt.Generation, w.rt.Annotations = shoot.Builder{Config: settings}, "first", 1, map[string]string{}
	observe(w)
	write(w)
	judge(w)
	backUp(w)
	return w
}

func observe(w *world) { w.rt.Status.Copy = new(restore.Observe(w.rt)) }
func judge(w *world)   { w.rt.Status.Copy = new(restore.Judge(w.builder, w.rt, w.live)) }
func backUp(w *world)  { w.backup = w.rt.DeepCopy() }

func writeWithoutCopy(w *world) {
	in := shoot.Input{Runtime: w.rt, Live: w.live}
	in.Applied, _ = w.builder.LastApplied(in)
	plan, err := w.builder.Plan(in)
	w.Expect(err).NotTo(HaveOccurred())
	if plan.Shoot != nil {
		w.live = plan.Shoot
	}
	w.live.UID = "shoot"
}

func write(w *world) {
	writeWithoutCopy(w)
	runtimecopy.Put(w.live, runtimecopy.Next(w.rt, w.live, w.rt.Status.Copy.Serial, runtimecopy.Records{}), runtimecopy.ContentOf(w.rt))
}

func reconcile(w *world) {
	observe(w)
	judge(w)
	if w.rt.Status.Copy.Outdated == "" {
		write(w)
		judge(w)
	}
}

func resize(w *world) {
	w.serial++
	w.rt.Generation, w.rt.Spec.Shoot.Provider.Workers[0].Maximum = w.rt.Generation+1, int32(20+w.serial)
}

func replaceAdministrator(w *world) {
	w.serial++
	w.rt.Generation, w.rt.Spec.Security.Administrators = w.rt.Generation+1, []string{fmt.Sprint("user-", w.serial)}
}

func moveAccount(w *world) {
	w.serial++
	w.rt.Labels[kimv1.LabelGlobalAccountID] = fmt.Sprint("account-", w.serial)
}

func protect(w *world)     { w.rt.Annotations[kimv1.AnnotationProtection] = "true" }
func restoreEtcd(w *world) { w.rt = w.backup.DeepCopy() }

func restoreObject(w *world) {
	restoreWithStatus(w)
	w.rt.Status = kimv1.RuntimeStatus{}
}

func restoreWithStatus(w *world) {
	w.serial++
	w.rt = w.backup.DeepCopy()
	w.rt.UID, w.rt.Generation = types.UID(fmt.Sprint("restored-", w.serial)), 1
}

func rescue(w *world) {
	carried, err := json.Marshal(kimv1.Rescued{Copy: w.rt.Status.Copy})
	w.Expect(err).NotTo(HaveOccurred())
	backUp(w)
	restoreObject(w)
	w.rt.Annotations[kimv1.AnnotationRescued] = string(carried)
}

func accept(w *world)       { w.rt.Annotations[kimv1.AnnotationAccept] = restore.Token(w.rt, w.live) }
func dropCopy(w *world)     { delete(w.live.Annotations, kimv1.AnnotationShootCopy) }
func dropRecord(w *world)   { delete(w.live.Annotations, kimv1.AnnotationShootApplied) }
func forgetStatus(w *world) { w.rt.Status = kimv1.RuntimeStatus{} }
func rename(w *world)       { w.rt.Name = "duplicate" }

func oldOperator(w *world) {
	w.live.Annotations[kimv1.AnnotationShootGeneration] = fmt.Sprint(w.rt.Generation)
	forgetStatus(w)
}

func markDeleted(w *world) {
	w.rt.Generation, w.rt.DeletionTimestamp = w.rt.Generation+1, new(metav1.Now())
}

func TestWhichRuntimesAreHeld(t *testing.T) {
	type steps = []func(*world)
	for name, c := range map[string]struct {
		steps steps
		held  string
	}{
		"an edit":                              {steps{resize}, ""},
		"edits while the garden is down":       {steps{resize, observe, moveAccount, observe, resize}, ""},
		"an edit after a crash":                {steps{resize, observe, write, resize}, ""},
		"a deletion":                           {steps{resize, markDeleted}, ""},
		"a current backup":                     {steps{restoreObject}, ""},
		"with a backup tool's label":           {steps{restoreObject, func(w *world) { w.rt.Labels["velero.io/restore-name"] = "r" }}, ""},
		"protected since":                      {steps{restoreObject, protect}, ""},
		"edited once the operator has seen it": {steps{restoreObject, observe, resize}, ""},
		"edited before":                        {steps{restoreObject, resize}, "a new object"},
		"a stale backup":                       {steps{replaceAdministrator, reconcile, restoreObject}, "a new object"},
		"with its status":                      {steps{resize, reconcile, restoreWithStatus}, "a new object"},
		"from before its protection":           {steps{protect, reconcile, restoreObject}, "a new object"},
		"a duplicate on its own":               {steps{restoreObject, rename}, "is of the Runtime demo-aws"},
		"etcd":                                 {steps{resize, reconcile, restoreEtcd}, "has never had"},
		"etcd, from before an account move":    {steps{moveAccount, reconcile, restoreEtcd}, "has never had"},
		"etcd, overtaken unseen":               {steps{resize, reconcile, restoreEtcd, replaceAdministrator, replaceAdministrator}, "has never had"},
		"etcd, from before the first copy":     {steps{forgetStatus, backUp, resize, reconcile, restoreEtcd}, "its generation 2"},
		"the same, edited to that generation":  {steps{forgetStatus, backUp, resize, reconcile, restoreEtcd, replaceAdministrator}, "its generation 2"},
		"the same, overtaken":                  {steps{forgetStatus, backUp, resize, reconcile, restoreEtcd, judge, resize, resize}, "its generation 2"},
		"a status of an earlier release":       {steps{forgetStatus, resize}, ""},
		"a rescue with an edit":                {steps{resize, observe, rescue}, ""},
		"a rescue of one that is held":         {steps{resize, reconcile, restoreEtcd, judge, rescue}, "has never had"},
		"a hold whose copy is removed":         {steps{replaceAdministrator, reconcile, restoreObject, judge, dropCopy}, "a new object"},
		"accepted":                             {steps{resize, reconcile, restoreEtcd, judge, accept}, ""},
		"accepted, and edited":                 {steps{resize, reconcile, restoreEtcd, accept, judge, resize}, ""},
		"edited, with a token from before":     {steps{resize, reconcile, restoreEtcd, accept, resize}, "has never had"},
		"a token in a later backup":            {steps{resize, reconcile, restoreEtcd, accept, backUp, reconcile, resize, reconcile, restoreObject}, "a new object"},
		"a takeover":                           {steps{dropCopy, dropRecord, forgetStatus, resize}, ""},
		"the way back, and forth again":        {steps{resize, oldOperator, resize}, ""},
		"restored after the way back":          {steps{resize, oldOperator, backUp, restoreObject}, ""},
		"etcd after the way back":              {steps{resize, oldOperator, restoreEtcd}, "its generation 2"},
		"no copy, current":                     {steps{dropCopy, restoreObject}, ""},
		"no copy, stale":                       {steps{resize, reconcile, dropCopy, restoreObject}, "record in: workers"},
		"no copy, etcd":                        {steps{replaceAdministrator, reconcile, dropCopy, restoreEtcd}, "its generation 2"},
		"no copy, etcd and an edit":            {steps{resize, reconcile, dropCopy, restoreEtcd, resize}, "other pools"},
		"no copy, a deleted duplicate":         {steps{dropCopy, restoreObject, rename, markDeleted}, "may be a duplicate"},
		"a copy that an earlier release left":  {steps{moveAccount, writeWithoutCopy, restoreObject}, "record in: accounts"},
	} {
		w := newWorld(t)
		for _, step := range c.steps {
			step(w)
		}
		for range 2 {
			judge(w)
			if c.held == "" {
				w.Expect(w.rt.Status.Copy.Outdated).To(BeEmpty(), name)
			} else {
				w.Expect(w.rt.Status.Copy.Outdated).To(ContainSubstring(c.held), name)
			}
		}
	}
}

// The garden's writes come late, are lost, or are not noted, and the garden goes back now and then.
func TestOrdinaryWorkIsNeverHeld(t *testing.T) {
	for seed := range uint64(100) {
		w, random := newWorld(t), rand.New(rand.NewPCG(seed, 2))
		first, earlier := w.rt.Spec.DeepCopy(), w.live.DeepCopy()
		edits := []func(*world){resize, replaceAdministrator, moveAccount, func(w *world) { w.rt.Generation, w.rt.Spec = w.rt.Generation+1, *first.DeepCopy() }}
		var inFlight *gardener.Shoot
		for range 25 {
			switch random.IntN(6) {
			case 0, 1:
				edits[random.IntN(len(edits))](w)
			case 2:
				observe(w)
				before := w.live
				w.live = before.DeepCopy()
				write(w)
				inFlight, w.live = w.live, before
			case 3:
				if inFlight != nil {
					w.live, inFlight = inFlight, nil
				}
			case 4:
				judge(w)
			case 5:
				judge(w)
				if random.IntN(4) == 0 {
					w.live, inFlight = earlier.DeepCopy(), nil
				}
			}
			w.Expect(restore.Judge(w.builder, w.rt, w.live).Outdated).To(BeEmpty(), "seed %d", seed)
		}
	}
}

func TestWhenTheCopyMayBeTheOlderOne(t *testing.T) {
	type steps = []func(*world)
	for name, c := range map[string]struct {
		steps steps
		want  string
	}{
		"a stale backup":               {steps{resize, reconcile, restoreObject}, ""},
		"etcd":                         {steps{resize, reconcile, restoreEtcd}, ""},
		"protected during the hold":    {steps{resize, reconcile, restoreEtcd, judge, protect}, ""},
		"edited during the hold":       {steps{resize, reconcile, restoreEtcd, moveAccount}, "has been edited"},
		"edited before the first look": {steps{resize, reconcile, restoreObject, resize}, "has been edited"},
		"a backup that is ahead":       {steps{resize, observe, backUp, restoreWithStatus}, "had not reached the garden"},
	} {
		w := newWorld(t)
		for _, step := range append(c.steps, judge) {
			step(w)
		}
		header, _ := runtimecopy.Of(w.live)
		w.Expect(w.rt.Status.Copy.Outdated).NotTo(BeEmpty(), name)
		w.Expect(restore.MayBeNewer(w.rt, header)).To(And(ContainSubstring(c.want), WithTransform(func(text string) bool { return text == "" }, Equal(c.want == ""))), name)
	}
}
