package bench_test

import (
	"fmt"
	"slices"
	"time"
)

// report prints a figure that has no target.
func (r *rig) report(what string, value float64, unit string) {
	printFigure(what, value, unit, "")
}

// reportTime prints seconds beside their target. A miss does not fail the run, because times depend on the machine.
func (r *rig) reportTime(what string, seconds, target float64) {
	printFigure(what, seconds, "s", verdict("target", seconds, target))
}

// enforce prints a count or an amount of memory beside its limit. A miss fails the run, which goes on to the other figures.
func (r *rig) enforce(what string, value float64, unit string, limit float64) {
	r.b.Helper()
	printFigure(what, value, unit, verdict("limit", value, limit))
	if value > limit {
		r.b.Errorf("%s: %.3f is over the limit of %.4g %s", what, value, limit, unit)
	}
}

func verdict(kind string, value, atMost float64) string {
	if value > atMost {
		return fmt.Sprintf("%s %.4g  MISSED", kind, atMost)
	}
	return fmt.Sprintf("%s %.4g", kind, atMost)
}

func printFigure(what string, value float64, unit, verdict string) {
	fmt.Printf("  %-72s %9.3f %-4s %s\n", what, value, unit, verdict)
}

// memoryLimit is 160 MiB for up to 1,000 Runtimes, and rises in a straight line through 512 MiB for 10,000.
func memoryLimit(runtimes int) float64 {
	return 160 + float64(max(0, runtimes-1000))*(512-160)/9000
}

func median(samples []time.Duration) float64 {
	slices.Sort(samples)
	return samples[len(samples)/2].Seconds()
}
