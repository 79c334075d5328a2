// Package demo runs 'make demo' for a program: for the specs of the tour, and for the README's screenshot.
package demo

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/kyma-project/kim/test/landscape"
)

// Demo is a running sandbox.
type Demo struct {
	landscape.ReadyFile

	process  *landscape.Process
	launcher *landscape.Launcher
}

// Start returns when the whole fleet is up, and in trouble. It keeps its files in dir.
func Start(ctx context.Context, dir string) (_ *Demo, err error) {
	d, ready := &Demo{}, filepath.Join(dir, "ready.json")
	d.launcher, err = landscape.NewLauncherFor(landscape.RepositoryBin(), dir, "sandbox")
	if err != nil {
		return nil, err
	}
	d.process, err = d.launcher.Start("sandbox", filepath.Join(dir, "sandbox.log"), []string{"--ready-file", ready})
	if err != nil {
		return nil, errors.Join(err, d.launcher.Close())
	}
	for _, milestone := range []string{"The sandbox is ready.", "Half of the fleet is up.", "The fleet is up."} {
		if err := d.process.Await(ctx, func() bool { return strings.Contains(d.Output(), milestone) }); err != nil {
			return nil, errors.Join(err, d.Stop())
		}
	}
	text, err := os.ReadFile(ready)
	if err := errors.Join(err, json.Unmarshal(text, &d.ReadyFile)); err != nil {
		return nil, errors.Join(err, d.Stop())
	}
	return d, nil
}

// Output is what the sandbox has printed so far.
func (d *Demo) Output() string {
	return d.process.Log()
}

// Stop is Ctrl-C.
func (d *Demo) Stop() error {
	return errors.Join(d.process.Stop(), d.launcher.Close())
}
