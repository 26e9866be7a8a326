package jsruntime

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"github.com/cairn/cairn/jsruntime/internal/bundler"
)

var transpile = flag.Bool("transpile", false, "rewrite transpiled.txt")

func TestTranspiledSDKIsCurrent(t *testing.T) {
	var text strings.Builder
	text.WriteString("// Code generated from sdk by `go generate`. DO NOT EDIT.\n")
	err := fs.WalkDir(SDK(), ".", func(file string, _ fs.DirEntry, err error) error {
		name, ok := strings.CutSuffix(file, ".ts")
		if !ok || strings.HasSuffix(name, ".d") {
			return err
		}
		source, err := fs.ReadFile(SDK(), file)
		result := esbuild.Transform(string(source), esbuild.TransformOptions{
			Loader: esbuild.LoaderTS, Format: esbuild.FormatCommonJS, Target: esbuild.ES2022, Supported: bundler.GojaSupports(),
			Banner: `"use strict";`, MinifyWhitespace: true,
		})
		if len(result.Errors) > 0 {
			return fmt.Errorf("%s:%d: %s", file, result.Errors[0].Location.Line, result.Errors[0].Text)
		}
		fmt.Fprintf(&text, "%s%s\n%s", moduleMark, name, result.Code)
		return err
	})
	if err == nil && *transpile {
		err = os.WriteFile("transpiled.txt", []byte(text.String()), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	if !*transpile && text.String() != transpiledSDK {
		t.Error("the SDK has changed: run `go generate ./jsruntime`")
	}
}
