package cmd

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/state/userfile"
)

type importFlags struct {
	editFlags
	parent, provider           string
	file, from, out            string
	protect, previewOnly, code bool
}

func (a *app) importCommand() *cobra.Command {
	var flags importFlags
	c := &cobra.Command{
		Use:   "import TYPE NAME ID",
		Short: "Record existing objects, and print the code that declares them",
		Example: "  cairn import aws:s3/bucket:Bucket logs acme-logs\n  cairn import aws.s3.Bucket logs acme-logs --out logs.ts\n" +
			"  cairn import --file import.json\n  cairn import --from terraform terraform.tfstate",
		Args: flags.checkArguments,
	}
	c.RunE = a.onStack(func(ctx context.Context, s *auto.Stack, args []string) error {
		switch {
		case flags.from != "":
			return a.importTerraform(ctx, s, args[0], flags)
		case flags.file != "":
			objects, err := a.readImportFile(ctx, flags.file)
			if err != nil {
				return err
			}
			return a.importObjects(ctx, s, objects, flags)
		default:
			object := auto.ImportObject{Type: args[0], Name: args[1], ID: args[2], Parent: withoutLabel(flags.parent), Provider: withoutLabel(flags.provider)}
			return a.importObjects(ctx, s, []auto.ImportObject{object}, flags)
		}
	})
	flags.add(c)
	a.configFileFlag(c)
	c.Flags().StringVarP(&flags.file, "file", "f", "", "import the objects that this `file` lists, in Pulumi's JSON")
	c.Flags().StringVar(&flags.from, "from", "", "adopt a whole state file of this `tool`, and write its program (terraform)")
	c.Flags().StringVar(&flags.parent, "parent", "", "the `resource` to put it below")
	c.Flags().StringVar(&flags.provider, "provider", "", "the provider `resource` to read it with")
	c.Flags().BoolVar(&flags.protect, "protect", true, "protect it, so that an up without its code cannot delete it")
	c.Flags().StringVarP(&flags.out, "out", "o", "", "add the code to this `file`")
	c.Flags().BoolVar(&flags.code, "generate-code", true, "print the code")
	c.Flags().BoolVar(&flags.previewOnly, "preview-only", false, "show the object and its code, and record nothing")
	ignoreFlags(c, "skip-preview", "suppress-outputs", "suppress-permalink", "suppress-progress")
	c.MarkFlagsMutuallyExclusive("from", "file", "parent")
	c.MarkFlagsMutuallyExclusive("from", "file", "provider")
	return c
}

func (f *importFlags) checkArguments(c *cobra.Command, args []string) error {
	switch tool := strings.ToLower(f.from); {
	case tool == "" && f.file == "":
		return takes(3, 3)(c, args)
	case tool == "" && len(args) > 0:
		return errors.New("--file lists the objects, so it takes no arguments")
	case tool != "" && tool != "terraform" && tool != "opentofu":
		return fmt.Errorf("--from takes terraform, not %q; a Pulumi export goes to `cairn stack import`", f.from)
	case tool != "" && len(args) != 1:
		return errors.New("wrong number of arguments; the usage is `cairn import --from terraform FILE`, with - for standard input")
	}
	return nil
}

// withoutLabel reads Pulumi's name=URN as the URN.
func withoutLabel(text string) string {
	if label, urn, found := strings.Cut(text, "=urn:"); found && !strings.HasPrefix(label, "urn:") {
		return "urn:" + urn
	}
	return text
}

// importFile is what `pulumi import --file` takes. Its other fields choose a plugin and the inputs to keep, which
// here come from the project and the provider's schema.
type importFile struct {
	NameTable map[string]string
	Resources []struct {
		Type, Name, LogicalName, ID, Parent, Provider string
		Component                                     bool
	}
}

const maxImportFile = 16 << 20

func (a *app) readImportFile(ctx context.Context, path string) ([]auto.ImportObject, error) {
	data, err := a.readInput(ctx, path, path, maxImportFile)
	if err == nil {
		data, err = userfile.Text(path, data)
	}
	if err != nil {
		return nil, err
	}
	var file importFile
	err = json.Unmarshal(data, &file)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s:%d: this is not JSON: %w", path, 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	}
	if err != nil || len(file.Resources) == 0 {
		return nil, fmt.Errorf(`%s must be of the form {"resources": [{"type": "…", "name": "…", "id": "…"}]}, with every value in quotes`, path)
	}
	known := map[string]string{}
	maps.Copy(known, file.NameTable)
	objects := make([]auto.ImportObject, len(file.Resources))
	for i, r := range file.Resources {
		switch {
		case r.Component:
			return nil, fmt.Errorf("%s: %s is a component; deploy it first, and name it in nameTable", path, r.Name)
		case r.Type == "" || r.Name == "" || r.ID == "":
			return nil, fmt.Errorf("%s: resource %d needs a type, a name and an id", path, i+1)
		}
		objects[i] = auto.ImportObject{
			Type: r.Type, Name: cmp.Or(r.LogicalName, r.Name), ID: r.ID,
			Parent: cmp.Or(known[r.Parent], r.Parent), Provider: cmp.Or(known[r.Provider], r.Provider),
		}
		known[r.Name] = cmp.Or(known[r.Name], objects[i].Name)
	}
	return objects, nil
}

func (a *app) importObjects(ctx context.Context, s *auto.Stack, objects []auto.ImportObject, flags importFlags) error {
	found, err := s.PreviewImport(ctx, objects, auto.ImportOptions{Protect: flags.protect, Events: a.messages()})
	if err != nil {
		return err
	}
	for _, record := range found.Records {
		a.err.line(plain("Found "), strong(record.URN.Name()), plain("  "+record.URN.Type().Short()))
		a.err.lines(append(indented(2, progress.Properties(record.Outputs)), nil))
	}
	if !flags.previewOnly {
		name, err := a.approve(ctx, s, flags.yes, fmt.Sprintf("Record %s in %s?", count(len(found.Records), "resource"), s))
		if err != nil {
			return err
		}
		update, err := s.Import(ctx, found, auto.EditOptions{Message: flags.message, Confirm: name})
		if err != nil {
			return err
		}
		a.err.sayf("Imported as version %d. The program must have this code before the next up.", update.Version)
	}
	for _, key := range found.Secrets {
		a.err.sayf("The code reads a secret from config; set it with `cairn config set --secret %s`.", key)
	}
	if !flags.code {
		return nil
	}
	if flags.out != "" && !flags.previewOnly {
		if err = appendCode(a.path(flags.out), found.Code); err == nil {
			return nil
		}
	}
	// The objects are recorded by now, so code that could not be saved must not be lost.
	_, printErr := io.WriteString(a.out, found.Code)
	return errors.Join(err, printErr)
}

// appendCode adds code to a file, less the imports that the file already has.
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
		if binding, _, _ := strings.Cut(line, " from "); !strings.HasPrefix(line, "import ") || !strings.Contains(string(existing), binding+" ") {
			added.WriteString(line)
		}
	}
	if _, err := file.WriteString(added.String()); err != nil {
		return err
	}
	return file.Close()
}
