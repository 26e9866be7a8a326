package cmd

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// `go run ./cmd/promises` copies this file into a release and runs it there, so it uses nothing of this package but
// commandTree.

var listCommands = flag.String("list-commands", "", "write today's commands and flags to this file, and check nothing")

func TestPromisedCommands(t *testing.T) {
	root := commandTree()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	today := commandFacts(root)
	slices.Sort(today)
	if *listCommands != "" {
		if err := os.WriteFile(*listCommands, []byte(strings.Join(today, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		return
	}
	lists, _ := filepath.Glob("promises/testdata/*/commands.txt")
	if len(lists) == 0 {
		t.Fatal("no release has been recorded")
	}
	for _, list := range lists {
		text, err := os.ReadFile(list)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			fact := strings.TrimSpace(line)
			if _, holds := slices.BinarySearch(today, fact); !holds && !strings.HasPrefix(fact, "#") {
				t.Errorf("%s promises what is no longer so: %s", list, fact)
			}
		}
	}
}

// commandFacts lists what a script can rely on of a command and those below it, one fact to a line. Hidden and
// inherited flags count like any other.
func commandFacts(c *cobra.Command) []string {
	var facts []string
	add := func(format string, args ...any) {
		facts = append(facts, c.CommandPath()+": "+fmt.Sprintf(format, args...))
	}
	add("is a command")
	for _, alias := range c.Aliases {
		add("has the alias %s", alias)
	}
	const mostArguments = 3
	for n := range mostArguments + 1 {
		if c.Runnable() && c.ValidateArgs(slices.Repeat([]string{"x"}, n)) == nil {
			add("takes %d arguments", n)
		}
	}
	addFlag := func(f *pflag.Flag) {
		add("--%s is a %s, %q by default and %q with no value", f.Name, f.Value.Type(), f.DefValue, f.NoOptDefVal)
		if f.Shorthand != "" {
			add("-%s is --%s", f.Shorthand, f.Name)
		}
	}
	c.InitDefaultHelpFlag()
	c.LocalFlags().VisitAll(addFlag)
	c.InheritedFlags().VisitAll(addFlag)
	for _, child := range c.Commands() {
		facts = append(facts, commandFacts(child)...)
	}
	return facts
}
