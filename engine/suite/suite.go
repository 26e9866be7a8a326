// Package suite finds a project's unit tests, and holds their results. The project's language runs them.
package suite

import (
	"encoding/xml"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/engine/event"
)

// Status is how a test ended.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Test is one test's result. A file that cannot be loaded, or a hook that fails after its tests, has one too.
type Test struct {
	// Name is the titles of the suites around the test, and then its own, joined by spaces.
	Name     string
	Status   Status
	Duration time.Duration
	// Failure is set if the test failed. Its message may end in a diff.
	Failure *event.ProgramError
	// Logs is what the test printed.
	Logs []string
}

// File is the results of one test file, whose Path is relative to the project's folder.
type File struct {
	Path  string
	Tests []Test
}

// Count returns how many tests in files ended in a status.
func Count(status Status, files ...File) (n int) {
	for _, file := range files {
		for _, test := range file.Tests {
			if test.Status == status {
				n++
			}
		}
	}
	return n
}

var (
	// testFile takes in Jest's "a.test.ts" and "a.spec.js", and "a_test.ts" and "ec2tests.ts" as Mocha's users write.
	testFile   = regexp.MustCompile(`([._]test|\.spec|tests)\.[cm]?[jt]s$`)
	sourceFile = regexp.MustCompile(`\.([cm]?[jt]sx?|json|ya?ml)$`)
)

// Discover returns the absolute paths of the test files that paths name, as files or as folders to look in.
func Discover(paths []string) ([]string, error) {
	var files []string
	for _, path := range paths {
		path, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		found := []string{path}
		info, err := os.Stat(path)
		if err == nil && info.IsDir() {
			found, err = walk(path, testFile)
		}
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("no test files in %s: name one like index.test.ts", path)
		}
		files = append(files, found...)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// Fingerprint returns text that changes when a source file below dir is saved, added or removed.
func Fingerprint(dir string) string {
	paths, _ := walk(dir, sourceFile) // a folder that goes away changes the text too
	var text strings.Builder
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(&text, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return text.String()
}

func walk(dir string, wanted *regexp.Regexp) ([]string, error) {
	var found []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && wanted.MatchString(entry.Name()):
			found = append(found, filepath.Join(dir, path))
		}
		return nil
	})
	return found, err
}

type junitTally struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitTally
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitFailure `xml:"failure"`
	Skipped *struct{}     `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func tally(files ...File) junitTally {
	failed, skipped := Count(Failed, files...), Count(Skipped, files...)
	return junitTally{Count(Passed, files...) + failed + skipped, failed, skipped}
}

// WriteJUnit writes results as JUnit XML, with a suite for each file.
func WriteJUnit(w io.Writer, files []File) error {
	report := struct {
		XMLName xml.Name `xml:"testsuites"`
		junitTally
		Suites []junitSuite `xml:"testsuite"`
	}{junitTally: tally(files...)}
	for _, file := range files {
		suite := junitSuite{Name: file.Path, junitTally: tally(file)}
		for _, test := range file.Tests {
			c := junitCase{
				Name: test.Name, Class: file.Path, Time: fmt.Sprintf("%.3f", test.Duration.Seconds()),
				Output: strings.Join(test.Logs, "\n"),
			}
			if test.Failure != nil {
				headline, _, _ := strings.Cut(test.Failure.Message, "\n")
				c.Failure = &junitFailure{headline, test.Failure.Error()}
			} else if test.Status == Skipped {
				c.Skipped = &struct{}{}
			}
			suite.Cases = append(suite.Cases, c)
		}
		report.Suites = append(report.Suites, suite)
	}
	data, err := xml.MarshalIndent(report, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	}
	return err
}
