package sheet

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestTextStaysTextInASpreadsheet(t *testing.T) {
	g := NewWithT(t)
	for _, text := range []string{"=1+1", "+1", "-1", "@SUM(A1)", " =1", "007", "1e23456", "1.10", "12-3", "2026-01-02", "mar1", "1-Mar", "March-1", "1.2.25", "TRUE", "'quoted"} {
		g.Expect(AsText(text)).To(Equal("'" + text))
	}
	for _, text := range []string{"", "1.34.3", "c-1e23456", "eu-central-1", "12345678-1234-1234-1234-123456789012"} {
		g.Expect(AsText(text)).To(Equal(text))
	}
	g.Expect(AsText("\t=1\r")).To(Equal(`\t=1\r`))
}
