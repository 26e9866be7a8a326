package job

import (
	"context"
	"path/filepath"

	"github.com/fsnotify/fsnotify"
)

// WatchFiles calls saved, on the UI goroutine, the first time that one of the files changes, unless ctx ends first.
// It watches their folders, since most editors save by renaming. Where the system refuses, saves go unnoticed.
func WatchFiles(ctx context.Context, r *Runner, files []string, saved func()) {
	Fetch(r, func(context.Context) (*fsnotify.Watcher, error) {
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
		r.Start(func(context.Context) {
			defer watcher.Close()
			if awaitSave(watcher, files) {
				r.Post(saved)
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
