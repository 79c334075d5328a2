// Package companion runs the binary of the weeder or of the claims controller on a real API server,
// with only the rights that its own manifests grant.
package companion

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/kyma-project/kim/config"
	"github.com/kyma-project/kim/test/landscape"
)

// Host is an API server on which one companion is installed.
type Host struct {
	*landscape.Server

	binary, kubeconfig string
}

// Install starts a server that lasts as long as t, and applies the manifests in config/<command>.
func Install(t testing.TB, command, namespace, account string) *Host {
	// Patience for a busy machine. How fast things happen is for the benchmark to say.
	SetDefaultEventuallyTimeout(45 * time.Second)
	SetDefaultEventuallyPollingInterval(25 * time.Millisecond)
	SetDefaultConsistentlyDuration(400 * time.Millisecond)
	SetDefaultConsistentlyPollingInterval(25 * time.Millisecond)
	log.SetLogger(logr.Discard())

	ctx, dir := context.Background(), t.TempDir()
	h := &Host{binary: filepath.Join(landscape.RepositoryBin(), command), kubeconfig: filepath.Join(dir, "kubeconfig")}
	Expect(h.binary).To(BeARegularFile(), "'make companions' builds it")
	launcher, err := landscape.NewLauncher(landscape.RepositoryBin(), dir)
	Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { Expect(launcher.Close()).To(Succeed()) })
	h.Server, err = launcher.StartServer(nil)
	Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { Expect(h.Stop()).To(Succeed()) })

	Expect(h.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})).To(Succeed())
	Expect(h.ApplyFiles(ctx, config.Files, command+"/rbac.yaml", command+"/deployment.yaml")).To(Succeed())
	token := &authenticationv1.TokenRequest{}
	Expect(h.SubResource("token").Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: account}}, token)).To(Succeed())
	restricted := landscape.Server{Config: rest.AnonymousClientConfig(h.Config)}
	restricted.Config.BearerToken = token.Status.Token
	Expect(restricted.WriteKubeconfig(h.kubeconfig)).To(Succeed())
	return h
}

// NewNamespace makes a namespace that no other spec uses.
func (h *Host) NewNamespace(ctx context.Context) string {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "spec-"}}
	Expect(h.Create(ctx, namespace)).To(Succeed())
	return namespace.Name
}

// Program is a running companion.
type Program struct {
	command                 *exec.Cmd
	logPath, metrics, probe string
	exited                  chan struct{}
	mayLackRights           bool
}

const missingRight = "is forbidden: User"

// watchdog kills the program when its standard input closes, as it does when the test is killed.
const watchdog = `exec 3<&0; (read -r _ <&3; kill -9 $$) >/dev/null 2>&1 & exec "$@" 3<&-`

// Launch starts the binary on loopback ports, which go in the two flags named. It ends with t at the latest.
func (h *Host) Launch(t testing.TB, metricsFlag, probeFlag string, args ...string) *Program {
	p := &Program{logPath: filepath.Join(t.TempDir(), "log"), exited: make(chan struct{})}
	output, err := os.Create(p.logPath)
	Expect(err).NotTo(HaveOccurred())
	defer func() { _ = output.Close() }()
	for _, address := range []*string{&p.metrics, &p.probe} {
		*address, err = landscape.FreeAddress()
		Expect(err).NotTo(HaveOccurred())
	}
	p.command = exec.Command("/bin/sh", slices.Concat([]string{"-c", watchdog, "sh", h.binary}, args, []string{"--kubeconfig", h.kubeconfig, metricsFlag, p.metrics, probeFlag, p.probe})...)
	p.command.Stdout, p.command.Stderr, p.command.Env = output, output, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	p.command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, input, err := os.Pipe()
	Expect(err).NotTo(HaveOccurred())
	defer func() { _ = lifeline.Close() }()
	p.command.Stdin = lifeline
	Expect(p.command.Start()).To(Succeed())
	go func() {
		_ = p.command.Wait()
		_ = syscall.Kill(-p.PID(), syscall.SIGKILL) // Its watchdog.
		_ = input.Close()
		close(p.exited)
	}()
	t.Cleanup(func() {
		p.Kill()
		if t.Failed() {
			t.Log(p.Log())
		}
		Expect(p.Log()).NotTo(Or(ContainSubstring("DATA RACE"), ContainSubstring("panic")))
		if !p.mayLackRights {
			Expect(p.Log()).NotTo(ContainSubstring(missingRight))
		}
	})
	return p
}

// AwaitReady returns when /readyz answers.
func (p *Program) AwaitReady() *Program {
	Eventually(func() error {
		select {
		case <-p.exited:
			return StopTrying("the program ended: " + p.Log())
		default:
			_, err := get(p.probe, "/readyz")
			return err
		}
	}).Should(Succeed())
	return p
}

// AwaitMissingRight returns when the API server has refused a request, which otherwise fails the test.
func (p *Program) AwaitMissingRight() {
	p.mayLackRights = true
	Eventually(p.Log).Should(ContainSubstring(missingRight))
}

// PID is the program's process ID.
func (p *Program) PID() int {
	return p.command.Process.Pid
}

// Log is the output so far.
func (p *Program) Log() string {
	output, _ := os.ReadFile(p.logPath)
	return string(output)
}

// ExitCode waits for the program's end.
func (p *Program) ExitCode() int {
	Eventually(p.exited).Should(BeClosed())
	return p.command.ProcessState.ExitCode()
}

// Stop asks the program to end, and expects it to do so cleanly.
func (p *Program) Stop() {
	Expect(p.command.Process.Signal(syscall.SIGTERM)).To(Succeed())
	Expect(p.ExitCode()).To(BeZero())
}

// Kill ends the program as a crash would.
func (p *Program) Kill() {
	_ = p.command.Process.Kill()
	<-p.exited
}

// Metric returns a function that scrapes one series, written as in the exposition format.
func (p *Program) Metric(series string) func() (float64, error) {
	return func() (float64, error) {
		text, err := get(p.metrics, "/metrics")
		if err != nil {
			return 0, err
		}
		for line := range strings.SplitSeq(text, "\n") {
			if value, found := strings.CutPrefix(line, series+" "); found {
				return strconv.ParseFloat(value, 64)
			}
		}
		return 0, fmt.Errorf("no series %s", series)
	}
}

func get(address, path string) (string, error) {
	response, err := (&http.Client{Timeout: 30 * time.Second}).Get("http://" + address + path)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s: %s", path, response.Status)
	}
	body, err := io.ReadAll(response.Body)
	return string(body), err
}
