package preferences

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// loginPath is the file with the backend's URL. It is separate so that Cairn never rewrites the user's preferences.
func (p *Preferences) loginPath() string { return filepath.Join(p.Folders.Config, "backend") }

func (p *Preferences) readLogin() error {
	url, err := os.ReadFile(p.loginPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	p.Backend = strings.TrimSpace(string(url))
	return nil
}

// SaveLogin makes url the backend of later commands.
func (p *Preferences) SaveLogin(url string) error {
	if err := os.MkdirAll(p.Folders.Config, 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(p.loginPath(), strings.NewReader(url+"\n"))
}

// RemoveLogin undoes SaveLogin. It returns fs.ErrNotExist if there is nothing to undo.
func (p *Preferences) RemoveLogin() error { return os.Remove(p.loginPath()) }
