// Package release names the version of a program.
package release

import "runtime/debug"

// Version is the one that the linker has set. After a plain 'go install' there is none, and Go has recorded the module's.
func Version(linked string) string {
	if linked != "" {
		return linked
	}
	if built, ok := debug.ReadBuildInfo(); ok && built.Main.Version != "" && built.Main.Version != "(devel)" {
		return built.Main.Version
	}
	return "devel"
}
