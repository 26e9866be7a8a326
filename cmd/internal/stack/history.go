package stack

import (
	"context"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/jsonout"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/view"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
)

func (cmds Commands) history() *cobra.Command {
	var reveal, asJSON bool
	var pageSize, page uint
	c := &cobra.Command{
		Use:     "history",
		Aliases: []string{"hist"},
		Short:   "List the stack's versions, newest first",
		Args:    cmdline.Takes(0, 0),
	}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, _ []string) error {
		updates, err := s.History(ctx, reveal && asJSON)
		if err != nil {
			return err
		}
		updates = pageOf(updates, page, pageSize)
		if asJSON {
			entries := []updateJSON{}
			for _, u := range updates {
				entries = append(entries, updateJSONOf(u, reveal))
			}
			return cmds.Proc.Out.JSON(entries)
		}
		var rows []layout.Row
		for _, u := range updates {
			rows = append(rows, updateRow(u))
		}
		cmds.Proc.Out.Table(rows, "VERSION", "WHEN", "WHO", "KIND", "RESULT", "CHANGES", "COMMIT", "MESSAGE")
		return nil
	})
	c.Flags().BoolVarP(&asJSON, "json", "j", false, "print JSON, with each version's config")
	c.Flags().BoolVar(&reveal, "show-secrets", false, "show the config's secrets in clear in the JSON")
	c.Flags().UintVar(&pageSize, "page-size", 0, "list this many versions (default all)")
	c.Flags().UintVar(&page, "page", 1, "with --page-size, the page to list")
	return c
}

// pageOf counts pages from 1, and takes page 0 as the first. A size of 0 gives every item.
func pageOf[T any](items []T, page, size uint) []T {
	if size == 0 {
		return items
	}
	// Both factors are cut down to the total, so that their product cannot overflow.
	total := uint(len(items))
	size = min(size, total)
	pagesBefore := min(max(page, 1)-1, total)
	start := min(pagesBefore*size, total)
	return items[start:min(start+size, total)]
}

func updateRow(u auto.Update) layout.Row {
	commit := u.Commit[:min(len(u.Commit), 7)]
	if u.Dirty {
		commit += "+"
	}
	return layout.Row{
		layout.Strong(strconv.Itoa(u.Version)),
		layout.Plain(layout.Time(u.Started)),
		layout.Plain(u.User),
		layout.Plain(u.Kind),
		view.ResultSpan(u.Result),
		layout.Plain(progress.Tally(u.Counts).String()),
		layout.Muted(commit),
		layout.Plain(u.Message),
	}
}

// updateJSON is one version in the JSON of `stack history`, in Pulumi's shape.
type updateJSON struct {
	Version         int                            `json:"version"`
	Kind            string                         `json:"kind"`
	StartTime       time.Time                      `json:"startTime"`
	EndTime         time.Time                      `json:"endTime,omitzero"`
	Message         string                         `json:"message"`
	Environment     map[string]string              `json:"environment"`
	Config          map[string]jsonout.ConfigValue `json:"config"`
	Result          string                         `json:"result"`
	ResourceChanges plan.Counts                    `json:"resourceChanges"`
	User            string                         `json:"user"`
	Bundle          string                         `json:"bundle,omitempty"`
	Error           string                         `json:"error,omitempty"`
}

func updateJSONOf(u auto.Update, reveal bool) updateJSON {
	entry := updateJSON{
		Version:         u.Version,
		Kind:            u.Kind,
		StartTime:       u.Started.UTC(),
		EndTime:         u.Ended.UTC(),
		Message:         u.Message,
		Environment:     map[string]string{},
		Config:          map[string]jsonout.ConfigValue{},
		Result:          u.Result,
		ResourceChanges: u.Counts,
		User:            u.User,
		Bundle:          u.Bundle,
		Error:           u.Error,
	}
	if u.Commit != "" {
		entry.Environment["git.head"] = u.Commit
		entry.Environment["git.dirty"] = strconv.FormatBool(u.Dirty)
		entry.Environment["vcs.root"] = u.Repository
	}
	for key, v := range u.Config.Fields() {
		entry.Config[key] = jsonout.ConfigValueOf(v, reveal)
	}
	return entry
}

func (cmds Commands) audit() *cobra.Command {
	var asJSON bool
	c := &cobra.Command{
		Use:   "audit",
		Short: "List deploys, state edits, key changes and secrets shown",
		Args:  cmdline.Takes(0, 0),
	}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, _ []string) error {
		events, err := s.Audit(ctx)
		if err != nil {
			return err
		}
		return view.PrintAudit(cmds.Proc.Out, events, asJSON)
	})
	cmdline.JSONFlag(c.Flags(), &asJSON)
	return c
}
