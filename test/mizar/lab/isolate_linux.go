package lab

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
)

const insideVariable = "MIZAR_LAB_INSIDE"

// Isolate runs this program again in network, mount and PID namespaces of its own, and exits when that has ended.
// The kernel then ends all its processes, and drops all its interfaces and pins, however it has ended.
// In there, Isolate returns the process ID that the host knows it by. Otherwise it returns why it cannot.
func Isolate() (hostPID string, err error) {
	if os.Getenv(insideVariable) != "" && os.Getpid() == 1 {
		return setUpInside()
	}
	if os.Geteuid() != 0 {
		return "", errors.New("it needs root")
	}
	dir, err := os.MkdirTemp("", "mizar-")
	if err != nil {
		return "", err
	}
	code, err := runInside(dir)
	if err := errors.Join(err, os.RemoveAll(dir)); err != nil {
		return "", err
	}
	os.Exit(code)
	return "", nil
}

func runInside(dir string) (code int, err error) {
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	// The signal for a parent's death is sent when the thread ends that started the child.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	inside := exec.Command(self, os.Args[1:]...)
	inside.Stdout, inside.Stderr, inside.Env = os.Stdout, os.Stderr, append(os.Environ(), insideVariable+"=1", "TMPDIR="+dir)
	inside.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET | unix.CLONE_NEWNS | unix.CLONE_NEWPID, Pdeathsig: syscall.SIGKILL}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(signals)
	if err := inside.Start(); err != nil {
		return 0, fmt.Errorf("it needs the right to make namespaces: %w", err)
	}
	go func() {
		for received := range signals {
			_ = inside.Process.Signal(received) // It may have ended.
		}
	}()
	if err := inside.Wait(); inside.ProcessState == nil {
		return 0, err
	}
	return inside.ProcessState.ExitCode(), nil
}

func setUpInside() (hostPID string, err error) {
	loopback, err := netlink.LinkByName("lo")
	if err != nil {
		return "", err
	}
	hostPID, err = os.Readlink("/proc/self")
	if err := errors.Join(err, netlink.LinkSetUp(loopback), unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, "")); err != nil {
		return "", err
	}
	if err := unix.Mount("proc", "/proc", "proc", 0, ""); err != nil {
		return "", fmt.Errorf("it needs the right to mount /proc: %w", err)
	}
	return hostPID, nil
}

// mountBPF mounts a BPF file system, which only the isolated processes see.
func mountBPF(dir string) error {
	return errors.Join(os.MkdirAll(dir, 0o700), unix.Mount("bpf", dir, "bpf", 0, ""))
}
