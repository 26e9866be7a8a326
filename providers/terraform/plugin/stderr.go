package plugin

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	keptLines = 24
	keptWidth = 300
)

var (
	logLine   = regexp.MustCompile(`^\{"@|^[0-9/:. TZ+-]*\[(TRACE|DEBUG|INFO|WARN)\]`)
	panicLine = regexp.MustCompile(`^(panic|fatal error): `)
)

// crashOutput keeps what explains a provider's death: the start of a Go panic, or else the last lines that it wrote.
type crashOutput struct {
	mu       sync.Mutex
	lines    []string
	partial  []byte
	panicked bool
}

func (w *crashOutput) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for piece := range bytes.Lines(data) {
		// Part of a line could hold part of a secret, which would not be recognised. A long line is dropped whole.
		w.partial = append(w.partial, piece[:min(len(piece), keptWidth+1-len(w.partial))]...)
		if piece[len(piece)-1] == '\n' {
			if len(w.partial) <= keptWidth && !logLine.Match(w.partial) {
				w.keep(strings.TrimRight(string(w.partial), "\r\n"))
			}
			w.partial = w.partial[:0]
		}
	}
	return len(data), nil
}

func (w *crashOutput) keep(line string) {
	if !w.panicked && panicLine.MatchString(line) {
		w.lines, w.panicked = nil, true
	}
	if len(w.lines) == keptLines {
		if w.panicked {
			return
		}
		w.lines = slices.Delete(w.lines, 0, 1)
	}
	w.lines = append(w.lines, line)
}

// quote returns the lines as the end of an error message.
func (w *crashOutput) quote() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.lines) == 0 {
		return ""
	}
	return "; it wrote:\n  " + strings.Join(w.lines, "\n  ")
}
