package main

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

func keys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// download returns the scripts and declarations of an npm package. None of it is run.
func download(ctx context.Context, cache, pkg, version string) (map[string]string, error) {
	archive := filepath.Join(cache, strings.ReplaceAll(pkg[1:], "/", "-")+"-"+version+".tgz")
	if _, err := os.Stat(archive); err != nil {
		if err := os.MkdirAll(cache, 0o700); err != nil {
			return nil, err
		}
		pack := exec.CommandContext(ctx,
			"npm", "pack", "--silent", "--ignore-scripts", "--pack-destination", cache, pkg+"@"+version)
		if output, err := pack.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("npm pack %s@%s: %w\n%s", pkg, version, err, output)
		}
	}
	packed, err := os.Open(archive)
	if err != nil {
		return nil, err
	}
	defer packed.Close()
	inflated, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for members := tar.NewReader(inflated); ; {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		} else if err != nil {
			return nil, err
		}
		name := strings.TrimPrefix(header.Name, "package/")
		if strings.HasSuffix(name, ".js") || strings.HasSuffix(name, ".d.ts") {
			data, err := io.ReadAll(members)
			if err != nil {
				return nil, err
			}
			files[name] = string(data)
		}
	}
}

// sdk is what one of Pulumi's npm packages declares.
type sdk struct {
	members []*member
	enums   []*names.Entry
	// shared holds the nested types, as "inputs.s3.BucketGrant" and "outputs.s3.BucketGrant".
	shared declarations
	// classes holds the names of resource classes, which some inputs take in place of a string.
	classes map[string]bool
}

// member is a resource class, a function or the Provider class.
type member struct {
	token           string
	kind            names.Kind
	inputs, outputs []tsProperty
	// script is the member's JavaScript, which holds its defaults, aliases and secret outputs.
	script string
}

// spelling returns the member as an overlay names it.
func (m *member) spelling() string {
	_, rest, _ := strings.Cut(resource.Type(m.token).Short(), ".")
	return rest
}

var (
	classPattern   = regexp.MustCompile(`(?m)^(?: *static |\w+\.)__pulumiType = '([^']+)';`)
	invokePattern  = regexp.MustCompile(`(?m)^    return pulumi\.runtime\.invoke\("([^"]+)"`)
	aliasesPattern = regexp.MustCompile(`const aliasOpts = (.*)`)
	secretsPattern = regexp.MustCompile(`additionalSecretOutputs: (.*)`)
	quotedPattern  = regexp.MustCompile(`"([^"]*)"`)
	defaultPattern = regexp.MustCompile(`(?m)^ *resourceInputs\["(\w+)"\] = ` +
		`.*?(?:\?\? |!== void 0 \? _\w : )(.*?)(?:\)\.apply\(JSON\.stringify\))?;$`)
	envPattern = regexp.MustCompile(`^\(?utilities\.getEnv\w*\(([^)]*)\)(?: \|\| (.*)\))?$`)
)

func readSDK(name string, files map[string]string) (*sdk, error) {
	kit := &sdk{shared: declarations{}, classes: map[string]bool{}}
	for _, file := range keys(files) {
		stem, isDeclaration := strings.CutSuffix(file, ".d.ts")
		if !isDeclaration {
			continue
		}
		if err := kit.add(name, stem, files[file], files[stem+".js"]); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	return kit, nil
}

func (kit *sdk) add(pkg, stem, source, script string) error {
	class, invoke := classPattern.FindStringSubmatch(script), invokePattern.FindStringSubmatch(script)
	isShared, isEnums := stem == "types/input" || stem == "types/output", strings.HasPrefix(stem, "types/enums/")
	if class == nil && invoke == nil && !isShared && !isEnums {
		return nil
	}
	found, err := parseDeclarations(source)
	switch {
	case err != nil:
		return err
	case isShared:
		for name, properties := range found {
			kit.shared[path.Base(stem)+"s."+name] = properties
		}
	case isEnums:
		return kit.addEnums(pkg, path.Base(path.Dir(stem)), found)
	case stem == "provider":
		token := string(resource.ProviderType(pkg))
		provider := &member{token, names.KindProvider, found["ProviderArgs"], found["Provider"], script}
		kit.members = append(kit.members, provider)
	case class != nil:
		name := capital(lastPart(class[1]))
		kit.classes[name] = true
		kit.members = append(kit.members, &member{class[1], names.KindResource, found[name+"Args"], found[name], script})
	default:
		name := capital(lastPart(invoke[1]))
		function := &member{invoke[1], names.KindFunction, found[name+"Args"], found[name+"Result"], script}
		kit.members = append(kit.members, function)
	}
	return nil
}

func capital(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

func lastPart(token string) string { return token[strings.LastIndexAny(token, ":.")+1:] }

func (kit *sdk) addEnums(pkg, module string, found declarations) error {
	if module == "enums" {
		module = "index"
	}
	for _, name := range keys(found) {
		enum := &names.Entry{Token: fmt.Sprintf("%s:%s/%s:%s", pkg, module, name, name), Kind: names.KindEnum}
		for _, property := range found[name] {
			value := names.EnumValue{Name: property.name}
			if err := json.Unmarshal([]byte(property.typ.union[0].name), &value.Value); err != nil {
				return fmt.Errorf("%s.%s: %w", name, property.name, err)
			}
			enum.Values = append(enum.Values, value)
		}
		kit.enums = append(kit.enums, enum)
	}
	return nil
}

// quoted returns the distinct strings in a piece of JavaScript.
func quoted(text string) []string {
	var found []string
	for _, match := range quotedPattern.FindAllStringSubmatch(text, -1) {
		if !slices.Contains(found, match[1]) {
			found = append(found, match[1])
		}
	}
	return found
}

// addScriptFacts copies a member's aliases, secret outputs and defaults to its entry.
func (m *member) addScriptFacts(e *names.Entry) error {
	isOwnToken := func(alias string) bool { return alias == e.Token }
	e.Aliases = slices.DeleteFunc(quoted(aliasesPattern.FindString(m.script)), isOwnToken)
	for _, name := range quoted(secretsPattern.FindString(m.script)) {
		if f := e.Fields.ByName(name); f != nil {
			f.Flags |= names.Secret
		}
	}
	for _, match := range defaultPattern.FindAllStringSubmatch(m.script, -1) {
		f, literal := e.Fields.ByName(match[1]), match[2]
		if env := envPattern.FindStringSubmatch(literal); env != nil {
			f.DefaultEnv, literal = quoted(env[1]), env[2]
		}
		if literal != "" && json.Unmarshal([]byte(literal), &f.Default) != nil {
			return fmt.Errorf("cannot read the default of %s: %s", f.Name, literal)
		}
	}
	return nil
}
