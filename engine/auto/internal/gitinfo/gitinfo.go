// Package gitinfo asks git where a project's files came from. That only adds detail to history, so nothing here fails.
package gitinfo

import (
	"context"
	"net/url"
	"os/exec"
	"strings"
	"time"
)

const timeout = 10 * time.Second

// Checkout is a project's folder, which may or may not be in a repository.
type Checkout struct {
	Dir string
	// Env is all the variables that git gets.
	Env []string
}

// Commit is what a checkout holds. Outside a repository only Repository is set.
type Commit struct {
	Hash, Subject string
	// Dirty says that a tracked file differs from the commit.
	Dirty      bool
	Repository string
}

// ReadCommit starts reading the commit, and returns a function that waits for it.
func (c Checkout) ReadCommit(ctx context.Context) func() Commit {
	var commit Commit
	done := make(chan struct{})
	go func() {
		defer close(done)
		line := c.git(ctx, "log", "-1", "--no-show-signature", "--format=%H %s")
		commit.Hash, commit.Subject, _ = strings.Cut(line, " ")
		commit.Dirty = commit.Hash != "" && c.git(ctx, "status", "--porcelain", "--untracked-files=no") != ""
		commit.Repository = c.Repository(ctx)
	}()
	return func() Commit {
		<-done
		return commit
	}
}

// Repository names where the project lives: its remote, the same however it was cloned, or else its folder.
func (c Checkout) Repository(ctx context.Context) string {
	remote := c.git(ctx, "config", "--get", "remote.origin.url")
	if remote == "" {
		return c.Dir
	}
	if !strings.Contains(remote, "://") {
		remote = "ssh://" + strings.Replace(remote, ":", "/", 1)
	}
	parsed, err := url.Parse(remote)
	if err != nil {
		// A remote may hold a token, so one that cannot be taken apart is not kept.
		return c.Dir
	}
	return strings.TrimSuffix(strings.TrimSuffix(parsed.Hostname()+parsed.Path, "/"), ".git")
}

// git returns what a git command prints, or "" if it fails.
func (c Checkout) git(ctx context.Context, args ...string) string {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
	defer cancel()
	command := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks"}, args...)...)
	command.Dir = c.Dir
	command.Env = append([]string{}, c.Env...) // nil would hand git the process's own variables
	out, err := command.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}
