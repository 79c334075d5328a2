package ownership_test

import (
	"testing"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/ownership"
)

func TestWhoMayAdopt(t *testing.T) {
	shootWith := func(name, id string) *gardener.Shoot {
		return &gardener.Shoot{ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{kimv1.AnnotationShootRuntimeID: id}}}
	}
	claim := func(name, id string, live *gardener.Shoot, provisioned bool) ownership.Claim {
		rt := &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{kimv1.LabelRuntimeID: id}}}
		rt.Spec.Shoot.Name, rt.Status.ProvisioningCompleted = live.Name, provisioned
		return ownership.Claim{Runtime: rt, Shoot: live}
	}
	marked, unmarked, elsewhere := shootWith("c-1", "id"), shootWith("c-1", ""), shootWith("c-1", "")
	elsewhere.Spec.Region = "other"
	for name, c := range map[string]struct {
		claim   ownership.Claim
		others  []ownership.Claim
		refusal string
	}{
		"an unmarked Shoot":             {claim: claim("a", "id", unmarked, false)},
		"one of two equal claims":       {claim: claim("a", "id", marked, true), others: []ownership.Claim{claim("b", "id", marked, true)}},
		"a relabelled Runtime":          {claim: claim("a", "new", marked, true)},
		"the rival of a relabelled one": {claim: claim("b", "id", marked, false), others: []ownership.Claim{claim("a", "new", marked, true)}},
		"the rival of a clear owner":    {claim("b", "id", marked, false), []ownership.Claim{claim("a", "id", marked, true)}, "clearly belongs to the Runtime a"},
		"a stranger to an orphan":       {claim("b", "other", marked, false), nil, "only a Runtime with that ID"},
		"an ID that has another Shoot":  {claim("a", "id", unmarked, true), []ownership.Claim{claim("b", "id", shootWith("c-2", "id"), true)}, "has the runtime ID id too"},
		"a Shoot in another region":     {claim("a", "id", elsewhere, false), nil, "the Runtime asks for"},
		"a Runtime without an ID":       {claim("a", "", unmarked, true), nil, "is missing"},
	} {
		want := Succeed()
		if c.refusal != "" {
			want = MatchError(ContainSubstring(c.refusal))
		}
		NewWithT(t).Expect(ownership.CheckAdoption(ownership.Evidence{Claim: c.claim, Others: c.others})).To(want, name)
	}
}
