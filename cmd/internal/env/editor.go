package env

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/mattn/go-shellwords"

	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/prompt"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/environment"
)

// anyRevision, as the base of a write, saves a definition whatever was saved before it.
const anyRevision = 0

// editor lets the operator change a definition in their own text editor.
type editor struct {
	proc *process.Process
	ask  *prompt.Asker
}

// edit works on a draft in a temporary folder. The draft may hold secrets in clear, so it is never left behind.
func (ed editor) edit(ctx context.Context, e target) error {
	if !ed.ask.Interactive() {
		return errors.New("there is no terminal for an editor; pass --file")
	}
	revision, err := e.store.Read(ctx, e.ref)
	if err != nil {
		return err
	}
	if e.store.ReadOnly != nil {
		return e.store.ReadOnly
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
	return ed.editUntilSaved(ctx, e, draft, revision.Number)
}

// editUntilSaved offers the editor again after an error, so that no typing is lost. base is the revision that the
// draft was made from.
func (ed editor) editUntilSaved(ctx context.Context, e target, draft string, base int) error {
	for {
		if err := ed.openFile(draft); err != nil {
			return err
		}
		definition, err := readDefinition(ctx, ed.proc, draft)
		if err == nil {
			err = e.store.Write(ctx, e.ref.Name, definition, base)
		}
		if err == nil {
			return nil
		}
		ed.proc.Err.Report(err)
		question := "Edit it again?"
		if errors.Is(err, environment.ErrChanged) {
			base = anyRevision
			question = "Edit it again, and save it over the other change?"
		}
		if err := ed.ask.Confirm(ctx, false, question); err != nil {
			return err
		}
	}
}

// openFile runs the editor on a file, and waits for it to end.
func (ed editor) openFile(path string) error {
	words, err := editorCommand(ed.proc.Env)
	if err != nil {
		return err
	}
	child := exec.Command(words[0], append(words[1:], path)...)
	child.Env = ed.proc.Env.WithoutCredentials()
	child.Stdin = ed.proc.In
	child.Stdout = ed.proc.Out.Writer
	child.Stderr = ed.proc.Err.Writer
	if err := child.Run(); err != nil {
		return fmt.Errorf("the editor failed, so nothing was saved: %w", err)
	}
	return nil
}

// editorCommand returns the words of the user's editor command.
func editorCommand(variables auto.Env) ([]string, error) {
	words, err := shellwords.Parse(variables.First("VISUAL", "EDITOR"))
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
