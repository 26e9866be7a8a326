package configvalue

import (
	"context"
	"slices"
	"strings"

	"github.com/cairn/cairn/cmd/internal/cli/output"
	"github.com/cairn/cairn/engine/auto"
)

// CopyAll copies what one stack's file sets to another's. Environments are not attached along with it, since they
// may hold the credentials of another account, so a warning names the keys that are then missing.
func CopyAll(ctx context.Context, from, to *auto.Stack, stderr *output.Printer) error {
	if err := from.CopyConfig(ctx, to, "", false); err != nil {
		return err
	}
	wanted, err := from.Config(ctx, false)
	if err != nil {
		return err
	}
	has, err := to.Config(ctx, false)
	if err != nil {
		return err
	}
	var missing []string
	for _, entry := range wanted {
		isSet := func(own auto.ConfigEntry) bool { return own.Key == entry.Key && !own.Default && !own.Value.IsNull() }
		if entry.Origin != "" && !slices.ContainsFunc(has, isSet) {
			missing = append(missing, entry.Key)
		}
	}
	if len(missing) > 0 {
		stderr.Warnf("what %s gets from its environments was not copied: %s. "+
			"`cairn config env add` attaches one to %s", from, strings.Join(missing, ", "), to)
	}
	return nil
}
