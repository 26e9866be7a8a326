package terraform

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/state/userfile"
)

// stateFormat is the format that Terraform has written since 0.12, and OpenTofu always.
const stateFormat = 4

type stateFile struct {
	Version           int
	EncryptionVersion string `json:"encryption_version"`
	FormatVersion     string `json:"format_version"`
	Resources         []*block
	Outputs           map[string]struct {
		Value     any
		Sensitive bool
	}
}

// block is one resource block of a configuration, with an instance for each of its count or for_each.
type block struct {
	Module, Mode, Type, Name, Provider string
	Instances                          []*instance
}

type instance struct {
	IndexKey        any `json:"index_key"`
	Status, Deposed string
	SchemaVersion   int64 `json:"schema_version"`
	Attributes      any
	Sensitive       [][]struct{ Value any } `json:"sensitive_attributes"`
	Private         []byte
	Identity        any
	IdentityVersion int64 `json:"identity_schema_version"`
	// Dependencies name blocks, without the keys of their modules.
	Dependencies []string
}

func parse(data []byte) (*stateFile, error) {
	decoder := json.NewDecoder(userfile.UTF8(bytes.NewReader(data)))
	decoder.UseNumber()
	var file stateFile
	const advice = "give the file that `terraform state pull` prints"
	err := decoder.Decode(&file)
	switch {
	case errors.Is(err, io.EOF):
		return nil, errors.New("the file is empty; " + advice)
	case err != nil:
		return nil, fmt.Errorf("this is not a Terraform state (%w); %s", err, advice)
	case file.EncryptionVersion != "":
		return nil, errors.New("the state is encrypted; give the file that `tofu state pull` prints")
	case file.FormatVersion != "":
		return nil, errors.New("this is what `terraform show -json` prints, " +
			"which leaves out the providers' private data; " + advice)
	case file.Version == 0:
		return nil, errors.New("this is not a Terraform state; " + advice)
	case file.Version != stateFormat:
		return nil, fmt.Errorf("the state has format %d, and Cairn reads format %d, "+
			"which Terraform 0.12 and later write", file.Version, stateFormat)
	}
	for _, b := range file.Resources {
		if b == nil || slices.Contains(b.Instances, nil) {
			return nil, errors.New("the state is damaged: it lists a resource that is null")
		}
	}
	return &file, nil
}

var (
	moduleKey = regexp.MustCompile(`\[("(\\.|[^"\\])*"|\d+)\]`)
	// providerAddress matches `module.m.provider["host/namespace/name"].alias`.
	providerAddress = regexp.MustCompile(`provider\["([^"]+)"\](?:\.(.+))?$`)
)

// address is how dependencies name the block, without the keys of its modules: module.net.aws_subnet.private.
func (b *block) address() string {
	return strings.TrimPrefix(moduleKey.ReplaceAllString(b.Module, "")+"."+b.Type+"."+b.Name, ".")
}

// addressOf names one instance as Terraform does: module.net["a"].aws_subnet.private[0].
func (b *block) addressOf(in *instance) string {
	address := strings.TrimPrefix(b.Module+"."+b.Type+"."+b.Name, ".")
	if in.IndexKey != nil {
		address += "[" + resource.From(in.IndexKey).String() + "]"
	}
	return address
}

var punctuation = strings.NewReplacer(".module.", "-", "::", "-", `["`, "-", `"]`, "", "[", "-", "]", "")

// nameOf returns the resource's name in Cairn: module.net.aws_subnet.private[0] is net-private-0.
func (b *block) nameOf(in *instance) string {
	name := b.Name
	if b.Module != "" {
		name = strings.TrimPrefix(b.Module, "module.") + "-" + name
	}
	if in.IndexKey != nil {
		name += "-" + resource.From(in.IndexKey).Text()
	}
	return punctuation.Replace(name)
}

// check refuses an instance that Terraform must bring up to date first.
func (in *instance) check() error {
	switch {
	case in.Deposed != "":
		return errors.New("a replace of it is half done; finish it with `terraform apply` first")
	case in.Attributes == nil:
		return errors.New("it is stored in an old form; run `terraform apply -refresh-only` first")
	default:
		return nil
	}
}

func (in *instance) state() *plugin.State {
	return &plugin.State{
		Attributes: resource.From(in.Attributes), Version: in.SchemaVersion, Private: in.Private,
		Identity: resource.From(in.Identity), IdentityVersion: in.IdentityVersion,
	}
}

// secrets returns the values that Terraform hides, which include those made from a sensitive variable.
func (in *instance) secrets() resource.Value {
	var found []resource.Value
	attributes := resource.From(in.Attributes)
	for _, path := range in.Sensitive {
		v := attributes
		for _, raw := range path {
			// The step to an attribute is its name. The step to an element looks like {"value": 0, "type": "number"}.
			step := resource.From(raw.Value)
			key := cmp.Or(step.Field("value"), step)
			if v.Kind() == resource.KindMap {
				v = v.Field(key.Text())
			} else if key.Kind() == resource.KindNumber {
				v = v.Index(int(key.Float()))
			}
		}
		found = append(found, v)
	}
	return resource.List(found...).AsSecret()
}
