package importing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/output"
	"github.com/cairn/cairn/cmd/internal/cli/view"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/state/userfile"
)

const maxTerraformState = 256 << 20

func (im *importer) importTerraform(ctx context.Context, s *auto.Stack, stateFile string) error {
	data, err := im.proc.ReadInput(ctx, stateFile, "the state", maxTerraformState)
	if err != nil {
		return err
	}
	data, err = userfile.Text(stateFile, data)
	if err != nil {
		return err
	}
	options := auto.ImportTerraformOptions{Protect: im.protect, Events: view.Messages(im.proc.Err)}
	found, err := s.PreviewImportTerraform(ctx, data, options)
	if err != nil {
		return err
	}
	showTerraform(im.proc.Err, found)
	if im.previewOnly {
		_, err := io.WriteString(im.proc.Out, found.Code)
		return err
	}
	return im.recordTerraform(ctx, s, found)
}

func (im *importer) recordTerraform(ctx context.Context, s *auto.Stack, found *auto.ImportTerraformPreview) error {
	program := filepath.Join(s.Project.Dir, "index.ts")
	if im.codeFile != "" {
		program = im.proc.Path(im.codeFile)
	}
	existing, err := os.ReadFile(program)
	if im.generateCode && len(existing) > 0 && string(existing) != found.Code {
		return fmt.Errorf("%s holds other code; "+
			"move it away, name another file with --out, or keep it with --generate-code=false", program)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	options, err := im.approve(ctx, s, len(found.Records))
	if err != nil {
		return err
	}
	// The program comes first: records without it would be deleted by the next up.
	if im.generateCode {
		if err := os.WriteFile(program, []byte(found.Code), 0o644); err != nil {
			return err
		}
		im.proc.Err.Sayf("Wrote %s.", cmp.Or(im.codeFile, "index.ts"))
	}
	update, err := s.ImportTerraform(ctx, found, options)
	if err != nil {
		return err
	}
	im.proc.Err.Sayf("Imported as version %d. Check it with `cairn preview`, "+
		"and stop applying the Terraform state, which still lists these objects.", update.Version)
	return nil
}

func showTerraform(stderr *output.Printer, found *auto.ImportTerraformPreview) {
	var rows []layout.Row
	for _, r := range found.Records {
		rows = append(rows, layout.Row{
			layout.Strong(r.URN.Name()),
			layout.Plain(r.URN.Type().Short()),
			layout.Muted(found.Addresses[r.URN]),
		})
	}
	stderr.Lines(append(layout.Table(rows, "NAME", "TYPE", "IN TERRAFORM"), nil))
	for _, note := range found.Notes {
		stderr.Warn(note)
	}
	if len(found.Secrets) > 0 {
		stderr.Sayf("Secret inputs go into the stack's config, sealed: %s.", strings.Join(found.Secrets, ", "))
	}
}
