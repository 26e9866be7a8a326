package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"

	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// tasksPerSlot lets planning run ahead of steps that wait for a slot or an answer.
const tasksPerSlot = 4

// newRun puts a run's parts together. Each part uses only those above it, so this function is also a map of the
// package. The caller ends the run's context with status.halt.
func newRun(ctx context.Context, stack Stack, journal state.Journal, deploy Deploy) *run {
	deploy.Control = cmp.Or(deploy.Control, &Control{})
	if deploy.Seed == nil {
		deploy.Seed = []byte(rand.Text())
	}
	preview, control := journal == nil, deploy.Control
	s := newSession(stack, journal)
	stack = s.stack
	ledger, pool, secrecy, events, slots, reader := s.ledger, s.pool, s.secrecy, s.events, s.slots, s.reader

	// What the run knows.
	status := newStatus(ctx, secrecy)
	skipped := &skippedCode{blind: stack.BlindToCallbacks}
	limits := &limits{}
	approved := newApprovedPlan(deploy.Plan)
	scope := newScope(deploy.Scope, stack.Snapshot.Records)
	scheduler := &scheduler{limit: tasksPerSlot * max(stack.Parallel, DefaultParallel)}
	locks := &recordLocks{}
	report := newReport(events)
	replacements := newReplacements()
	survivors := newSurvivors(s.identities, reader)
	graph := &graph{
		stack: stack, root: resource.RootURN(stack.Name, stack.Project), stored: maps.Clone(ledger.named),
		ledger: ledger, secrecy: secrecy, events: events, scope: scope, report: report, limits: limits,
		nodes: map[resource.URN]*node{}, claims: map[resource.Instance]*node{},
	}

	// The stages of one resource.
	recorder := &recorder{ledger: ledger, report: report, graph: graph}
	policies := &policies{
		policy: stack.Policy, preview: preview,
		status: status, ledger: ledger, secrecy: secrecy, events: events, report: report, graph: graph,
	}
	configurations := &configurations{
		stack: stack, approved: approved, status: status, ledger: ledger, pool: pool, secrecy: secrecy, events: events,
		graph: graph, recorder: recorder, policies: policies, replacements: replacements,
		versions: map[resource.URN]string{},
	}
	planner := &planner{
		seed: deploy.Seed, status: status, ledger: ledger, pool: pool, secrecy: secrecy, events: events, slots: slots,
		reader: reader, graph: graph, replacements: replacements,
	}
	gate := &gate{
		preview: preview, mode: deploy.Mode, operator: deploy.Operator, continueOnError: deploy.ContinueOnError,
		control: control, approved: approved, status: status, secrecy: secrecy, events: events, slots: slots,
		replacements: replacements, forgetFailures: configurations.forgetFailures,
	}
	executor := &executor{
		preview: preview, control: control, status: status, ledger: ledger, pool: pool, events: events, slots: slots,
		reader: reader, graph: graph, replacements: replacements, survivors: survivors,
	}
	plannedDeletes := plannedDeletes{
		approved: approved, control: control, scope: scope, ledger: ledger, graph: graph, skipped: skipped,
	}
	cascadeFinder := &cascadeFinder{
		approved: approved, plannedDeletes: plannedDeletes, status: status, ledger: ledger, pool: pool, slots: slots,
	}
	cascades := &cascades{
		approved: approved, status: status, ledger: ledger, scope: scope, scheduler: scheduler,
		locks: locks, report: report, graph: graph, replacements: replacements, finder: cascadeFinder, gate: gate,
		executor: executor,
	}
	roomMaker := &roomMaker{
		records: stack.Snapshot.Records, approved: approved, plannedDeletes: plannedDeletes, status: status,
		ledger: ledger, events: events, slots: slots, scheduler: scheduler, locks: locks, report: report, graph: graph,
		finder: cascadeFinder, cascades: cascades, gate: gate, executor: executor,
	}
	objects := &objectRegistrar{
		approved: approved, ledger: ledger, scope: scope, report: report, replacements: replacements,
		policies: policies, planner: planner, cascades: cascades, recorder: recorder, gate: gate, executor: executor,
		roomMaker: roomMaker,
	}
	registrar := &registrar{
		preview: preview, approved: approved, status: status, skipped: skipped, ledger: ledger, secrecy: secrecy,
		slots: slots, reader: reader, scope: scope, locks: locks, report: report, graph: graph,
		replacements: replacements, recorder: recorder, policies: policies, configurations: configurations,
		gate: gate, objects: objects,
	}

	// The program's side.
	outputs := &outputRecorder{
		preview: preview, status: status, ledger: ledger, secrecy: secrecy, events: events, limits: limits,
		report: report, graph: graph,
	}
	invoker := &invoker{
		preview: preview, status: status, skipped: skipped, ledger: ledger, pool: pool, secrecy: secrecy, slots: slots,
		graph: graph, configurations: configurations,
	}
	monitor := &monitor{
		info: Info{
			Organization: stack.Organization, Project: stack.Project, Stack: stack.Name,
			Root: graph.root, Preview: preview, Config: stack.Config,
		},
		status: status, skipped: skipped, secrecy: secrecy, events: events, scheduler: scheduler, graph: graph,
		registrar: registrar, outputs: outputs, invoker: invoker,
	}

	// What follows the program.
	deletePlanner := &deletePlanner{
		preview: preview, continueOnError: deploy.ContinueOnError, status: status, skipped: skipped, ledger: ledger,
		events: events, identities: s.identities, scope: scope, report: report, graph: graph, replacements: replacements,
	}
	deleter := &deleter{
		preview: preview, status: status, ledger: ledger, slots: slots, reader: reader, scheduler: scheduler,
		report: report, replacements: replacements, survivors: survivors, gate: gate, executor: executor,
	}
	restorer := &restorer{
		control: control, status: status, ledger: ledger, pool: pool, secrecy: secrecy, events: events,
		identities: s.identities, reader: reader, survivors: survivors, executor: executor,
	}

	return &run{
		session: s, deploy: deploy, preview: preview, status: status, skipped: skipped, scope: scope,
		scheduler: scheduler, report: report, graph: graph, replacements: replacements, configurations: configurations,
		policies: policies, registrar: registrar, outputs: outputs, monitor: monitor, deletePlanner: deletePlanner,
		deleter: deleter, restorer: restorer,
	}
}
