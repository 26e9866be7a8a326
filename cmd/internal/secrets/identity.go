package secrets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/engine/auto"
)

// maxBackupSize bounds what `secrets restore` reads.
const maxBackupSize = 1 << 20

func (cmds Commands) publicKey() *cobra.Command {
	c := &cobra.Command{
		Use:   "public-key",
		Short: "Print your public key, for a teammate to add",
		Args:  cmdline.Takes(0, 0),
	}
	c.RunE = cmds.Open.OnWorkspace(func(ctx context.Context, w *auto.Workspace, _ []string) error {
		public, err := w.PublicKey(ctx)
		if err != nil {
			return err
		}
		return cmds.Proc.Out.Value(public)
	})
	return c
}

func (cmds Commands) newIdentity() *cobra.Command {
	c := &cobra.Command{
		Use:   "new-identity",
		Short: "Print a new identity, for CI to hold in CAIRN_IDENTITY",
		Args:  cmdline.Takes(0, 0),
	}
	c.RunE = func(*cobra.Command, []string) error {
		identity, public, err := auto.NewIdentity()
		if err != nil {
			return err
		}
		cmds.Proc.Err.Sayf("Cairn keeps no copy of this identity. Let it open a stack with:\n"+
			"  cairn secrets add --name ci %s", public)
		return cmds.Proc.Out.Value("# public key: " + public + "\n" + identity)
	}
	return c
}

func (cmds Commands) backup() *cobra.Command {
	c := &cobra.Command{
		Use:   "backup [FILE]",
		Short: "Write your identity, in clear, to a new file or standard output",
		Args:  cmdline.Takes(0, 1),
	}
	c.RunE = cmds.Open.OnWorkspace(func(ctx context.Context, w *auto.Workspace, args []string) error {
		backup, err := w.BackupIdentity(ctx)
		if err != nil {
			return err
		}
		if len(args) == 0 || args[0] == "-" {
			return cmds.Proc.Out.Value(strings.TrimSuffix(backup, "\n"))
		}
		err = writeNewFile(cmds.Proc.Path(args[0]), backup)
		if errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("%s exists, and may be another identity's only backup; name a new file", args[0])
		}
		if err != nil {
			return err
		}
		cmds.Proc.Err.Sayf("Wrote %s. It opens every stack that you can, "+
			"so keep it in a password manager and out of the repository.", args[0])
		return nil
	})
	return c
}

// writeNewFile makes a file that only the user can read. It fails if the file exists.
func writeNewFile(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Sync(), file.Close())
}

func (cmds Commands) restore() *cobra.Command {
	c := &cobra.Command{
		Use:   "restore [FILE]",
		Short: "Add the identity in a backup to the keyring, beside any that is there",
		Args:  cmdline.Takes(0, 1),
	}
	c.RunE = cmds.Open.OnWorkspace(func(ctx context.Context, w *auto.Workspace, args []string) error {
		backup, err := cmds.readBackup(ctx, cmp.Or(cmdline.Optional(args, 0), "-"))
		if err != nil {
			return err
		}
		restored, err := w.RestoreIdentity(ctx, backup)
		for _, public := range restored {
			cmds.Proc.Out.Sayf("The keyring holds the identity of %s", public)
		}
		return err
	})
	return c
}

func (cmds Commands) readBackup(ctx context.Context, name string) (string, error) {
	if name == "-" && cmds.Ask.Interactive() {
		return cmds.Ask.Hidden(ctx, "Identity (AGE-SECRET-KEY-1…):")
	}
	backup, err := cmds.Proc.ReadInput(ctx, name, "the backup", maxBackupSize)
	// If the identity itself was given as the file's name, the error would print it.
	if err != nil && strings.Contains(strings.ToUpper(name), "AGE-SECRET-KEY-") {
		return "", errors.New("give the identity in a file or on standard input, " +
			"where the shell's history does not keep it")
	}
	return string(backup), err
}
