// Promises writes down the Go API, commands and flags that a release has, as docs/compatibility.md promises them.
// Tests then hold every later commit to those lists. From the top of the repository:
//
//	go run ./cmd/promises COMMIT
package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// commandsTest describes the command line. It needs the unexported root command, so it is run inside the release.
const commandsTest = "cmd/promised_commands_test.go"

// treeTest gives commandsTest the root command. Each release has its own, except the first, which gets firstTree.
const treeTest = "cmd/tree_test.go"

const firstTree = `package cmd

import "github.com/spf13/cobra"

func commandTree() *cobra.Command { return (&app{}).rootCommand() }
`

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: go run ./cmd/promises COMMIT")
		os.Exit(2)
	}
	if err := record(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func record(commit string) error {
	scratch, err := os.MkdirTemp("", "cairn-promises-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	source := filepath.Join(scratch, "source")
	if err := run(".", "git", "clone", "--quiet", "--no-checkout", ".", source); err != nil {
		return err
	}
	if err := run(source, "git", "checkout", "--quiet", "--detach", commit); err != nil {
		return err
	}
	packages, err := load(source)
	if err != nil {
		return err
	}
	commands, err := commandsOf(source)
	if err != nil {
		return err
	}
	header := fmt.Sprintf("# Written by `go run ./cmd/promises %s`. Do not edit.\n", commit)
	api := strings.Join(describePromised(packages), "\n") + "\n"
	folder := filepath.Join("cmd", "promises", "testdata", commit)
	return errors.Join(
		os.MkdirAll(folder, 0o755),
		os.WriteFile(filepath.Join(folder, "api.txt"), []byte(header+api), 0o644),
		os.WriteFile(filepath.Join(folder, "commands.txt"), append([]byte(header), commands...), 0o644),
	)
}

func commandsOf(source string) ([]byte, error) {
	test, err := os.ReadFile(commandsTest)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(source, commandsTest), test, 0o600); err != nil {
		return nil, err
	}
	tree := filepath.Join(source, treeTest)
	if _, err := os.Stat(tree); errors.Is(err, fs.ErrNotExist) {
		if err := os.WriteFile(tree, []byte(firstTree), 0o600); err != nil {
			return nil, err
		}
	}
	list := filepath.Join(source, "commands.txt")
	err = run(source, "go", "test", "./cmd", "-run", "^TestPromisedCommands$", "-list-commands", list)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(list)
}

func run(dir, program string, args ...string) error {
	command := exec.Command(program, args...)
	command.Dir = dir
	if said, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, said)
	}
	return nil
}
