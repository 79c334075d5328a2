package calendar_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/calendar"
)

func read(g *WithT, spec string) (*calendar.Calendar, error) {
	stored := make([]kimv1.RolloutCalendar, 1)
	stored[0].Name = "test"
	g.Expect(yaml.UnmarshalStrict([]byte("{"+spec+"}"), &stored[0].Spec)).To(Succeed())
	all, err := calendar.ReadAll(stored)
	return append(all, nil)[0], err
}

// In Berlin, the clocks go from 02:00 to 03:00 on Sunday, 31 March 2030, and from 03:00 back to 02:00 on Sunday, 27 October.
func TestWhenAnUpdateMayNextStart(t *testing.T) {
	const (
		office  = `hours: [{days: [Monday, Tuesday, Wednesday, Thursday], start: "08:00", end: "16:00"}]`
		night   = `hours: [{days: [Saturday], start: "22:00", end: "06:00", overnight: true}]`
		skipped = `hours: [{days: [Sunday], start: "02:15", end: "02:45"}]`
		yearEnd = `freezes: [{start: 2030-12-20, end: 2031-01-06}]`
	)
	for _, c := range []struct{ name, spec, now, want string }{
		{"inside the hours", office, "2030-01-10T15:59:00+01:00", "2030-01-10T15:59:00+01:00"},
		{"not on a Friday", office, "2030-01-10T16:00:00+01:00", "2030-01-14T08:00:00+01:00"},
		{"over the start of summer time", office, "2030-03-29T09:00:00+01:00", "2030-04-01T08:00:00+02:00"},
		{"over its end", office, "2030-10-25T09:00:00+02:00", "2030-10-28T08:00:00+01:00"},
		{"past midnight", night, "2030-01-13T05:59:00+01:00", "2030-01-13T05:59:00+01:00"},
		{"not before the day's own start", night, "2030-01-12T01:00:00+01:00", "2030-01-12T22:00:00+01:00"},
		{"a short night ends at 06:00 too", night, "2030-03-31T06:00:00+02:00", "2030-04-06T22:00:00+02:00"},
		{"and so does a long one", night, "2030-10-27T05:30:00+01:00", "2030-10-27T05:30:00+01:00"},
		{"hours that summer time skips", skipped, "2030-03-31T01:00:00+01:00", "2030-04-07T02:15:00+02:00"},
		{"hours that it repeats", skipped, "2030-10-27T02:50:00+02:00", "2030-10-27T02:15:00+01:00"},
		{"a Friday begins at the local midnight", `hours: [{days: [Thursday]}]`, "2030-01-10T23:30:00Z", "2030-01-17T00:00:00+01:00"},
		{"before a freeze", yearEnd, "2030-12-19T23:59:00+01:00", "2030-12-19T23:59:00+01:00"},
		{"its last day is in it", yearEnd, "2030-12-20T00:00:00+01:00", "2031-01-07T00:00:00+01:00"},
		{"the hours count after it", office + ", " + yearEnd, "2030-12-23T09:00:00+01:00", "2031-01-07T08:00:00+01:00"},
		{"a freeze that ends in the skipped hour", `freezes: [{start: 2030-03-30, end: "2030-03-31T02:30"}]`, "2030-03-30T12:00:00+01:00", "2030-03-31T03:00:00+02:00"},
	} {
		g := NewWithT(t)
		berlin, err := read(g, "timeZone: Europe/Berlin, "+c.spec)
		g.Expect(err).NotTo(HaveOccurred())
		now, err := time.Parse(time.RFC3339, c.now)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(time.Parse(time.RFC3339, c.want)).To(BeTemporally("==", berlin.Next(now)), c.name)
		g.Expect(berlin.Objection(now)).To(WithTransform(func(text string) bool { return text == "" }, Equal(c.now == c.want)), c.name)
	}
}

func TestNextIsWhatAPersonWhoWatchesTheClockFinds(t *testing.T) {
	const tick = 15 * time.Minute
	g, random := NewWithT(t), rand.New(rand.NewPCG(1, 1))
	for range 300 {
		name := []string{"Europe/Berlin", "America/New_York", "America/Santiago", "Australia/Lord_Howe", "Asia/Kolkata"}[random.IntN(5)]
		zone, err := time.LoadLocation(name)
		g.Expect(err).NotTo(HaveOccurred())
		now := time.Date(2030, time.Month(1+random.IntN(12)), 1, 0, 0, 0, 0, time.UTC)
		if _, change := now.In(zone).ZoneBounds(); !change.IsZero() {
			now = change.Add(-time.Duration(random.IntN(200)) * tick)
		}
		days := []time.Weekday{time.Sunday, time.Weekday(random.IntN(7))}
		start, end := random.IntN(24), random.IntN(23)
		if end >= start {
			end++
		}
		c, err := read(g, fmt.Sprintf(`timeZone: %s, hours: [{days: [%s, %s], start: "%02d:30", end: "%02d:30"}]`, name, days[0], days[1], start, end))
		g.Expect(err).NotTo(HaveOccurred())
		open := func(moment time.Time) bool {
			local := moment.In(zone)
			minute, today, yesterday := local.Hour()*60+local.Minute()-30, slices.Contains(days, local.Weekday()), slices.Contains(days, (local.Weekday()+6)%7)
			if start < end {
				return today && minute >= start*60 && minute < end*60
			}
			return today && minute >= start*60 || yesterday && minute < end*60
		}
		want := now
		for !open(want) {
			want = want.Add(tick)
		}
		g.Expect(c.Next(now)).To(BeTemporally("==", want), "%s, %v from %d to %d, at %s", name, days, start, end, now)
	}
}

func TestACalendarThatCannotBeReadIsNamed(t *testing.T) {
	g := NewWithT(t)
	g.Expect(read(g, "timeZone: Europe/Berln")).Error().To(MatchError(ContainSubstring("the RolloutCalendar test: spec.timeZone: unknown time zone Europe/Berln")))
	g.Expect(read(g, "timeZone: UTC, selector: {matchExpressions: [{key: a, operator: Is}]}")).Error().To(MatchError(ContainSubstring("spec.selector")))
}
