// Package importing holds `cairn import`, which records objects that already exist and writes the code for them.
package importing

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/prompt"
	"github.com/cairn/cairn/cmd/internal/cli/workspace"
	"github.com/cairn/cairn/engine/auto"
)

// importer is one run of `cairn import`.
type importer struct {
	proc *process.Process
	ask  *prompt.Asker

	// What to import: the objects of a file, a whole state of another tool, or else the object in the arguments.
	file     string
	fromTool string
	parent   string
	provider string

	edit         cmdline.EditFlags
	protect      bool
	previewOnly  bool
	generateCode bool
	codeFile     string
}

// Command returns `cairn import`.
func Command(proc *process.Process, ask *prompt.Asker, find *workspace.Finder) *cobra.Command {
	im := &importer{proc: proc, ask: ask}
	c := &cobra.Command{
		Use:   "import TYPE NAME ID",
		Short: "Record existing objects, and print the code that declares them",
		Example: "  cairn import aws:s3/bucket:Bucket logs acme-logs\n" +
			"  cairn import aws.s3.Bucket logs acme-logs --out logs.ts\n" +
			"  cairn import --file import.json\n" +
			"  cairn import --from terraform terraform.tfstate",
		Args: im.checkArguments,
		RunE: find.OnStack(im.run),
	}
	find.ConfigFileFlag(c)
	flags := c.Flags()
	im.edit.Add(flags)
	flags.StringVarP(&im.file, "file", "f", "", "import the objects that this `file` lists, in Pulumi's JSON")
	flags.StringVar(&im.fromTool, "from", "",
		"adopt a whole state file of this `tool`, and write its program (terraform)")
	flags.StringVar(&im.parent, "parent", "", "the `resource` to put it below")
	flags.StringVar(&im.provider, "provider", "", "the provider `resource` to read it with")
	flags.BoolVar(&im.protect, "protect", true, "protect it, so that an up without its code cannot delete it")
	flags.StringVarP(&im.codeFile, "out", "o", "", "add the code to this `file`")
	flags.BoolVar(&im.generateCode, "generate-code", true, "print the code")
	flags.BoolVar(&im.previewOnly, "preview-only", false, "show the object and its code, and record nothing")
	cmdline.IgnoreFlags(c, "skip-preview", "suppress-outputs", "suppress-permalink", "suppress-progress")
	c.MarkFlagsMutuallyExclusive("from", "file", "parent")
	c.MarkFlagsMutuallyExclusive("from", "file", "provider")
	return c
}

func (im *importer) checkArguments(c *cobra.Command, args []string) error {
	tool := strings.ToLower(im.fromTool)
	switch {
	case tool == "" && im.file == "":
		return cmdline.Takes(3, 3)(c, args)
	case tool == "" && len(args) > 0:
		return errors.New("--file lists the objects, so it takes no arguments")
	case tool != "" && tool != "terraform" && tool != "opentofu":
		return fmt.Errorf("--from takes terraform, not %q; a Pulumi export goes to `cairn stack import`", im.fromTool)
	case tool != "" && len(args) != 1:
		return errors.New("wrong number of arguments; " +
			"the usage is `cairn import --from terraform FILE`, with - for standard input")
	}
	return nil
}

func (im *importer) run(ctx context.Context, s *auto.Stack, args []string) error {
	switch {
	case im.fromTool != "":
		return im.importTerraform(ctx, s, args[0])
	case im.file != "":
		objects, err := readImportFile(ctx, im.proc, im.file)
		if err != nil {
			return err
		}
		return im.importObjects(ctx, s, objects)
	default:
		return im.importObjects(ctx, s, []auto.ImportObject{{
			Type:     args[0],
			Name:     args[1],
			ID:       args[2],
			Parent:   withoutLabel(im.parent),
			Provider: withoutLabel(im.provider),
		}})
	}
}

// withoutLabel reads Pulumi's name=URN as the URN.
func withoutLabel(text string) string {
	if label, urn, found := strings.Cut(text, "=urn:"); found && !strings.HasPrefix(label, "urn:") {
		return "urn:" + urn
	}
	return text
}

// approve asks whether to record a number of resources, and returns the options for that edit.
func (im *importer) approve(ctx context.Context, s *auto.Stack, records int) (auto.EditOptions, error) {
	question := fmt.Sprintf("Record %s in %s?", layout.Count(records, "resource"), s)
	name, err := im.ask.Approve(ctx, s, im.edit.Yes, question)
	return auto.EditOptions{Message: im.edit.Message, Confirm: name}, err
}
