package v1_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

func TestWhichValuesAskForSomething(t *testing.T) {
	for value, asks := range map[string]bool{
		"true": true, "INC-2": true, "1": true, "INC-1": false, "": false, "false": false, "False": false, "no": false, "0": false, "True": false,
	} {
		rt := &kimv1.Runtime{}
		rt.Annotations = map[string]string{kimv1.AnnotationRotateCA: value}
		rt.Status.ServedRequests = []kimv1.ServedRequest{{Annotation: kimv1.AnnotationRotateCA, Token: "INC-1"}, {Annotation: kimv1.AnnotationRetry, Token: "INC-2"}}
		NewWithT(t).Expect(rt.Requested(kimv1.AnnotationRotateCA)).To(Equal(asks), value)
	}
}

func TestTheLatestTokensAreRemembered(t *testing.T) {
	var served []kimv1.ServedRequest
	for i := range 30 {
		served = kimv1.MergeServed(served, []kimv1.ServedRequest{{Token: fmt.Sprint(i)}})
	}
	g := NewWithT(t)
	g.Expect(served).To(And(HaveLen(20), ContainElement(HaveField("Token", "10"))))
	g.Expect(kimv1.MergeServed(served[:5], served)).To(Equal(served))
	other := []kimv1.ServedRequest{{Annotation: kimv1.AnnotationRotateCA, Token: "leak"}}
	g.Expect(kimv1.MergeServed(other, served)).To(And(HaveLen(21), ContainElement(other[0])))
}
