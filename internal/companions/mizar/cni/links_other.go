//go:build !linux

package cni

import (
	"errors"

	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

var errNotLinux = errors.New("the CNI plugin needs Linux")

func deleteVeth(daemonapi.Attachment) error { return errNotLinux }

func setLoopbackUp(string) error { return errNotLinux }

func requireLoopbackUp(string) error { return errNotLinux }
