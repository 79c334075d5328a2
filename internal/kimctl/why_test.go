package kimctl

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("--until", func(text, want string) {
	until, err := parseUntil(text, now)
	Expect(until.Format(time.RFC3339), err).To(Equal(want))
},
	Entry(nil, "1h30m", "2026-03-01T13:30:00Z"),
	Entry(nil, " 3d ", "2026-03-04T12:00:00Z"),
	Entry(nil, "2026-03-01", "2026-03-01T23:59:59Z"),
	Entry(nil, "2026-03-02T08:00:00+01:00", "2026-03-02T07:00:00Z"),
)
