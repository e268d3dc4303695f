// Package version says which release a binary is.
package version

import "runtime/debug"

// stamped is set by the linker in a release archive and in the image.
var stamped string

// String returns the stamped version, or else the one that go install recorded.
func String() string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
