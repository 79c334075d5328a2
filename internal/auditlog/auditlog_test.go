package auditlog_test

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kyma-project/kim/internal/auditlog"
)

func TestChoose(t *testing.T) {
	sorts := map[string]string{
		"a-pending":   `{spec: {regions: [here]}, status: {state: Pending}}`,
		"b-elsewhere": `{spec: {regions: [there]}, status: {state: SiemApproved}}`,
		"c-theirs":    `{spec: {regions: [here], assignedToRuntimeID: other}, status: {state: SiemApproved}, metadata: {labels: {reserved-for-runtime-id: us}}}`,
		"d-promised":  `{spec: {regions: [here]}, status: {state: SiemApproved}, metadata: {labels: {reserved-for-runtime-id: other}}}`,
		"e-orphan":    `{spec: {regions: [here], assignedToRuntimeID: us, orphaned: true}, status: {state: SiemApproved}}`,
		"f-broken":    `{spec: {regions: [here]}, status: {state: UnrecoverableError}, metadata: {labels: {reserved-for-runtime-id: us}}}`,
		"g-free":      `{spec: {regions: [there, here]}, status: {state: RegistrationReady}}`,
		"h-free":      `{spec: {regions: [here]}, status: {state: SiemApproved}}`,
		"i-reserved":  `{spec: {regions: [here]}, status: {state: SiemApproved}, metadata: {labels: {reserved-for-runtime-id: us}}}`,
		"j-assigned":  `{spec: {regions: [here], assignedToRuntimeID: us}, status: {state: Assigned}}`,
	}
	g := NewWithT(t)
	var order []string
	for {
		var all []auditlog.AuditLog
		for name, text := range sorts {
			object := &unstructured.Unstructured{}
			g.Expect(yaml.Unmarshal([]byte(text), &object.Object)).To(Succeed())
			object.SetName(name)
			all = append(all, auditlog.AuditLog{Unstructured: object})
		}
		chosen, found := auditlog.Choose(all, "us", "here")
		if !found {
			break
		}
		order = append(order, chosen.GetName())
		delete(sorts, chosen.GetName())
	}
	g.Expect(order).To(Equal([]string{"j-assigned", "i-reserved", "g-free", "h-free"}))
}
