package term

import (
	"strings"
	"sync"
)

// Progress is a bar on a terminal, and nothing anywhere else. It may be used from several goroutines.
type Progress struct {
	screen *Screen
	title  string

	mu          sync.Mutex
	done, total int
}

// NewProgress shows nothing before the first step.
func (s *Screen) NewProgress(title string, total int) *Progress {
	return &Progress{screen: s, title: title, total: total}
}

// Step counts one more as done.
func (p *Progress) Step() {
	const width = 30
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done++
	if filled := min(width, width*p.done/p.total); p.screen.terminal {
		p.screen.Write("\r%s %s%s %s/%s", p.title, strings.Repeat("█", filled), strings.Repeat("░", width-filled), p.done, p.total)
	}
}

// End erases the bar.
func (p *Progress) End() {
	if p.screen.terminal {
		p.screen.Write("\r\x1b[K")
	}
}
