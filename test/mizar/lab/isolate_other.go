//go:build !linux

package lab

import "errors"

var errNotLinux = errors.New("it needs Linux")

// Isolate returns why it cannot.
func Isolate() (hostPID string, err error) {
	return "", errNotLinux
}

func mountBPF(string) error {
	return errNotLinux
}
