package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/state/userfile"
)

const maxTerraformState = 256 << 20

func (a *app) importTerraform(ctx context.Context, s *auto.Stack, name string, flags importFlags) error {
	data, err := a.readInput(ctx, name, "the state", maxTerraformState)
	if err == nil {
		data, err = userfile.Text(name, data)
	}
	if err != nil {
		return err
	}
	found, err := s.PreviewImportTerraform(ctx, data, auto.ImportTerraformOptions{Protect: flags.protect, Events: a.messages()})
	if err != nil {
		return err
	}
	a.showTerraform(found)
	if flags.previewOnly {
		_, err := fmt.Fprint(a.out, found.Code)
		return err
	}

	program := filepath.Join(s.Project.Dir, "index.ts")
	if flags.out != "" {
		program = a.path(flags.out)
	}
	if existing, err := os.ReadFile(program); flags.code && len(existing) > 0 && string(existing) != found.Code {
		return fmt.Errorf("%s holds other code; move it away, name another file with --out, or keep it with --generate-code=false", program)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	confirmed, err := a.approve(ctx, s, flags.yes, fmt.Sprintf("Record %s in %s?", count(len(found.Records), "resource"), s))
	if err != nil {
		return err
	}
	// The program comes first: records without it would be deleted by the next up.
	if flags.code {
		if err := os.WriteFile(program, []byte(found.Code), 0o644); err != nil {
			return err
		}
		a.err.sayf("Wrote %s.", cmp.Or(flags.out, "index.ts"))
	}
	update, err := s.ImportTerraform(ctx, found, auto.EditOptions{Message: flags.message, Confirm: confirmed})
	if err != nil {
		return err
	}
	a.err.sayf("Imported as version %d. Check it with `cairn preview`, and stop applying the Terraform state, which still lists these objects.", update.Version)
	return nil
}

func (a *app) showTerraform(found *auto.ImportTerraformPreview) {
	rows := make([][]progress.Span, len(found.Records))
	for i, record := range found.Records {
		rows[i] = []progress.Span{strong(record.URN.Name()), plain(record.URN.Type().Short()), muted(found.Addresses[record.URN])}
	}
	a.err.lines(append(table([]string{"NAME", "TYPE", "IN TERRAFORM"}, rows), nil))
	for _, note := range found.Notes {
		a.err.warn(note)
	}
	if len(found.Secrets) > 0 {
		a.err.sayf("Secret inputs go into the stack's config, sealed: %s.", strings.Join(found.Secrets, ", "))
	}
}
