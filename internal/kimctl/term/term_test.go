package term

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestColumnsStayStraightInColour(t *testing.T) {
	var out strings.Builder
	(&Screen{w: &out, colour: true}).Table("STATE NAME", [][]any{{Red.Of("Bad"), "one"}})
	NewWithT(t).Expect(out.String()).To(Equal("STATE   NAME\n\x1b[31mBad\x1b[0m     one\n"))
}
