package bridge

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

// fromPulumi rebuilds a provider's state from the outputs that Pulumi stored.
func (c *class) fromPulumi(object *resource.Object) (*plugin.State, error) {
	if object.Outputs.HasSealed() {
		return nil, errors.New("the stored object holds a secret that has not been opened")
	}
	outputs := object.Outputs.Reveal()
	state := &plugin.State{Version: c.block.Version}
	if err := readMeta(outputs.Field("__meta"), state); err != nil {
		return nil, fmt.Errorf("the __meta that Pulumi stored: %w", err)
	}
	attributes, _ := c.config(outputs, conversion{outputs: true})
	if id := c.block.Type.Attribute(idAttribute); id != nil && attributes.Field(idAttribute).IsNull() {
		if v, ok := coerce(id.Type.Kind, object.ID); ok {
			attributes = attributes.With(idAttribute, v)
		}
	}
	for name, v := range outputs.Fields() {
		isAttribute := !strings.HasPrefix(name, "_") && name != idAttribute
		// The provider's upgrade may need what only the older schema had.
		if state.Version < c.block.Version && isAttribute && c.shape.members().byOutput[name] == nil {
			attributes = attributes.With(names.Snake(name), v)
		}
	}
	state.Attributes = attributes
	return state, nil
}

// readMeta takes the schema version and the private bytes from Pulumi's JSON text. For the older SDK the text is
// itself the private bytes.
func readMeta(text resource.Value, state *plugin.State) (err error) {
	meta, ok := text.Document()
	if !ok {
		return nil
	}
	if version := meta.Field("schema_version"); !version.IsNull() {
		state.Version, err = strconv.ParseInt(version.Text(), 10, 64)
		if err != nil {
			return err
		}
	}
	if private := meta.Field("private_state"); !private.IsNull() {
		state.Private, err = base64.StdEncoding.DecodeString(private.Text())
	} else if rest := meta.Without("schema_version"); rest.Len() > 0 {
		state.Private = []byte(rest.String())
	}
	return err
}
