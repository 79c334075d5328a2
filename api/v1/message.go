package v1

import "strings"

// MessageLimit is the most bytes of a text that a message in a status takes.
const MessageLimit = 4096

// Shorten cuts a text that is longer than the limit in bytes, and marks the cut.
func Shorten(text string, limit int) string {
	const mark = "…"
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(mark)], "") + mark
}
