package central

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/client-go/rest"

	"github.com/kyma-project/kim/internal/companions/mizar/aggregator"
)

// readReport asks the aggregator about its resource partitions.
func readReport(ctx context.Context, server rest.Interface) (report aggregator.Report, err error) {
	text, err := server.Get().AbsPath(aggregator.ReportPath).DoRaw(ctx)
	if err != nil {
		return report, fmt.Errorf("asking for %s: %w", aggregator.ReportPath, err)
	}
	err = json.Unmarshal(text, &report)
	return report, err
}

// leftOut says whether the aggregator was started without a partition, whose Nodes are then unknown rather than gone.
func leftOut(ctx context.Context, server rest.Interface, partition string) (bool, error) {
	report, err := readReport(ctx, server)
	return !slices.ContainsFunc(report.Partitions, func(p aggregator.PartitionReport) bool { return p.Name == partition }), err
}
