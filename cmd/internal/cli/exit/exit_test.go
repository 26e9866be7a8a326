package exit

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cli/output"
)

func TestAnExitCodeHidesNoError(t *testing.T) {
	full, late := errors.New("the disk is full"), errors.New("too late")
	for _, c := range []struct {
		err  error
		code Code
		said string
	}{
		{nil, 0, ""},
		{errors.Join(Changes, nil), Changes, ""},
		{errors.Join(Changes, full), Failure, "error: the disk is full\n"},
		{errors.Join(errors.Join(Failure, full), late), Failure, "error: the disk is full\nerror: too late\n"},
		{fmt.Errorf("%w, and %w", full, late), Failure, "error: the disk is full, and too late\n"},
	} {
		var said strings.Builder
		if code := Report(output.NewPrinter(&said), c.err); code != c.code || said.String() != c.said {
			t.Errorf("%v ends with %d, after %q", c.err, code, said.String())
		}
	}
}
