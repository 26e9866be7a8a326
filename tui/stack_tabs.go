package tui

type tab int

const (
	tabResources tab = iota
	tabReview
	tabDrift
	tabHistory
	tabConfig
	tabCount
)

// stackTabs is a stack's row of screens, and which of them is current.
type stackTabs struct {
	stack   *stack
	screens *screenStack
	current tab

	resources *resources
	inbox     *inbox
	history   *history
	config    *config
}

func newStackTabs(st *stack) *stackTabs {
	return &stackTabs{
		stack:     st,
		screens:   st.ui.screens,
		resources: newResources(st),
		inbox:     newInbox(st.workspace, st),
		history:   newHistory(st),
		config:    newConfig(st),
	}
}

func (t *stackTabs) name(which tab) string {
	if which == tabReview && t.stack.deploy != nil {
		return "Deploy"
	}
	return [...]string{"Resources", "Review", "Drift", "History", "Config"}[which]
}

func (t *stackTabs) screen(which tab) screen {
	if which == tabReview && t.stack.deploy != nil {
		return t.stack.deploy
	}
	return [...]screen{t.resources, t.stack.review, t.inbox, t.history, t.config}[which]
}

// show goes to a tab. Going back from there leads to the workspace's screen that the stack was reached from.
func (t *stackTabs) show(which tab) {
	if t.screens.current().base().stack != t.stack {
		t.stack.loadSummary()
	}
	t.current = which
	t.screens.pushInstead(t.screen(which), func(s screen) bool { return s.base().stack != nil })
}

// step goes to the next tab, or with -1 to the previous one.
func (t *stackTabs) step(by tab) { t.show((t.current + tabCount + by) % tabCount) }

// open goes to the running deploy, or else to the resources.
func (t *stackTabs) open() {
	if t.stack.deploying() {
		t.show(tabReview)
	} else {
		t.show(tabResources)
	}
}

// reloadShown has the screen on show read again, if it is one of this stack's that an update outdates.
func (t *stackTabs) reloadShown() {
	if t.screens.shows(t.resources) || t.screens.shows(t.history) {
		t.screens.current().enter()
	}
}
