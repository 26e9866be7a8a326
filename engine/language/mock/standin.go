package mock

import (
	"hash/crc32"
	"strconv"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// maxDepth bounds stand-ins, as an object's type may contain itself.
const maxDepth = 4

// standInResult echoes a goal's inputs, and adds the outputs that its provider would compute. The id is all digits,
// since programs turn some clouds' ids into numbers.
func standInResult(urn resource.URN, goal engine.Goal) engine.Result {
	result := engine.Result{URN: urn, Outputs: resource.Map(nil)}
	if !goal.Custom {
		return result
	}
	result.ID = resource.String(strconv.Itoa(10_000_000 + int(crc32.ChecksumIEEE([]byte(urn))%90_000_000)))
	if !goal.ReadID.IsNull() {
		result.ID = goal.ReadID
	} else if goal.ImportID != "" {
		result.ID = resource.String(goal.ImportID)
	}
	result.Outputs = completed(string(goal.Type), goal.Name, goal.Inputs)
	if goal.Type == resource.StackReferenceType {
		result.Outputs = result.Outputs.With("outputs", resource.Map(nil)).With("secretOutputNames", resource.List())
	}
	return result
}

func standInReturn(call engine.Call) resource.Value {
	result := completed(call.Token, resource.Type(call.Token).Short(), call.Args)
	// Programs spread subnets over these, and fail if there are too few.
	if call.Token == "aws:index/getAvailabilityZones:getAvailabilityZones" {
		zones := resource.From([]string{"zone-a", "zone-b", "zone-c", "zone-d", "zone-e", "zone-f"})
		result = result.With("names", zones).With("zoneIds", zones)
	}
	return result
}

func completed(token, name string, given resource.Value) resource.Value {
	entry, err := names.Lookup(token)
	if err != nil || entry.Fields == nil || given.IsUnknown() {
		return given
	}
	for _, f := range entry.Fields.Fields {
		switch {
		case !f.Is(names.Output) || !given.Field(f.Name).IsNull():
		case entry.AutoName != nil && entry.AutoName.Field == f.Name:
			given = given.With(f.Name, resource.String(name))
		case !f.Is(names.Input) || f.Is(names.Present) && f.Type.Shape == names.ShapeString:
			given = given.With(f.Name, standIn(f.Type, name+"."+f.Name, 0).SecretIf(f.Is(names.Secret)))
		}
	}
	return given
}

// standIn returns a value of a type. A string says what it stands for: "web.publicIp".
func standIn(t names.Type, label string, depth int) resource.Value {
	switch {
	case t.Shape == names.ShapeNumber:
		return resource.Int(1)
	case t.Shape == names.ShapeBool:
		return resource.Bool(false)
	case t.Shape == names.ShapeMap || depth > maxDepth:
		return resource.Map(nil)
	case t.Shape == names.ShapeList:
		return resource.List(standIn(*t.Elem, label+"[0]", depth+1))
	case t.Shape == names.ShapeObject:
		fields := map[string]resource.Value{}
		for _, f := range t.Object.Fields {
			fields[f.Name] = standIn(f.Type, label+"."+f.Name, depth+1)
		}
		return resource.Map(fields)
	}
	return resource.String(label)
}
