package aggregator

import (
	"encoding/json"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/utils/ptr"
)

// ReportPath serves the Report to anybody who may list Nodes.
const ReportPath = "/mizar/v1/partitions"

// Report says how the resource partitions are.
type Report struct {
	Partitions []PartitionReport `json:"partitions"`
	// DuplicateNodes are the names that more than one partition uses.
	DuplicateNodes []string `json:"duplicateNodes,omitempty"`
}

// PartitionReport says how one is.
type PartitionReport struct {
	Name  string `json:"name"`
	Nodes int    `json:"nodes"`
	// Unreachable is the cause for which its Nodes may be out of date.
	Unreachable string `json:"unreachable,omitempty"`
}

func (a *Aggregator) report() Report {
	report := Report{DuplicateNodes: a.nodes.duplicates()}
	for _, s := range a.sources {
		report.Partitions = append(report.Partitions, PartitionReport{s.name, len(s.informer.GetStore().ListKeys()), ptr.Deref(s.failure.Load(), "")})
	}
	return report
}

func (a *Aggregator) serveReport(w http.ResponseWriter, r *http.Request) error {
	if err := a.authorize(r, "list", ""); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(a.report())
}

var (
	partitionUp    = prometheus.NewDesc("mizar_partition_up", "Whether the last request to a resource partition succeeded.", []string{"partition"}, nil)
	partitionNodes = prometheus.NewDesc("mizar_partition_nodes", "The Nodes of a resource partition.", []string{"partition"}, nil)
	duplicateNodes = prometheus.NewDesc("mizar_duplicate_nodes", "Names of Nodes that more than one resource partition uses.", nil, nil)
)

// Describe implements prometheus.Collector.
func (a *Aggregator) Describe(descriptions chan<- *prometheus.Desc) {
	prometheus.DescribeByCollect(a, descriptions)
}

// Collect turns the Report into metrics.
func (a *Aggregator) Collect(metrics chan<- prometheus.Metric) {
	report := a.report()
	metrics <- prometheus.MustNewConstMetric(duplicateNodes, prometheus.GaugeValue, float64(len(report.DuplicateNodes)))
	for _, partition := range report.Partitions {
		up := 0.0
		if partition.Unreachable == "" {
			up = 1
		}
		metrics <- prometheus.MustNewConstMetric(partitionUp, prometheus.GaugeValue, up, partition.Name)
		metrics <- prometheus.MustNewConstMetric(partitionNodes, prometheus.GaugeValue, float64(partition.Nodes), partition.Name)
	}
}
