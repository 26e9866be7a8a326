package yamlprogram

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/state/userfile"
)

// function is an `fn::` that needs the run. Its errors follow its name.
type function func(r *evaluator, argument resource.Value) (resource.Value, error)

var functions = map[string]function{
	"secret": func(r *evaluator, v resource.Value) (resource.Value, error) {
		r.monitor.MarkSecret(r.Operand(v))
		return v.AsSecret(), nil
	},
	"unsecret": func(_ *evaluator, v resource.Value) (resource.Value, error) { return v.Reveal(), nil },

	"stringAsset":   asset(resource.AssetSignature, "text"),
	"fileAsset":     asset(resource.AssetSignature, "path"),
	"remoteAsset":   asset(resource.AssetSignature, "uri"),
	"fileArchive":   asset(resource.ArchiveSignature, "path"),
	"remoteArchive": asset(resource.ArchiveSignature, "uri"),
	"assetArchive":  assetArchive,

	"readFile": fromFile(func(data []byte) (string, error) {
		if !utf8.Valid(data) {
			return "", errors.New("found bytes that are not UTF-8 text; use fn::filebase64 or fn::fileAsset")
		}
		return string(data), nil
	}),
	"filebase64": fromFile(func(data []byte) (string, error) { return base64.StdEncoding.EncodeToString(data), nil }),
	"filebase64sha256": fromFile(func(data []byte) (string, error) {
		sum := sha256.Sum256(data)
		return base64.StdEncoding.EncodeToString(sum[:]), nil
	}),

	"pulumiResourceName": ofResource(resource.URN.Name),
	"pulumiResourceType": ofResource(func(urn resource.URN) string { return string(urn.Type()) }),
	"stackReference":     (*evaluator).stackOutput,
}

func functionNames() []string {
	return slices.Concat(expression.Functions(), slices.Sorted(maps.Keys(functions)), []string{"invoke"})
}

// invocation is a call of a provider's function, written as fn::invoke or as fn::aws:ec2:getAmi. Pick names the one
// result that is wanted.
type invocation struct{ token, arguments, options, pick *expr }

func invocationOf(e *expr) (invocation, bool) {
	if e.Kind != expression.Call {
		return invocation{}, false
	}
	argument := e.Items[0]
	if strings.EqualFold(e.Function, "invoke") {
		return invocation{
			token: argument.Field("function"), arguments: argument.Field("arguments"),
			options: argument.Field("options"), pick: argument.Field("return"),
		}, true
	}
	token := &expr{Line: argument.Line, Column: argument.Column, Value: resource.String(e.Function)}
	return invocation{token: token, arguments: argument}, strings.Contains(e.Function, ":")
}

func checkCall(e *expr) error {
	if e.Kind != expression.Call {
		return nil
	}
	argument := e.Items[0]
	call, invokes := invocationOf(e)
	if _, known := expression.Spelling(e.Function, functionNames()); !known && !invokes {
		return argument.Errorf("%w", expression.Unknown("a YAML program", "function", e.Function, functionNames()))
	}
	if !strings.EqualFold(e.Function, "invoke") {
		return nil
	}
	if _, err := argument.Fields("fn::invoke", "function", "arguments", "options", "return"); err != nil {
		return err
	}
	if call.token == nil || call.token.Value.Kind() != resource.KindString {
		return argument.Errorf("fn::invoke needs a function, such as `function: aws:ec2:getAmi`")
	}
	_, err := call.options.Fields("options", "dependsOn", "parent", "provider", "version", "pluginDownloadURL")
	return err
}

// Call implements expression.Scope.
func (r *evaluator) Call(e *expr) (resource.Value, error) {
	if call, ok := invocationOf(e); ok {
		return r.invoke(call)
	}
	argument, err := expression.Evaluate(e.Items[0], r)
	if err != nil {
		return argument, err
	}
	name, _ := expression.Spelling(e.Function, functionNames())
	v, err := functions[name](r, argument)
	if err != nil {
		return v, fmt.Errorf("fn::%s %w", name, err)
	}
	return v, nil
}

func (r *evaluator) invoke(call invocation) (resource.Value, error) {
	entry := r.types.entries[call.token.Value.Text()]
	arguments, err := r.arguments(call.arguments)
	if err != nil {
		return arguments, err
	}
	// A call's options are some of a resource's, so they are read into a goal.
	chosen := engine.Goal{
		Provider: r.defaultProvider(entry.Token), Source: resource.Position{File: r.file, Line: call.token.Line},
	}
	if err := r.setOptions(&chosen, call.options); err != nil {
		return arguments, err
	}
	if err := r.awaitMembers(chosen.DependsOn); err != nil {
		return arguments, err
	}
	var answer resource.Value
	var failure error
	answered := make(chan struct{})
	r.monitor.Invoke(engine.Call{
		Token: entry.Token, Args: arguments, Provider: chosen.Provider, Parent: chosen.Parent, Version: chosen.Version,
		Dependencies: append(chosen.DependsOn, r.dependencies.sources(call.arguments)...),
	}, func(v resource.Value, err error) {
		answer, failure = v, err
		close(answered)
	})
	if err := r.scheduler.wait(answered); err != nil {
		return arguments, err
	}
	if failure != nil {
		return answer, fmt.Errorf("%s failed: %w", resource.Type(entry.Token).Short(), failure)
	}
	if call.pick.IsBlank() {
		return answer, nil
	}
	name := call.pick.Value.Text()
	picked, found := answer.Lookup(name)
	if !found && !slices.Contains(entry.Outputs(), name) {
		unknown := expression.Unknown(resource.Type(entry.Token).Short(), "result", name, entry.Outputs())
		return answer, call.pick.Errorf("%w", unknown)
	}
	if answer.IsUnknown() {
		return answer, nil
	}
	return picked, nil
}

func asset(signature, key string) function {
	return func(r *evaluator, v resource.Value) (resource.Value, error) {
		return expression.Lift(r.Operand(v), func(v resource.Value) (resource.Value, error) {
			content, err := text(v)
			return resource.From(map[string]string{resource.SignatureKey: signature, key: content}), err
		})
	}
}

func assetArchive(_ *evaluator, v resource.Value) (resource.Value, error) {
	return expression.Lift(v, func(v resource.Value) (resource.Value, error) {
		fits := v.Kind() == resource.KindMap && !v.IsAsset() && !v.IsArchive()
		for _, member := range v.Fields() {
			fits = fits && (member.IsAsset() || member.IsArchive())
		}
		if !fits {
			return v, errors.New("takes a map from file names to assets or archives, such as fn::fileAsset")
		}
		return resource.From(map[string]any{resource.SignatureKey: resource.ArchiveSignature, "assets": v}), nil
	})
}

func fromFile(render func([]byte) (string, error)) function {
	return func(r *evaluator, v resource.Value) (resource.Value, error) {
		return expression.Lift(v, func(v resource.Value) (resource.Value, error) {
			path, err := text(v)
			if err != nil {
				return v, err
			}
			if !filepath.IsAbs(path) {
				path = filepath.Join(r.workDir, path)
			}
			data, err := userfile.Read(path, maxFile)
			if err != nil {
				return v, fmt.Errorf("failed: %w", err)
			}
			rendered, err := render(data)
			return resource.String(rendered), err
		})
	}
}

// maxFile allows for a Lambda function's archive, which filebase64sha256 is there for.
const maxFile = 256 << 20

func ofResource(read func(resource.URN) string) function {
	return func(r *evaluator, v resource.Value) (resource.Value, error) {
		urn, err := r.urn(v)
		if err != nil {
			return v, err
		}
		return resource.String(read(urn)), nil
	}
}
