package view

import kimv1 "github.com/kyma-project/kim/api/v1"

// Operations is the report of a Runtime's history, the oldest first.
type Operations struct {
	Operations []kimv1.Operation `json:"operations"`
}

// HistoryOf has an empty list for a Runtime without any operation.
func HistoryOf(rt *kimv1.Runtime) Operations {
	return Operations{Operations: append([]kimv1.Operation{}, rt.Status.History...)}
}
