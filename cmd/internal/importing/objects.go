package importing

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/view"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/progress"
)

func (im *importer) importObjects(ctx context.Context, s *auto.Stack, objects []auto.ImportObject) error {
	stderr := im.proc.Err
	found, err := s.PreviewImport(ctx, objects, auto.ImportOptions{Protect: im.protect, Events: view.Messages(stderr)})
	if err != nil {
		return err
	}
	for _, r := range found.Records {
		stderr.Line(layout.Plain("Found "), layout.Strong(r.URN.Name()), layout.Plain("  "+r.URN.Type().Short()))
		stderr.Lines(append(layout.Indent(2, progress.Properties(r.Outputs)), nil))
	}
	if !im.previewOnly {
		options, err := im.approve(ctx, s, len(found.Records))
		if err != nil {
			return err
		}
		update, err := s.Import(ctx, found, options)
		if err != nil {
			return err
		}
		stderr.Sayf("Imported as version %d. The program must have this code before the next up.", update.Version)
	}
	for _, key := range found.Secrets {
		stderr.Sayf("The code reads a secret from config; set it with `cairn config set --secret %s`.", key)
	}
	if !im.generateCode {
		return nil
	}
	return im.saveOrPrint(found.Code)
}

// saveOrPrint prints the code if it cannot be saved. The objects are recorded by then, so it must not be lost.
func (im *importer) saveOrPrint(code string) error {
	var saveErr error
	if im.codeFile != "" && !im.previewOnly {
		saveErr = appendCode(im.proc.Path(im.codeFile), code)
		if saveErr == nil {
			return nil
		}
	}
	_, printErr := io.WriteString(im.proc.Out, code)
	return errors.Join(saveErr, printErr)
}

// appendCode adds code to a file, without the imports that the file already has.
func appendCode(path, code string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o644)
	if err != nil {
		return err
	}
	defer file.Close()
	existing, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	var added strings.Builder
	if len(existing) > 0 {
		added.WriteString("\n")
	}
	for line := range strings.Lines(code) {
		binding, _, _ := strings.Cut(line, " from ")
		alreadyImported := strings.HasPrefix(line, "import ") && strings.Contains(string(existing), binding+" ")
		if !alreadyImported {
			added.WriteString(line)
		}
	}
	if _, err := file.WriteString(added.String()); err != nil {
		return err
	}
	return file.Close()
}
