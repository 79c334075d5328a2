package aggregator

import (
	"cmp"
	"net/netip"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
)

func (f format) tableOf(nodes []*corev1.Node, version string) *metav1.Table {
	table := &metav1.Table{TypeMeta: metav1.TypeMeta{APIVersion: "meta.k8s.io/v1", Kind: "Table"}, ListMeta: metav1.ListMeta{ResourceVersion: version}}
	for _, column := range []string{"Name", "Status", "Partition", "Age", "Internal-IP"} {
		table.ColumnDefinitions = append(table.ColumnDefinitions, metav1.TableColumnDefinition{Name: column, Type: "string"})
	}
	table.ColumnDefinitions[0].Format, table.ColumnDefinitions[4].Priority = "name", 1
	for _, node := range nodes {
		status, partition := "NotReady", partitionOf(node)
		if IsReady(node) {
			status = "Ready"
		}
		if node.Spec.Unschedulable {
			status += ",SchedulingDisabled"
		}
		if others := node.Annotations[api.AnnotationDuplicateIn]; others != "" {
			partition += " (duplicate in " + others + ")"
		}
		metadata := meta.AsPartialObjectMetadata(node)
		metadata.TypeMeta = metav1.TypeMeta{APIVersion: "meta.k8s.io/v1", Kind: "PartialObjectMetadata"}
		row := metav1.TableRow{
			Cells:  []any{node.Name, status, partition, duration.HumanDuration(time.Since(node.CreationTimestamp.Time)), cmp.Or(InternalIPv4(node), "<none>")},
			Object: runtime.RawExtension{Object: metadata},
		}
		if f.wholeRows {
			row.Object.Object = format{}.node(node)
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

// InternalIPv4 is empty if a Node has none.
func InternalIPv4(node *corev1.Node) string {
	for _, candidate := range node.Status.Addresses {
		if address, err := netip.ParseAddr(candidate.Address); err == nil && candidate.Type == corev1.NodeInternalIP && address.Is4() && address.IsGlobalUnicast() {
			return address.String()
		}
	}
	return ""
}

// IsReady reads a Node's Ready condition.
func IsReady(node *corev1.Node) bool {
	for _, condition := range node.Status.Conditions {
		if condition.Type == corev1.NodeReady {
			return condition.Status == corev1.ConditionTrue
		}
	}
	return false
}
