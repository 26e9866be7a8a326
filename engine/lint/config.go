package lint

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

var (
	// secretName matches how a key ends, so that "tokenUrl" and "passwordLength" pass.
	secretName = regexp.MustCompile(`(?i)(passw(or)?d|passphrase|pwd|secret|token|credentials?|` +
		`(api|private|secret|secret_?access|signing|encryption|master)[-_]?key)$`)
	// secretText matches credentials by their published prefixes, private keys, and URLs with a password.
	secretText = regexp.MustCompile(`\b(AKIA|ASIA)[A-Z0-9]{16}\b|\bgh[pousr]_\w{36}|\bgithub_pat_\w{22}|` +
		`\bglpat-[\w-]{20}|\bxox[abps]-[\w-]{10}|` +
		`\bsk_live_\w{16}|\bAIza[\w-]{35}|\bhvs\.[\w-]{20}|\bdop_v1_\w{32}|` +
		`-----BEGIN [A-Z ]*PRIVATE KEY|\w://[^\s/:@]*:[^\s/@${]+@`)
	// reference matches values that say where a secret is, or only switch something on.
	reference = regexp.MustCompile(`(?i)^(arn:|projects/|op://|vault:|https?://|~?\.{0,2}/[\w.-]+/|` +
		`(true|false|yes|no|on|off|none)$)`)
)

// checkConfig returns the credentials that it found in clear, to keep them out of every message.
func (t *Trace) checkConfig() *resource.SecretTexts {
	var credentials resource.SecretTexts
	for _, key := range slices.Sorted(maps.Keys(t.stack.File.Config)) {
		v, at := t.stack.File.Config[key], t.place(t.stack.File.Path(), t.stack.File.Line(key))
		namespace, name, _ := strings.Cut(key, ":")
		d, declared := t.project.Declarations[key]
		setting := t.checkSetting(namespace, name, v, at)
		secret := d.Secret || t.secret[name] || setting != nil && setting.Is(names.Secret)
		for _, path := range plainCredentials(v, resource.Keys(name), secret, &credentials) {
			flags := "--secret"
			if len(path) > 1 {
				flags += " --path"
			}
			t.add(PlainCredential, at, "%s:%s looks like a credential, and is stored in clear; "+
				"change it, and store it with `cairn config set %s`", namespace, path, flags)
		}
		if err := d.Check(credentials.Mark(t.stack.Config[key])); declared && err != nil {
			t.add(InvalidConfig, at, "%s %v", key, err)
		}
		if t.unused(namespace, name) {
			t.add(UnusedConfig, at, "%s is set, and the program never reads it", key)
		}
	}
	for key, d := range t.project.Declarations {
		namespace, name, _ := strings.Cut(key, ":")
		at := t.place(t.project.Path(), t.project.DeclarationLine(key))
		if len(plainCredentials(d.Default, resource.Keys(name), false, &credentials)) > 0 {
			t.add(PlainCredential, at, "the default of %s looks like a credential; "+
				"change it, and set it for each stack with `cairn config set --secret`", key)
		}
		_, inFile := t.stack.File.Config[key]
		v, set := t.stack.Config[key]
		switch {
		case inFile:
		case set:
			t.checkFromEnvironment(key, d, v, &credentials)
		case d.Default.IsNull():
			t.add(MissingConfig, at, "%s is declared with no default, and %s does not set it",
				key, filepath.Base(t.stack.File.Path()))
		case t.unused(namespace, name):
			t.add(UnusedConfig, at, "%s is declared, and the program never reads it", key)
		}
	}
	return &credentials
}

// checkFromEnvironment makes the checks that a deploy would make of a declared key. An environment serves many
// projects, so a key of its own that this one does not use is no mistake.
func (t *Trace) checkFromEnvironment(
	key string, d project.Declaration, v resource.Value, credentials *resource.SecretTexts,
) {
	if d.Secret && !v.HasSecret() {
		credentials.Add(v.AsSecret())
		t.add(PlainCredential, t.environmentPlace(),
			"%s is declared secret, and an environment holds it in clear; "+
				"change it, and store it with `cairn env set --secret`", key)
	}
	if err := d.Check(credentials.Mark(v)); err != nil {
		t.add(InvalidConfig, t.environmentPlace(), "%s, from an environment, %v", key, err)
	}
}

func (t *Trace) environmentPlace() resource.Position {
	return t.place(t.stack.File.Path(), t.stack.File.EnvironmentLine())
}

func (t *Trace) place(path string, line int) resource.Position {
	if relative, err := filepath.Rel(t.project.Dir(), path); err == nil {
		path = relative
	}
	return resource.Position{File: filepath.ToSlash(path), Line: line}
}

func (t *Trace) unused(namespace, name string) bool {
	_, listed := t.project.Providers[namespace]
	forOthers := listed || names.ByName(namespace) != nil || namespace == "pulumi" || namespace == "cairn"
	return !t.cut && !t.used[namespace+":"+name] && !t.used[name] && (namespace == t.project.Name || !forOthers)
}

// checkSetting checks a key that configures a provider, and returns its field.
func (t *Trace) checkSetting(namespace, name string, v resource.Value, at resource.Position) *names.Field {
	pkg := names.ByName(namespace)
	if pkg == nil || namespace == t.project.Name || t.used[namespace+":"+name] || name == "version" {
		return nil
	}
	provider, err := pkg.Provider()
	if err != nil || provider.Fields == nil {
		return nil
	}
	t.checkInputs(provider, resource.Map(map[string]resource.Value{name: v}), at)
	return provider.Fields.ByName(name)
}

// plainCredentials returns the paths of the values in v that are in clear and should not be, and adds them to found.
func plainCredentials(
	v resource.Value, at resource.Path, secret bool, found *resource.SecretTexts,
) (paths []resource.Path) {
	if name, isKey := at[len(at)-1].Key(); isKey && v.Kind() != resource.KindMap {
		secret = secret || secretName.MatchString(name) && !reference.MatchString(v.Text())
	}
	if !v.IsSecret() && v.Kind() != resource.KindBool && v.Text() != "" && (secret || secretText.MatchString(v.Text())) {
		found.Add(v.AsSecret())
		return []resource.Path{at}
	}
	v.MapChildren(func(step resource.Step, child resource.Value) resource.Value {
		paths = append(paths, plainCredentials(child, at.Child(step), secret && v.Kind() == resource.KindList, found)...)
		return child
	})
	return paths
}
