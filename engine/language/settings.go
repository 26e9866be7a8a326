package language

import "github.com/cairn/cairn/engine/project"

// pulumiRuntimes has the options of Pulumi's other runtimes, so that a warning can say which one an option is for. A
// language that is in the Registry speaks for itself, and its row here is then not used.
var pulumiRuntimes = []project.RuntimeSettings{
	{Names: []string{"go"}, Options: []project.RuntimeOption{{Key: "binary"}, {Key: "buildTarget"}}},
	{Names: []string{"dotnet"}, Options: []project.RuntimeOption{{Key: "binary"}}},
	{Names: []string{"java"}, Options: []project.RuntimeOption{{Key: "binary"}}},
	{
		Names:   []string{"python"},
		Options: []project.RuntimeOption{{Key: "toolchain"}, {Key: "virtualenv"}, {Key: "typechecker"}},
	},
	{Names: []string{"client"}, Options: []project.RuntimeOption{{Key: "address"}}},
}

// Settings returns the keys that each language adds to a project file, for project.Project.KnownRuntimes.
func (r Registry) Settings() []project.RuntimeSettings {
	var all []project.RuntimeSettings
	for _, runtime := range r {
		info := runtime.Info()
		all = append(all, project.RuntimeSettings{Names: info.Names, Sections: info.Sections, Options: info.Options})
	}
	for _, other := range pulumiRuntimes {
		if _, listed := r.named(other.Names[0]); !listed {
			all = append(all, other)
		}
	}
	return all
}
