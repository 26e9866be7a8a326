package workspace

import (
	"fmt"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
)

// commandsThatOnlyRead holds the last word of each command that looks up a stack or environment and changes neither.
var commandsThatOnlyRead = []string{
	"preview", "drift", "cost", "stack", "ls", "output", "export", "history", "diff", "audit", "config", "get", "uses",
	"open", "run",
}

// blankVariables guards against a variable that chooses the stack or its backend being set and empty, as after
// `CAIRN_STACK="$UNSET"`. `NAME= command` is also a way to unset a variable, and Pulumi takes an empty one as unset.
// So an empty one is an error only if it is Cairn's own and the command changes something. Otherwise it gets a warning.
type blankVariables struct {
	env     auto.Env
	changes bool
	warn    func(string)
	warned  sync.Map
}

func newBlankVariables(c *cobra.Command, env auto.Env, warn func(string)) *blankVariables {
	return &blankVariables{env: env, changes: !slices.Contains(commandsThatOnlyRead, c.Name()), warn: warn}
}

// check comes before a stack is looked up. ref is what the command line says of the stack, and may be "".
func (b *blankVariables) check(ref string) error {
	if ref == "" {
		if err := b.checkPair("CAIRN_STACK", "PULUMI_STACK", "the selected stack"); err != nil {
			return err
		}
	}
	return b.checkBackend()
}

func (b *blankVariables) checkBackend() error {
	return b.checkPair("CAIRN_BACKEND_URL", "PULUMI_BACKEND_URL", "the project's backend or the default one")
}

func (b *blankVariables) checkPair(cairnName, pulumiName, fallback string) error {
	if b.env.First(cairnName, pulumiName) != "" {
		return nil
	}
	for _, name := range []string{cairnName, pulumiName} {
		if !slices.Contains(b.env, name+"=") {
			continue
		}
		if name == cairnName && b.changes {
			return fmt.Errorf("%s is set, and empty; give it a value, or unset it to use %s", name, fallback)
		}
		if _, warned := b.warned.LoadOrStore(name, true); !warned {
			b.warn(fmt.Sprintf("%s is set, and empty, so %s is used", name, fallback))
		}
	}
	return nil
}
