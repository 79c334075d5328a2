package bench_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/procfs"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/test/landscape"
)

func (r *rig) kimctl(args ...string) *exec.Cmd {
	return exec.CommandContext(r.b.Context(), filepath.Join(landscape.RepositoryBin(), "kimctl"), append(args,
		"--kubeconfig", r.Path("kcp.kubeconfig"), "--gardener-kubeconfig", r.Path("garden.kubeconfig"), "--gardener-project-name", strings.TrimPrefix(landscape.ProjectNamespace, "garden-"))...)
}

// measureKimctl runs a command that lists the fleet, whose output must have the wanted text.
func (r *rig) measureKimctl(name, wanted string, seconds float64) {
	took, peak := r.runKimctl(Succeed(), wanted, name)
	r.reportTime("kimctl "+name, took.Seconds(), seconds)
	r.enforce("  peak memory", peak, "MiB", 300)
}

// runKimctl returns the time, and the peak of memory in MiB.
func (r *rig) runKimctl(end OmegaMatcher, wanted string, args ...string) (time.Duration, float64) {
	command := r.kimctl(args...)
	var output strings.Builder
	command.Stdout, command.Stderr = &output, &output
	began, ended := time.Now(), make(chan error, 1)
	r.Expect(command.Start()).To(Succeed())
	process, err := procfs.NewProc(command.Process.Pid)
	r.Expect(err).NotTo(HaveOccurred())
	go func() { ended <- command.Wait() }()
	// Sampled, because the peak that the kernel reports at the end includes that of this process before the exec.
	var peak uint64
	r.Eventually(func() chan error {
		if status, err := process.NewStatus(); err == nil {
			peak = max(peak, status.VmHWM)
		}
		return ended
	}).Should(Receive(&err))
	took := time.Since(began)
	r.Expect(err).To(end, "%s", &output)
	r.Expect(output.String()).To(And(ContainSubstring(wanted), Not(ContainSubstring("Note:"))))
	return took, float64(peak) / (1 << 20)
}

// fillHistory gives a Runtime the 20 operations and the 30 events that an old one has, one or two for each day.
func (r *rig) fillHistory(rt *kimv1.Runtime) {
	broker := kimv1.Author{By: "kyma-environment-broker"}
	for len(rt.Status.History) < kimv1.MaxOperations {
		start := rt.Status.History[0].StartTime.Add(-24 * time.Hour)
		field := fmt.Sprintf("spec.provider.workers[pool-%d].machine.image.version", len(rt.Status.History))
		rt.Status.History = append([]kimv1.Operation{{
			StartTime: metav1.NewTime(start), EndTime: new(metav1.NewTime(start.Add(10 * time.Minute))), Cause: kimv1.CauseSpec, Result: kimv1.ResultSucceeded,
			Changes: field, Values: []kimv1.ValueChange{{Field: field, Old: `"1877.8.0"`, New: `"1877.10.0"`}}, Author: broker,
		}}, rt.Status.History...)
	}
	kinds := []kimv1.HistoryEvent{
		{Kind: kimv1.EventHealth, Old: "Healthy", New: "Unhealthy", Message: "EveryNodeReady is False: 1 of 3 nodes is not ready"},
		{Kind: kimv1.EventHealth, Old: "Unhealthy", New: "Healthy"},
		{Kind: kimv1.EventAdministrators, New: "guest-of-" + rt.Name + "@example.org", Author: broker},
		{Kind: kimv1.EventAdministrators, Old: "guest-of-" + rt.Name + "@example.org", Author: broker},
		{Kind: kimv1.EventSuspension, Message: "Suspended", Author: kimv1.Author{By: "sre@example.org", Reason: "The cloud account's keys are being replaced"}},
		{Kind: kimv1.EventShootEdit, Changes: "spec.hibernation", Author: kimv1.Author{By: "kubectl-edit"}},
	}
	for len(rt.Status.Events) < 30 {
		held := len(rt.Status.Events)
		event := kinds[held%len(kinds)]
		event.Time = metav1.NewTime(rt.CreationTimestamp.AddDate(0, 0, -1-held))
		rt.Status.Events = append([]kimv1.HistoryEvent{event}, rt.Status.Events...)
	}
	r.Expect(kube.PatchStatus(r.b.Context(), r.KCP, rt, &rt.Status)).To(Succeed())
}
