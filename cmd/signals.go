package cmd

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/cairn/cairn/cmd/internal/cli/process"
)

// watchSignals calls stop at the first signal, and closes proc.Abort at the second. A third kills the process as
// usual, which the journal is made to survive.
func watchSignals(proc *process.Process, stop func()) {
	// A closed pipe, as in `cairn up | head`, must not end a deploy.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	say := func(text string) {
		if !proc.ScreenTaken() {
			proc.Err.Say(text)
		}
	}
	go func() {
		<-signals
		stop()
		say("Stopping. Steps that are running will finish and be recorded; interrupt again to cut them short.")
		// A closing terminal sends its hang-up more than once.
		for <-signals == syscall.SIGHUP {
			continue
		}
		close(proc.Abort)
		say("Asking providers to stop.")
		signal.Stop(signals)
	}()
}
