package cmd

import (
	"context"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
)

// updateDigest is one version in the JSON of `stack history`, in Pulumi's shape.
type updateDigest struct {
	Version         int                     `json:"version"`
	Kind            string                  `json:"kind"`
	StartTime       time.Time               `json:"startTime"`
	EndTime         time.Time               `json:"endTime,omitzero"`
	Message         string                  `json:"message"`
	Environment     map[string]string       `json:"environment"`
	Config          map[string]configDigest `json:"config"`
	Result          string                  `json:"result"`
	ResourceChanges plan.Counts             `json:"resourceChanges"`
	User            string                  `json:"user"`
	Bundle          string                  `json:"bundle,omitempty"`
	Error           string                  `json:"error,omitempty"`
}

func updateDigestOf(u auto.Update, reveal bool) updateDigest {
	d := updateDigest{
		Version: u.Version, Kind: u.Kind, StartTime: u.Started.UTC(), EndTime: u.Ended.UTC(), Message: u.Message, Result: u.Result,
		Environment: map[string]string{}, Config: map[string]configDigest{}, ResourceChanges: u.Counts, User: u.User, Bundle: u.Bundle, Error: u.Error,
	}
	if u.Commit != "" {
		d.Environment = map[string]string{"git.head": u.Commit, "git.dirty": strconv.FormatBool(u.Dirty), "vcs.root": u.Repository}
	}
	for key, v := range u.Config.Fields() {
		d.Config[key] = configDigestOf(v, reveal)
	}
	return d
}

func (a *app) stackHistoryCommand() *cobra.Command {
	var reveal, asJSON bool
	var pageSize, page uint
	c := &cobra.Command{Use: "history", Aliases: []string{"hist"}, Short: "List the stack's versions, newest first", Args: takes(0, 0)}
	c.RunE = a.onStack(func(ctx context.Context, s *auto.Stack, _ []string) error {
		updates, err := s.History(ctx, reveal && asJSON)
		if err != nil {
			return err
		}
		if all := uint(len(updates)); pageSize > 0 {
			start := min(min(max(page, 1)-1, all)*min(pageSize, all), all)
			updates = updates[start:min(start+min(pageSize, all), all)]
		}
		digests := []updateDigest{}
		var rows [][]progress.Span
		for _, u := range updates {
			commit := u.Commit[:min(len(u.Commit), 7)]
			if u.Dirty {
				commit += "+"
			}
			digests, rows = append(digests, updateDigestOf(u, reveal)), append(rows, []progress.Span{
				strong(strconv.Itoa(u.Version)), plain(u.Started.Local().Format(minutes)), plain(u.User), plain(u.Kind), resultSpan(u.Result),
				plain(progress.Tally(u.Counts).String()), muted(commit), plain(u.Message),
			})
		}
		if asJSON {
			return a.printJSON(digests)
		}
		a.out.lines(table([]string{"VERSION", "WHEN", "WHO", "KIND", "RESULT", "CHANGES", "COMMIT", "MESSAGE"}, rows))
		return nil
	})
	c.Flags().BoolVarP(&asJSON, "json", "j", false, "print JSON, with each version's config")
	c.Flags().BoolVar(&reveal, "show-secrets", false, "show the config's secrets in clear in the JSON")
	c.Flags().UintVar(&pageSize, "page-size", 0, "list this many versions (default all)")
	c.Flags().UintVar(&page, "page", 1, "with --page-size, the page to list")
	return c
}
