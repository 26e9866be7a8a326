package tui

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/tui/job"
)

// How many stacks are read, and how many scanned for drift, at once.
const (
	parallelReads = 8
	parallelScans = 4
)

// workspace is what the console knows of a workspace: its projects and stacks, and what those stacks share.
type workspace struct {
	*auto.Workspace
	ui *toolkit
	// homeDir is the user's home folder.
	homeDir string
	// abort, once closed, asks providers to cut running steps short.
	abort <-chan struct{}

	listing projectListing
	// stacks holds every stack that has been listed or opened, by its project's folder and its name.
	stacks map[string]*stack
	reads  job.Limit
	scans  *driftScans
	// latestMultiStack is the latest run of several stacks, or nil.
	latestMultiStack *multiStack
	scrollback       *scrollback
}

// projectListing is the projects as last listed.
type projectListing struct {
	projects      []*project
	asked, loaded bool
	err           error
	// changed is called whenever more is known.
	changed func()
}

type project struct {
	*auto.Project
	stacks  []*stack
	current string
	listed  bool
	err     error
}

func newWorkspace(w *auto.Workspace, ui *toolkit, o Options) *workspace {
	return &workspace{
		Workspace:  w,
		ui:         ui,
		homeDir:    o.Env.Get("HOME"),
		abort:      o.Abort,
		stacks:     map[string]*stack{},
		reads:      make(job.Limit, parallelReads),
		scans:      &driftScans{limit: make(job.Limit, parallelScans)},
		scrollback: &scrollback{},
	}
}

func (w *workspace) stackOf(s *auto.Stack) *stack {
	id := filepath.Join(s.Project.Dir, s.Name)
	if w.stacks[id] == nil {
		w.stacks[id] = newStack(w, s)
	}
	return w.stacks[id]
}

func (w *workspace) listedStacks() []*stack {
	var all []*stack
	for _, p := range w.listing.projects {
		all = append(all, p.stacks...)
	}
	return all
}

// listProjects lists the projects and their stacks, and calls then, if there is one, once all are listed.
func (w *workspace) listProjects(then func()) {
	w.listing.asked = true
	read := func(context.Context) ([]*auto.Project, error) { return w.Projects() }
	job.Fetch(w.ui.jobs, read, func(found []*auto.Project, err error) {
		earlier := w.listing.projects
		w.listing.loaded, w.listing.err, w.listing.projects = true, err, nil
		waiting := len(found)
		for _, source := range found {
			p := &project{Project: source}
			if at := slices.IndexFunc(earlier, func(old *project) bool { return old.Dir == p.Dir }); at >= 0 {
				p.stacks, p.current, p.listed = earlier[at].stacks, earlier[at].current, earlier[at].listed
			}
			w.listing.projects = append(w.listing.projects, p)
			w.listStacks(p, func() {
				waiting--
				if waiting == 0 && then != nil {
					then()
				}
			})
		}
		w.listing.changed()
	})
}

func (w *workspace) listStacks(p *project, then func()) {
	type stackList struct {
		stacks  []*auto.Stack
		current string
	}
	source := p.Project
	job.Fetch(w.ui.jobs, job.Limited(w.reads, func(ctx context.Context) (stackList, error) {
		if source.Err != nil {
			return stackList{}, source.Err
		}
		stacks, err := source.Stacks(ctx)
		return stackList{stacks, source.Selected()}, err
	}), func(found stackList, err error) {
		p.stacks, p.current, p.listed, p.err = nil, found.current, true, err
		for _, s := range found.stacks {
			st := w.stackOf(s)
			p.stacks = append(p.stacks, st)
			st.loadSummary()
		}
		w.listing.changed()
		then()
	})
}

// deploying lists the deploys that have not ended.
func (w *workspace) deploying() []*deploy {
	var running []*deploy
	for _, st := range w.stacks {
		if st.deploying() {
			running = append(running, st.deploy)
		}
	}
	slices.SortFunc(running, func(a, b *deploy) int { return strings.Compare(a.stack.String(), b.stack.String()) })
	return running
}

// shorten writes the user's home folder as ~, in a path or a file URL.
func (w *workspace) shorten(place string) string {
	path, home := strings.TrimPrefix(place, "file://"), filepath.Clean(w.homeDir)
	if below, inside := strings.CutPrefix(path, home+string(filepath.Separator)); inside && len(home) > 1 {
		return strings.TrimSuffix(place, path) + filepath.Join("~", below)
	}
	return place
}
