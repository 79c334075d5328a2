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

// measureKimctl runs a command whose output must have the wanted text.
func (r *rig) measureKimctl(name, wanted string, seconds float64) {
	command := r.kimctl(name)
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
	r.Expect(err).NotTo(HaveOccurred(), "%s", &output)
	r.Expect(output.String()).To(And(ContainSubstring(wanted), Not(ContainSubstring("Note:"))))
	r.reportTime("kimctl "+name, took.Seconds(), seconds)
	r.enforce("  peak memory", float64(peak)/(1<<20), "MiB", 300)
}

// fillHistory gives a Runtime the 20 operations that an old one has.
func (r *rig) fillHistory(rt *kimv1.Runtime) {
	for len(rt.Status.History) < 20 {
		start := rt.Status.History[0].StartTime.Add(-24 * time.Hour)
		rt.Status.History = append([]kimv1.Operation{{
			StartTime: metav1.NewTime(start), EndTime: new(metav1.NewTime(start.Add(10 * time.Minute))), Cause: kimv1.CauseSpec, Result: kimv1.ResultSucceeded,
			Changes: fmt.Sprintf("spec.provider.workers[pool-%d].machine.image.version", len(rt.Status.History)),
		}}, rt.Status.History...)
	}
	r.Expect(kube.PatchStatus(r.b.Context(), r.KCP, rt, &rt.Status)).To(Succeed())
}
