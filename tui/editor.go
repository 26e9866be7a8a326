package tui

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/fsnotify/fsnotify"
	"github.com/mattn/go-shellwords"

	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/tui/keys"
)

// editing offers to open a source line, if there is one.
func (st *stack) editing(at resource.Position) []command {
	if at.File == "" {
		return nil
	}
	return []command{do(keys.Edit, "edit", func() { st.edit(at) })}
}

func (st *stack) edit(at resource.Position) {
	m := st.m
	editor, err := shellwords.Parse(cmp.Or(m.options.Env.Get("VISUAL"), m.options.Env.Get("EDITOR")))
	if err != nil || len(editor) == 0 {
		m.say(styled.Warning, "Set EDITOR to a command, to open "+at.String()+".")
		return
	}
	file := filepath.Join(st.Project.Dir, filepath.FromSlash(at.File))
	cmd := exec.Command(editor[0], append(editor[1:], placeArguments(editor[0], file, at.Line)...)...)
	cmd.Env, cmd.Stdout = m.options.Env, m.options.Out
	m.requests = append(m.requests, m.execute(cmd, func(err error) tea.Msg {
		if err != nil {
			m.jobs.post(func() { m.report("The editor failed", err) })
		}
		if m.options.Mouse {
			return tea.EnableMouseCellMotion()
		}
		return nil
	}))
}

// placeArguments names a line as the editor expects: most take vi's +N.
func placeArguments(editor, file string, line int) []string {
	place := fmt.Sprintf("%s:%d", file, line)
	switch name := filepath.Base(editor); strings.TrimSuffix(name, filepath.Ext(name)) {
	case "code", "code-insiders", "codium", "cursor":
		return []string{"--goto", place}
	case "subl", "zed", "hx":
		return []string{place}
	default:
		return []string{fmt.Sprintf("+%d", line), file}
	}
}

// watch calls saved, on the model's goroutine, the first time that one of the files changes, unless ctx ends first.
// It watches their folders, since most editors save by renaming. Where the system refuses, saves go unnoticed.
func (m *model) watch(ctx context.Context, files []string, saved func()) {
	fetch(m, func(context.Context) (*fsnotify.Watcher, error) {
		watcher, err := fsnotify.NewWatcher()
		if err == nil {
			context.AfterFunc(ctx, func() { _ = watcher.Close() })
			for _, file := range files {
				_ = watcher.Add(filepath.Dir(file))
			}
		}
		return watcher, err
	}, func(watcher *fsnotify.Watcher, err error) {
		if err != nil {
			return
		}
		m.jobs.start(func(context.Context) {
			defer watcher.Close()
			if awaitSave(watcher, files) {
				m.jobs.post(saved)
			}
		})
	})
}

func awaitSave(watcher *fsnotify.Watcher, files []string) bool {
	wanted := map[string]bool{}
	for _, file := range files {
		wanted[filepath.Clean(file)] = true
	}
	for {
		select {
		case e, open := <-watcher.Events:
			if !open || wanted[e.Name] && e.Op != fsnotify.Chmod {
				return open
			}
		case _, open := <-watcher.Errors:
			if !open {
				return false
			}
		}
	}
}
