package provider

import (
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cli/output"
	"github.com/cairn/cairn/engine/event"
)

func TestDownloadBarIsDrawnOnlyOnATerminal(t *testing.T) {
	for terminal, want := range map[bool]string{
		false: "Downloading a\nDownloading b\n",
		true: "Downloading a\n\r  " + strings.Repeat("█", 15) + strings.Repeat("░", 15) + "  50% of 4.0 MB" +
			"\r  " + strings.Repeat("█", 30) + " 100% of 4.0 MB\nDownloading b\n\r  3 MB\n",
	} {
		var screen strings.Builder
		bar := &downloadBar{to: output.NewPrinter(&screen)}
		bar.to.Terminal = terminal
		for _, done := range []int64{2e6, 2e6 + 1, 4e6} {
			bar.event(event.Event{Kind: event.Progress, Message: "a", Done: done, Total: 4e6})
		}
		bar.event(event.Event{Kind: event.Progress, Message: "b", Done: 3e6, Total: -1})
		bar.end()
		if screen.String() != want {
			t.Errorf("got %q, want %q", screen.String(), want)
		}
	}
}
