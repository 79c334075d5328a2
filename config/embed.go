// Package config carries the manifests, so that tests and the sandbox run on the very files that get installed.
package config

import "embed"

// Files holds the directories beside this file.
//
//go:embed */*
var Files embed.FS
