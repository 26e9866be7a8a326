package names

import "github.com/cairn/cairn/state/resource"

// The packages that Cairn implements itself, and their tokens.
const (
	LocalPackage  = "cairn"
	LocalFile     = "cairn:local/file:File"
	LocalFolder   = "cairn:local/folder:Folder"
	LocalPassword = "cairn:local/password:Password"

	CommandPackage    = "command"
	CommandType       = "command:local:Command"
	RemoteCommandType = "command:remote:Command"
	CommandRun        = "command:local:run"
)

const (
	optional  = Input | Output
	defaulted = Input | Output | Present
	required  = Input | Output | Present | Required
	computed  = Output | Present
)

func localPackage() *Package {
	text, number, boolean := Type{Shape: ShapeString}, Type{Shape: ShapeNumber}, Type{Shape: ShapeBool}
	return builtIn(&Package{Name: LocalPackage, Import: "@cairn/local", Root: "local"},
		entry(LocalFile, KindResource,
			field("path", text, required), field("content", text, optional), field("contentBase64", text, optional),
			field("mode", text, defaulted), field("overwrite", boolean, Input),
			field("sha256", text, computed), field("size", number, computed)),
		entry(LocalFolder, KindResource, field("path", text, required), field("mode", text, defaulted)),
		entry(LocalPassword, KindResource,
			field("length", number, defaulted), field("special", boolean, defaulted),
			field("keepers", Type{Shape: ShapeMap, Elem: &text}, optional), field("result", text, computed|Secret)),
	)
}

func commandPackage() *Package {
	text, boolean := Type{Shape: ShapeString}, Type{Shape: ShapeBool}
	texts := Type{Shape: ShapeList, Elem: &text}
	shared := func(own ...*Field) []*Field {
		return append(own,
			field("addPreviousOutputInEnv", boolean, optional), field("dir", text, optional),
			field("environment", Type{Shape: ShapeMap, Elem: &text}, optional), field("interpreter", texts, optional),
			field("logging", text, optional), field("stdin", text, optional),
			field("assetPaths", texts, optional), field("archivePaths", texts, optional),
			field("assets", Type{Shape: ShapeMap, Elem: &Type{}}, Output), field("archive", Type{}, Output),
			field("stdout", text, computed), field("stderr", text, computed))
	}
	logging := []EnumValue{
		{"Stdout", "stdout"}, {"Stderr", "stderr"}, {"StdoutAndStderr", "stdoutAndStderr"}, {"None", "none"},
	}
	const remote = "pass the file's text as the stdin of a command.remote.Command, or call scp from a command.local.Command"
	return builtIn(&Package{Name: CommandPackage, Import: "@pulumi/command", SDK: "1.2.1"},
		entry(CommandType, KindResource, shared(
			field("create", text, optional), field("update", text, optional), field("delete", text, optional),
			field("triggers", Type{Shape: ShapeList, Elem: &Type{}}, optional))...),
		entry(CommandRun, KindFunction, shared(field("command", text, required))...),
		&Entry{Token: "command:local:Logging", Kind: KindEnum, Values: logging},
		&Entry{Token: "command:remote:Logging", Kind: KindEnum, Values: logging},
		remoteCommand(),
		&Entry{Token: "command:remote:CopyFile", Kind: KindResource, Unsupported: remote},
		&Entry{Token: "command:remote:CopyToRemote", Kind: KindResource, Unsupported: remote},
	)
}

func remoteCommand() *Entry {
	text, number := Type{Shape: ShapeString}, Type{Shape: ShapeNumber}
	login := func(own ...*Field) Type {
		fields := append(own, field("host", text, required))
		texts := []string{"user", "password", "privateKey", "privateKeyPassword", "agentSocketPath", "hostKey"}
		for _, name := range texts {
			fields = append(fields, field(name, text, optional))
		}
		for _, name := range []string{"port", "dialErrorLimit", "perDialTimeout"} {
			fields = append(fields, field(name, number, optional))
		}
		return Type{Shape: ShapeObject, Object: (&Object{Fields: fields}).sort()}
	}
	return entry(RemoteCommandType, KindResource,
		field("connection", login(field("proxy", login(), optional)), required),
		field("create", text, optional), field("update", text, optional), field("delete", text, optional),
		field("triggers", Type{Shape: ShapeList, Elem: &Type{}}, optional), field("stdin", text, optional),
		field("environment", Type{Shape: ShapeMap, Elem: &text}, optional), field("logging", text, optional),
		field("addPreviousOutputInEnv", Type{Shape: ShapeBool}, optional),
		field("stdout", text, computed), field("stderr", text, computed))
}

func field(name string, t Type, flags Flags) *Field { return &Field{Name: name, Type: t, Flags: flags} }

func entry(token string, kind Kind, fields ...*Field) *Entry {
	return &Entry{Token: token, Kind: kind, Fields: (&Object{Fields: fields}).sort()}
}

func builtIn(p *Package, entries ...*Entry) *Package {
	var members []Member
	byToken := map[string]*Entry{}
	for _, e := range append(entries, entry(string(resource.ProviderType(p.Name)), KindProvider)) {
		members, byToken[e.Token] = append(members, memberOf(e.Token, e.Kind)), e
	}
	p.list = func() ([]Member, error) { return members, nil }
	p.read = func(token string) (*Entry, error) { return byToken[token], nil }
	return p
}
