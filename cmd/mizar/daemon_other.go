//go:build !linux

package main

import (
	"context"
	"errors"
	"flag"
)

func bindDaemon(*flag.FlagSet) func(context.Context) error {
	return func(context.Context) error { return errors.New("the daemon needs Linux") }
}

func bindUninstall(*flag.FlagSet) func(context.Context) error {
	return func(context.Context) error { return errors.New("a node runs Linux") }
}
