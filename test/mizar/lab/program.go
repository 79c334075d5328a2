package lab

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kyma-project/kim/test/landscape"
)

// Program is one role of Mizar, or a scheduler. It can be killed and started again.
type Program struct {
	*landscape.Process

	lab            *Lab
	name, binary   string
	args           []string
	metrics, probe string
	// namespace is nil for all but the daemons.
	namespace *Namespace
}

// Launch starts the program, with these flags after its usual ones.
func (p *Program) Launch(args ...string) error {
	l := p.lab
	l.mutex.Lock()
	logPath := filepath.Join(l.Dir, fmt.Sprintf("%s.%d.log", p.name, len(l.logs)))
	l.logs = append(l.logs, logPath)
	l.mutex.Unlock()
	start := func() error {
		process, err := l.launcher.Start(p.binary, logPath, slices.Concat(p.args, args), "GORACE=atexit_sleep_ms=0")
		if err == nil {
			p.Process = process
			l.onStop(func() error {
				process.Kill()
				return nil
			})
		}
		return err
	}
	if p.namespace != nil {
		return p.namespace.Do(start)
	}
	return start()
}

// Start is Launch, and returns when the program is ready.
func (p *Program) Start(ctx context.Context, args ...string) error {
	if err := p.Launch(args...); err != nil {
		return err
	}
	if err := p.Await(ctx, func() bool { return p.Ready() == nil }); err != nil {
		return fmt.Errorf("starting %s: %w", p.name, err)
	}
	return nil
}

// Restart kills the program as a crash would, unless it has ended, and starts it again.
func (p *Program) Restart(ctx context.Context, args ...string) error {
	p.Kill()
	return p.Start(ctx, args...)
}

// Ready asks /readyz.
func (p *Program) Ready() error {
	_, err := get(p.probe, "/readyz")
	return err
}

// Metric scrapes one series, written as in the exposition format.
func (p *Program) Metric(series string) (float64, error) {
	text, err := get(p.metrics, "/metrics")
	if err != nil {
		return 0, err
	}
	for line := range strings.SplitSeq(text, "\n") {
		if value, found := strings.CutPrefix(line, series+" "); found {
			return strconv.ParseFloat(value, 64)
		}
	}
	return 0, fmt.Errorf("%s has no series %s", p.name, series)
}

// direct uses no proxy, whatever the environment says.
var direct = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: 10 * time.Second}

func get(address, path string) (string, error) {
	response, err := direct.Get("http://" + address + path)
	if err != nil {
		return "", err
	}
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, body)
	}
	return string(body), errors.Join(err, response.Body.Close())
}

func (l *Lab) newOperator(name string, args []string) (*Program, error) {
	metrics, metricsErr := landscape.FreeAddress()
	probe, err := landscape.FreeAddress()
	args = slices.Concat(args, []string{"--metrics-bind-address", metrics, "--health-probe-bind-address", probe})
	return &Program{lab: l, name: name, binary: "mizar", args: args, metrics: metrics, probe: probe}, errors.Join(metricsErr, err)
}

func (l *Lab) startOperator(ctx context.Context, name string, args []string) (*Program, error) {
	operator, err := l.newOperator(name, args)
	if err != nil {
		return nil, err
	}
	return operator, operator.Start(ctx)
}

// WithoutPartition returns the same aggregator, not started, without the flag for one resource partition.
func (p *Program) WithoutPartition(name string) *Program {
	other := *p
	other.Process = nil
	other.args = slices.DeleteFunc(slices.Clone(p.args), func(arg string) bool { return strings.HasPrefix(arg, "--resource-partition="+name+"=") })
	return &other
}

// Replica returns a second operator that is not started. It has the same flags, but ports of its own.
func (p *Program) Replica() (*Program, error) {
	args := p.args
	if args[0] == "tenant" {
		address, err := landscape.FreeAddress()
		if err != nil {
			return nil, err
		}
		args = slices.Concat(args, []string{"--webhook-bind-address", address})
	}
	return p.lab.newOperator(p.name+"-replica", args)
}

// EarlierRelease is the binary of the release before tags, which only the test of an upgrade builds.
const EarlierRelease = "mizar-before-tags"

// UseBinary makes the program's next runs those of "mizar" or of EarlierRelease.
func (p *Program) UseBinary(name string) {
	p.binary = name
}
