package auto

import "github.com/cairn/cairn/engine/project"

// settingWarnings names what the stack's files say and Cairn does not obey, or reads otherwise than Pulumi.
func settingWarnings(o *session) []string {
	config := o.sealedConfig()
	warnings := append(o.Project.file.Warnings(o.file, config), o.file.Warnings...)
	if _, err := tagsOf(config); err != nil {
		at := &project.FileError{Message: "the stack has no tags: " + err.Error()}
		at.Path, at.Line = o.Project.file.Origin(o.file, project.TagsKey)
		warnings = append(warnings, at.Error())
	}
	return warnings
}
