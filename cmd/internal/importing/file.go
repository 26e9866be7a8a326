package importing

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/state/userfile"
)

// importFile is what `pulumi import --file` takes. Its other fields choose a plugin and the inputs to keep, which
// here come from the project and the provider's schema.
type importFile struct {
	NameTable map[string]string
	Resources []struct {
		Type, Name, LogicalName, ID, Parent, Provider string
		Component                                     bool
	}
}

const maxImportFile = 16 << 20

func readImportFile(ctx context.Context, proc *process.Process, path string) ([]auto.ImportObject, error) {
	data, err := proc.ReadInput(ctx, path, path, maxImportFile)
	if err != nil {
		return nil, err
	}
	data, err = userfile.Text(path, data)
	if err != nil {
		return nil, err
	}
	var file importFile
	err = json.Unmarshal(data, &file)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(data[:syntax.Offset], []byte("\n"))
		return nil, fmt.Errorf("%s:%d: this is not JSON: %w", path, line, err)
	}
	if err != nil || len(file.Resources) == 0 {
		return nil, fmt.Errorf(`%s must be of the form {"resources": [{"type": "…", "name": "…", "id": "…"}]}, `+
			"with every value in quotes", path)
	}
	return file.objects(path)
}

// objects looks each parent and provider up in the name table, and among the resources that come before it.
func (file importFile) objects(path string) ([]auto.ImportObject, error) {
	known := map[string]string{}
	maps.Copy(known, file.NameTable)
	objects := make([]auto.ImportObject, len(file.Resources))
	for i, r := range file.Resources {
		switch {
		case r.Component:
			return nil, fmt.Errorf("%s: %s is a component; deploy it first, and name it in nameTable", path, r.Name)
		case r.Type == "" || r.Name == "" || r.ID == "":
			return nil, fmt.Errorf("%s: resource %d needs a type, a name and an id", path, i+1)
		}
		objects[i] = auto.ImportObject{
			Type:     r.Type,
			Name:     cmp.Or(r.LogicalName, r.Name),
			ID:       r.ID,
			Parent:   cmp.Or(known[r.Parent], r.Parent),
			Provider: cmp.Or(known[r.Provider], r.Provider),
		}
		known[r.Name] = cmp.Or(known[r.Name], objects[i].Name)
	}
	return objects, nil
}
