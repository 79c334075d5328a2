package v1

import (
	stdjson "encoding/json"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/s2"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

// As Go values, the histories of 10,000 Runtimes would take a quarter of the operator's memory, and few of its readers need them.

type packedHistory struct {
	History []Operation
	Events  []HistoryEvent
}

// PackHistory moves History and Events into PackedHistory, compressed.
func (s *RuntimeStatus) PackHistory() error {
	if len(s.History)+len(s.Events) == 0 {
		return nil
	}
	text, err := json.Marshal(packedHistory{s.History, s.Events}, json.OmitZeroStructFields(true))
	if err == nil {
		s.PackedHistory, s.History, s.Events = string(s2.Encode(nil, text)), nil, nil
	}
	return err
}

// Unpacked returns the status with its History and its Events in place. It shares all else with this one.
func (s RuntimeStatus) Unpacked() RuntimeStatus {
	if s.PackedHistory == "" {
		return s
	}
	var packed packedHistory
	// PackHistory has written it in this process, so neither step can fail.
	text, err := s2.Decode(nil, []byte(s.PackedHistory))
	utilruntime.Must(err)
	utilruntime.Must(json.Unmarshal(text, &packed))
	s.PackedHistory, s.History, s.Events = "", append(packed.History, s.History...), append(packed.Events, s.Events...)
	return s
}

// Unpack readies a copy from the cache for an edit.
func (r *Runtime) Unpack() {
	r.Status = r.Status.Unpacked()
}

// MarshalJSON loses no history that is still packed.
func (s RuntimeStatus) MarshalJSON() ([]byte, error) {
	return stdjson.Marshal(plainStatus(s.Unpacked()))
}
