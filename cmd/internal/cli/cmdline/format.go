package cmdline

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

// Format is the form of a command's result on standard output.
type Format string

// The formats.
const (
	Text          Format = ""
	JSON          Format = "json"
	Markdown      Format = "markdown"
	TerraformJSON Format = "terraform-json"
)

// AddJSONFlag adds --json.
func (f *Format) AddJSONFlag(c *cobra.Command) {
	c.Flags().BoolFuncP("json", "j", "print JSON", func(text string) error {
		on, err := strconv.ParseBool(text)
		if on {
			*f = JSON
		}
		return err
	})
}

// AddFormatFlag adds --format, after AddJSONFlag. It takes text, json and the formats given.
func (f *Format) AddFormatFlag(c *cobra.Command, more ...Format) {
	forms := map[string]Format{"text": Text, "json": JSON}
	names := []string{"text", "json"}
	for _, form := range more {
		forms[string(form)] = form
		names = append(names, string(form))
	}
	last := len(names) - 1
	choice := strings.Join(names[:last], ", ") + " or " + names[last]
	c.Flags().Func("format", "print the result in this `form`: "+choice, func(text string) error {
		text = strings.ToLower(text)
		if text == "md" {
			text = string(Markdown)
		}
		form, known := forms[text]
		if !known {
			return fmt.Errorf("use %s", choice)
		}
		*f = form
		return nil
	})
	c.MarkFlagsMutuallyExclusive("format", "json")
}
