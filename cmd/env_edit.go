package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/mattn/go-shellwords"
	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/environment"
)

func (a *app) envEditCommand() *cobra.Command {
	var file string
	c := &cobra.Command{
		Use: "edit NAME", Short: "Edit an environment's YAML in $EDITOR, or replace it from a file", Args: takes(1, 1),
		Long: "Secrets stay sealed while you edit. Text typed after `fn::secret:` is sealed when the definition is saved.",
	}
	c.RunE = a.onEnvironment(false, func(ctx context.Context, e envCall) error {
		if file == "" {
			return a.editDefinition(ctx, e)
		}
		definition, err := a.readDefinition(ctx, file)
		if err != nil {
			return err
		}
		return e.Write(ctx, e.Name, definition, 0)
	})
	c.Flags().StringVarP(&file, "file", "f", "", "take the definition from this `file`, or - for standard input")
	return c
}

// editor returns the words of the user's editor command.
func (a *app) editor() ([]string, error) {
	words, err := shellwords.Parse(a.env.First("VISUAL", "EDITOR"))
	switch {
	case err != nil:
		return nil, fmt.Errorf("VISUAL or EDITOR is not a command: %w", err)
	case len(words) > 0:
		return words, nil
	case runtime.GOOS == "windows":
		return []string{"notepad"}, nil
	default:
		return []string{"vi"}, nil
	}
}

// editDefinition offers the editor again after a fault, so that no typing is lost. The draft may hold secrets in
// clear, so it is never left behind.
func (a *app) editDefinition(ctx context.Context, e envCall) error {
	if !a.interactive() {
		return errors.New("there is no terminal for an editor; pass --file")
	}
	revision, err := e.Read(ctx, e.Ref)
	if err := cmp.Or(err, e.ReadOnly); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "cairn-edit-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	draft := filepath.Join(dir, "environment.yaml")
	if err := os.WriteFile(draft, []byte(revision.Definition), 0o600); err != nil {
		return err
	}
	words, err := a.editor()
	if err != nil {
		return err
	}
	for base := revision.Number; ; {
		editor := exec.Command(words[0], append(words[1:], draft)...)
		editor.Env, editor.Stdin, editor.Stdout, editor.Stderr = a.env.WithoutCredentials(), a.in, a.out.Writer, a.err.Writer
		if err := editor.Run(); err != nil {
			return fmt.Errorf("the editor failed, so nothing was saved: %w", err)
		}
		definition, err := a.readDefinition(ctx, draft)
		if err == nil {
			err = e.Write(ctx, e.Name, definition, base)
		}
		if err == nil {
			return nil
		}
		question := "Edit it again?"
		if a.err.report(err); errors.Is(err, environment.ErrChanged) {
			base, question = 0, "Edit it again, and save it over the other change?"
		}
		if err := a.confirm(ctx, false, question); err != nil {
			return err
		}
	}
}
