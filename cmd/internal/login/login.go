// Package login holds `cairn login` and `cairn logout`, which choose the backend that keeps state.
package login

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/preferences"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/workspace"
	"github.com/cairn/cairn/engine/auto"
)

// Commands makes the commands of this package.
type Commands struct {
	Proc  *process.Process
	Prefs *preferences.Preferences
	Open  *workspace.Opener
}

// Login returns `cairn login`.
func (cmds Commands) Login() *cobra.Command {
	var local bool
	c := &cobra.Command{
		Use:   "login [URL]",
		Short: "Choose the backend that keeps state",
		Long: "Checks a backend and makes it the one that every project uses, " +
			"unless CAIRN_BACKEND_URL or its project file\n" +
			"names another. Credentials come from the cloud's own tools, and are not stored. " +
			"With no URL, prints the present one.\n\n" +
			"  file://FOLDER\n" +
			"  s3://BUCKET[/FOLDER][?region=REGION&endpoint=URL&use_path_style=true]\n" +
			"  gs://BUCKET[/FOLDER]\n" +
			"  azblob://CONTAINER[/FOLDER][?storage_account=NAME]",
		Args: cmdline.Takes(0, 1),
	}
	c.RunE = cmds.Open.OnWorkspace(func(ctx context.Context, w *auto.Workspace, args []string) error {
		switch {
		case local && len(args) > 0:
			return errors.New("give either a URL or --local")
		case local:
			return cmds.logIn(ctx, w, "file://"+filepath.ToSlash(cmds.Prefs.Folders.Data))
		case len(args) > 0:
			return cmds.logIn(ctx, w, args[0])
		default:
			return cmds.Proc.Out.Value(w.Backend())
		}
	})
	c.Flags().BoolVarP(&local, "local", "l", false, "keep state in Cairn's own folder on this machine")
	return c
}

func (cmds Commands) logIn(ctx context.Context, w *auto.Workspace, backend string) error {
	url, err := w.CheckBackend(ctx, backend)
	if err != nil {
		return err
	}
	if err := cmds.Prefs.SaveLogin(url); err != nil {
		return err
	}
	cmds.Proc.Out.Sayf("Logged in to %s", url)
	return cmds.warnIfOverridden(ctx, url)
}

// warnIfOverridden opens the workspace as the next command will, to see whether the login takes effect.
func (cmds Commands) warnIfOverridden(ctx context.Context, url string) error {
	options, err := cmds.Open.Options()
	if err != nil {
		return err
	}
	options.Backend = url
	w, err := auto.Open(ctx, options)
	if err != nil {
		return err
	}
	if used := w.Backend(); used != url {
		cmds.Proc.Err.Warnf("commands here still use %s, "+
			"which CAIRN_BACKEND_URL, PULUMI_BACKEND_URL or the project file names", used)
	}
	return w.Close()
}

// Logout returns `cairn logout`.
func (cmds Commands) Logout() *cobra.Command {
	c := &cobra.Command{
		Use:   "logout",
		Short: "Go back to the default backend; no state is removed",
		Args:  cmdline.Takes(0, 0),
	}
	c.RunE = func(*cobra.Command, []string) error {
		err := cmds.Prefs.RemoveLogin()
		switch {
		case errors.Is(err, fs.ErrNotExist):
			cmds.Proc.Out.Say("Not logged in to any backend")
		case err != nil:
			return err
		default:
			cmds.Proc.Out.Sayf("Logged out of %s", cmds.Prefs.Backend)
		}
		return nil
	}
	return c
}
