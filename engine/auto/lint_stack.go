package auto

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/cairn/cairn/engine/environment"
	"github.com/cairn/cairn/engine/lint"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/resource"
)

// lintStack returns the config and variables that a deploy would give the program, as far as they can be had with no
// key. Only a stack that has environments needs the backend, and one that cannot read them is still checked.
func lintStack(ctx context.Context, p *Project, name string, file *project.StackFile) (lint.Stack, Env) {
	stack := lint.Stack{Organization: organization, Name: name, File: file, Config: file.Config}
	if file.EnvironmentLine() == 0 {
		return stack, p.workspace.env
	}
	config, opened, err := maskedConfig(ctx, p, name, file)
	if err != nil {
		stack.Unread = "the stack's environments could not be read: " + err.Error()
		return stack, p.workspace.env
	}
	stack.Config = config
	if opened.Values.Field(environment.ConfigKey).IsUnknown() {
		stack.Unread = "the environments' " + environment.ConfigKey + " comes from a source, which lint does not call"
	}
	return stack, slices.Concat(p.workspace.env, standInVariables(opened.Values))
}

func maskedConfig(
	ctx context.Context, p *Project, name string, file *project.StackFile,
) (map[string]resource.Value, *environment.Opened, error) {
	store, err := p.workspace.store(ctx, p)
	if err != nil {
		return nil, nil, err
	}
	s := &Stack{Project: p, Name: name, store: store}
	attached := s.attachment(ctx, file, s.access())
	opened, err := attached.masked()
	if err != nil {
		return nil, nil, err
	}
	if opened == nil {
		return nil, nil, errors.New("`environment` lists none")
	}
	config, err := (&session{Stack: s, file: file}).overEnvironments(file.Config, attached.masked)
	return config, opened, err
}

// standInVariables has an environment's variables, with "1" for each secret and an empty file for each of its files.
func standInVariables(values resource.Value) Env {
	var env Env
	for name, v := range values.Field(environment.VariablesKey).Fields() {
		switch {
		case v.IsUnknown():
			env = append(env, name+"=1")
		case !v.IsNull():
			env = append(env, name+"="+v.Text())
		}
	}
	for name := range values.Field(environment.FilesKey).Fields() {
		env = append(env, name+"="+os.DevNull)
	}
	return env
}
