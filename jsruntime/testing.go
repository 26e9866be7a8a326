package jsruntime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/dop251/goja"
	"github.com/rogpeppe/go-internal/diff"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language/mock"
	"github.com/cairn/cairn/engine/suite"
	"github.com/cairn/cairn/state/resource"
)

const (
	// loadTimeLimit bounds a test file's top level.
	loadTimeLimit = 2 * time.Minute
	// timeoutGrace is how long past its timeout a test may block the event loop, before its file is ended.
	timeoutGrace = 5 * time.Second
)

// TestOptions is the project that tests run in.
type TestOptions struct {
	Options
	// Entry and TSConfig are as in the program's Source. They say which tsconfig the tests are built under.
	Entry, TSConfig string
	// Project and Program are what runProgram runs.
	Project string
	Program func() (engine.Program, error)
	// Config adds the project's defaults to the config that a test gives, and checks it.
	Config func(map[string]resource.Value) (map[string]resource.Value, error)
	// Filter, if set, picks tests by their full names.
	Filter *regexp.Regexp
}

// tester runs one test file. Any goroutine may call log, askMocks and deploy. The rest belongs to the event loop.
type tester struct {
	run     *run
	monitor *mock.Monitor
	options TestOptions
	// stack is the SDK's host/stack, which setMocks changes.
	stack *goja.Object
	// mocks is what setMocks was given, or nil.
	mocks goja.Value

	results  []suite.Test
	current  suite.Test
	started  time.Time
	watchdog *time.Timer
	finished bool
	// abandoned counts the requests that earlier tests gave up on, which this one need not wait for.
	abandoned int

	mu   sync.Mutex
	logs []string
}

var errFinished = errors.New("the tests have finished")

// Test runs a file of unit tests in a fresh runtime. Whatever is wrong with the file is a failed test.
func Test(ctx context.Context, file string, options TestOptions) []suite.Test {
	t := &tester{options: options, current: suite.Test{Name: "(loading the file)"}, started: time.Now()}
	bundle, err := Source{Dir: options.Dir, Entry: options.Entry, TSConfig: options.TSConfig}.buildTest(file)
	if err == nil {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		t.watchdog = time.AfterFunc(loadTimeLimit, func() {
			cancel(errors.New("it ran past its timeout without a pause, so the rest of the file was not run"))
		})
		defer t.watchdog.Stop()
		t.prepare(ctx, bundle)
		err = t.run.execute(t.runTests)
	}
	if err != nil {
		t.end(suite.Failed, err)
	}
	return t.results
}

func (t *tester) prepare(ctx context.Context, bundle *Bundle) {
	// These are the names that Pulumi's mocks start with.
	info := engine.Info{
		Organization: "organization", Project: "project", Stack: "stack", Config: map[string]resource.Value{},
	}
	t.monitor = &mock.Monitor{Run: info, Logged: t.log}
	t.run = newRun(ctx, bundle, t.options.Options, t.monitor)
	t.useMocks(t.monitor, func() goja.Value { return t.mocks }, false, t.run.loop.Fail)

	stack := t.run.stack.bindings()
	stack["config"] = t.config
	stack["testing"] = t.run.vm.Object(bindings{"setMocks": t.setMocks, "setConfig": t.setConfig})
	t.stack = t.run.sdk.setHostModule("stack", stack)
	t.run.sdk.setHostModule("testing", bindings{
		"matches": func(name string) bool { return t.options.Filter == nil || t.options.Filter.MatchString(name) },
		"begin":   t.begin,
		"end":     func(status suite.Status, thrown goja.Value) { t.end(status, t.faultOf(status, thrown)) },
		"allow":   t.allow,
		"busy":    func() bool { return t.run.loop.Counts().Requests > t.abandoned },
		"finish": func() {
			t.finished = true
			t.run.loop.Fail(errFinished)
		},
		"diff":       diffLines,
		"runProgram": t.runProgram,
	})
}

// runTests loads the file and runs its tests. What is thrown outside a test's own calls, as in an apply callback, stops
// the loop; it is then handed to the running test, and the loop goes on.
func (t *tester) runTests() error {
	r := t.run
	callRunner := func(name string, args ...goja.Value) {
		r.vm.Invoke(r.sdk.load("globals/testing/runner").Get(name), args...)
	}
	r.loop.Later(func() { r.vm.Invoke(r.sdk.load("globals/testing/api").Get("install")) })
	r.start()
	if err := r.loop.Drain(); err != nil {
		return err
	}
	r.loop.Later(func() { callRunner("runAll") })
	for {
		err := r.loop.Drain()
		switch {
		case t.finished:
			return nil
		case r.loop.Context().Err() != nil:
			return context.Cause(r.loop.Context())
		case err == nil:
			err = errors.New("it waits for something that will never come: " +
				"a promise, an unknown Output, or a call of done")
		}
		r.loop.ClearFailures()
		r.loop.Later(func() { callRunner("abort", t.toThrow(err)) })
	}
}

// failure is a Go error on its way through JavaScript, which keeps its place in the source.
type failure struct{ err error }

const failureKey = "__cairnFailure"

// toThrow returns an Error that holds a Go error, which faultOf takes out again.
func (t *tester) toThrow(err error) *goja.Object {
	message := err.Error()
	if fault, ok := errors.AsType[*event.ProgramError](err); ok {
		message = fault.Message
	}
	thrown := t.run.vm.NewError(message)
	held := t.run.vm.ToValue(&failure{err})
	t.run.vm.Rethrow(thrown.DefineDataProperty(failureKey, held, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	return thrown
}

func (t *tester) faultOf(status suite.Status, thrown goja.Value) error {
	if status != suite.Failed {
		return nil
	}
	if object, ok := thrown.(*goja.Object); ok && object.Get(failureKey) != nil {
		return object.Get(failureKey).Export().(*failure).err
	}
	return t.run.faults.explain(t.run.vm.Exception(thrown))
}

func (t *tester) begin(name string) {
	t.current, t.started, t.abandoned = suite.Test{Name: name}, time.Now(), t.run.loop.Counts().Requests
}

// allow sets the time that the running hook or test has left. 0 is no limit.
func (t *tester) allow(milliseconds float64) {
	t.watchdog.Stop()
	if milliseconds > 0 {
		t.watchdog.Reset(time.Duration(min(milliseconds, 1<<31))*time.Millisecond + timeoutGrace)
	}
}

func (t *tester) end(status suite.Status, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.current.Status, t.current.Duration = status, time.Since(t.started)
	t.current.Logs, t.logs = t.logs, nil
	if err != nil {
		fault, _ := errors.AsType[*event.ProgramError](err)
		message := strings.ReplaceAll(err.Error(), t.options.Dir+string(filepath.Separator), "")
		t.current.Failure = cmp.Or(fault, &event.ProgramError{Message: message})
	}
	t.results = append(t.results, t.current)
}

func (t *tester) log(severity event.Severity, message string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if severity != event.Info {
		message = fmt.Sprintf("%s: %s", severity, message)
	}
	t.logs = append(t.logs, message)
}

// diffLines returns the lines that differ, with a few around them.
func diffLines(expected, actual string) string {
	unified := diff.Diff("expected", []byte(expected+"\n"), "actual", []byte(actual+"\n"))
	var lines []string
	for line := range strings.Lines(string(unified)) {
		if strings.HasPrefix(line, "@@") {
			line = " ...\n"
		}
		lines = append(lines, line[:1]+" "+line[1:])
	}
	if len(lines) == 0 {
		return ""
	}
	const headerLines = 4 // three that name the texts, and the first "@@"
	return "- expected\n+ actual\n\n" + strings.TrimRight(strings.Join(lines[headerLines:], ""), "\n")
}
