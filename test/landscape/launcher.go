package landscape

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// A Launcher starts programs that cannot outlive this process, even if it is killed.
type Launcher struct {
	bin, dir string
	// lifeline is the only writer of a named pipe. When it closes, each program's watchdog reads the end of file.
	lifeline *os.File
}

// watchdog wraps a program. The watchdog is in the program's process group, so the ID that it kills cannot have been reused.
// envtest's probe with --help has no group of its own, and needs no watchdog.
const watchdog = `#!/bin/sh
exec 3<%s
if [ "$1" != --help ]; then (read -r _ <&3; kill -9 $$) >/dev/null 2>&1 & fi
exec %s "$@" 3<&-
`

// servers are the programs that every landscape needs.
var servers = []string{"etcd", "kube-apiserver", "sandbox", "manager"}

// NewLauncher finds the landscape's programs in bin, and keeps its own files in dir.
func NewLauncher(bin, dir string) (*Launcher, error) {
	return NewLauncherFor(bin, dir, servers...)
}

// NewLauncherFor is NewLauncher for other programs.
func NewLauncherFor(bin, dir string, programs ...string) (*Launcher, error) {
	pipe := filepath.Join(dir, "lifeline")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		return nil, err
	}
	lifeline, err := os.OpenFile(pipe, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	l := &Launcher{bin: bin, dir: dir, lifeline: lifeline}
	// All at once: a script that is still open for writing in one goroutine cannot be run by another.
	for _, name := range programs {
		program, err := l.find(name)
		if err == nil {
			err = os.WriteFile(l.path(name), fmt.Appendf(nil, watchdog, quote(pipe), quote(program)), 0o700)
		}
		if err != nil {
			return nil, errors.Join(err, l.Close())
		}
	}
	return l, nil
}

func (l *Launcher) find(name string) (string, error) {
	for _, dir := range []string{l.bin, os.Getenv("KUBEBUILDER_ASSETS")} {
		if path, err := filepath.Abs(filepath.Join(dir, name)); dir != "" && err == nil {
			if _, err := os.Stat(path); err == nil {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("%s is neither in %s nor in $KUBEBUILDER_ASSETS.\n%s", name, l.bin, howToGet)
}

const howToGet = `In a checkout, 'make landscape' provides all programs. A release has sandbox and manager; for etcd and kube-apiserver, run
  export KUBEBUILDER_ASSETS=$(go run sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.2 use 1.34.x -p path)`

func (l *Launcher) path(name string) string {
	return filepath.Join(l.dir, name)
}

func quote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Close kills the programs that still run.
func (l *Launcher) Close() error {
	return l.lifeline.Close()
}

// Process is a running program.
type Process struct {
	// LogPath is the file that receives its output.
	LogPath string

	command *exec.Cmd
	exited  chan struct{}
	err     error
}

// Start runs one of the programs, with its output in a new file.
func (l *Launcher) Start(name, logPath string, args []string, env ...string) (*Process, error) {
	output, err := os.Create(logPath)
	if err != nil {
		return nil, err
	}
	defer func() { _ = output.Close() }()
	p := &Process{LogPath: logPath, command: exec.Command(l.path(name), args...), exited: make(chan struct{})}
	p.command.Stdout, p.command.Stderr, p.command.Env = output, output, append(os.Environ(), env...)
	p.command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := p.command.Start(); err != nil {
		return nil, err
	}
	go func() {
		p.err = p.command.Wait()
		_ = syscall.Kill(-p.PID(), syscall.SIGKILL) // Its watchdog.
		close(p.exited)
	}()
	return p, nil
}

// PID is the program's process ID.
func (p *Process) PID() int {
	return p.command.Process.Pid
}

// Exited is closed when the program has ended.
func (p *Process) Exited() <-chan struct{} {
	return p.exited
}

// Log is the output so far.
func (p *Process) Log() string {
	output, _ := os.ReadFile(p.LogPath)
	return string(output)
}

// Stop asks the program to end, and kills it if it takes too long. It returns how the program ended.
func (p *Process) Stop() error {
	_ = p.command.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(time.Minute):
		p.Kill()
	}
	return p.err
}

// Kill ends the program as a crash would.
func (p *Process) Kill() {
	_ = p.command.Process.Kill()
	<-p.exited
}

// Await returns when the condition holds, or with the end of the program's output if it cannot any more.
func (p *Process) Await(ctx context.Context, condition func() bool) error {
	err := wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, 5*time.Minute, true, func(context.Context) (bool, error) {
		select {
		case <-p.exited:
			return false, errors.Join(errors.New("the process ended"), p.err)
		default:
			return condition(), nil
		}
	})
	if err != nil && ctx.Err() == nil {
		output := p.Log()
		return fmt.Errorf("%w\n%s", err, output[max(0, len(output)-4000):])
	}
	return err
}
