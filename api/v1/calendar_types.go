package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
// +kubebuilder:printcolumn:name="Time zone",type=string,JSONPath=`.spec.timeZone`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`

// RolloutCalendar says when rollouts may start updates on some Runtimes. An update needs the consent of each calendar that selects its Runtime.
type RolloutCalendar struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec RolloutCalendarSpec `json:"spec"`
}

// +kubebuilder:object:root=true

// RolloutCalendarList is a list of RolloutCalendars.
type RolloutCalendarList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []RolloutCalendar `json:"items"`
}

// RolloutCalendarSpec is about all Runtimes, unless it selects some.
// +kubebuilder:validation:XValidation:rule="has(self.hours) || has(self.freezes)",message="set hours, freezes or both"
type RolloutCalendarSpec struct {
	// TimeZone is that of the hours and the freezes, such as Europe/Berlin or UTC.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="self.matches('^[A-Z][A-Za-z0-9_/+-]*$') && self != 'Local' && timestamp('2030-01-01T00:00:00Z').getHours(self) >= 0",message="must be the name of a time zone, such as Europe/Berlin or UTC"
	TimeZone string `json:"timeZone"`
	// Selector picks Runtimes by their labels.
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	// Include narrows that to the Runtimes which match each of its lists.
	Include *RuntimeSelection `json:"include,omitempty"`
	// Exclude takes out the Runtimes which match any of its lists.
	Exclude *RuntimeSelection `json:"exclude,omitempty"`
	// Hours are those in which updates may start. Without any, they may at all times outside the freezes.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=50
	Hours []CalendarHours `json:"hours,omitempty"`
	// Freezes are times in which no update starts.
	// +kubebuilder:validation:MaxItems=200
	Freezes []Freeze `json:"freezes,omitempty"`
}

// Weekday is a day of the week.
// +kubebuilder:validation:Enum=Monday;Tuesday;Wednesday;Thursday;Friday;Saturday;Sunday
type Weekday string

// CalendarHours come again each week.
// +kubebuilder:validation:XValidation:rule="has(self.start) == has(self.end)",message="set both start and end, or neither for whole days"
// +kubebuilder:validation:XValidation:rule="!has(self.start) || !has(self.end) || self.start != self.end",message="start and end must differ; leave both out for whole days"
// +kubebuilder:validation:XValidation:rule="!has(self.start) || !has(self.end) || (self.end < self.start) == (has(self.overnight) && self.overnight)",message="end is before start only for hours that go past midnight, and those need overnight: true"
type CalendarHours struct {
	// Days are those on which the hours begin.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=7
	Days []Weekday `json:"days"`
	// Start is a time of day, such as "08:00".
	// +kubebuilder:validation:MaxLength=8
	// +kubebuilder:validation:XValidation:rule="self.matches('^([01][0-9]|2[0-3]):[0-5][0-9]$')",message="must be a time of day such as 08:00"
	Start string `json:"start,omitempty"`
	// End is a time of day, or "24:00".
	// +kubebuilder:validation:MaxLength=8
	// +kubebuilder:validation:XValidation:rule="self.matches('^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$')",message="must be a time of day such as 16:00"
	End string `json:"end,omitempty"`
	// Overnight says that the end is on the next day. It tells such hours from a start and an end that were mixed up.
	Overnight bool `json:"overnight,omitempty"`
}

// A Freeze is a span of time in which no update starts.
// +kubebuilder:validation:XValidation:rule="(size(self.end) == 10 ? self.end + 'T24:00' : self.end) > (size(self.start) == 10 ? self.start + 'T00:00' : self.start)",message="end must be after start"
type Freeze struct {
	// Start is a day, such as 2030-12-20, or a day with a time, such as 2030-12-20T18:00.
	Start LocalTime `json:"start"`
	// End is written like the start. A day without a time is the last one of the freeze.
	End LocalTime `json:"end"`
	// Reason is shown to whoever waits.
	// +kubebuilder:validation:MaxLength=200
	Reason string `json:"reason,omitempty"`
}

// LocalTime is a day, or a day and a time, in the calendar's time zone.
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:XValidation:rule="self.matches('^[0-9]{4}-[0-9]{2}-[0-9]{2}(T[0-9]{2}:[0-9]{2})?$') && timestamp(size(self) == 10 ? self + 'T00:00:00Z' : self + ':00Z').getFullYear() > 0",message="must be a day such as 2030-12-20, or a day with a time such as 2030-12-20T18:00"
type LocalTime string
