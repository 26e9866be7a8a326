package state

import (
	"cmp"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/cairn/cairn/secrets"
)

// maxHeadOutputs keeps a head small, since every heartbeat rewrites it.
const maxHeadOutputs = 32 << 10

// Finish checkpoints the journal and adds a version to history, for a run that failed as for one that did not. It
// fills in the update's Version, User, Host, Started, Finished, Serial and Resources.
func (l *Lock) Finish(u Update) (*Update, error) {
	if err := l.Sync(); err != nil {
		return nil, err
	}
	return l.commit(commit{snapshot: l.journal.fold.Snapshot(), update: u})
}

// Replace makes s the whole state, in one step, as a new version. The stack keeps its own lineage.
func (l *Lock) Replace(s *Snapshot, u Update) (*Update, error) {
	c, err := l.replacement(s, u)
	if err != nil {
		return nil, err
	}
	return l.commit(c)
}

func (l *Lock) replacement(s *Snapshot, u Update) (commit, error) {
	if err := Verify(s); err != nil {
		return commit{}, fmt.Errorf("the new state is not valid: %w", err)
	}
	if err := l.Sync(); err != nil {
		return commit{}, err
	}
	next := NewFold(s).Snapshot()
	next.Lineage, next.Serial = l.current().Lineage, l.journal.fold.serial+1
	return commit{snapshot: next, update: u, writer: &l.holder}, nil
}

// commit describes a new version of the stack. It takes effect with one write of the head.
type commit struct {
	snapshot *Snapshot
	update   Update
	// writer is set if the snapshot has entries that did not come through the log.
	writer *Holder
	// key, if set, becomes the stack's key, and seals the checkpoint.
	key *secrets.Key
	// unused lists objects that the commit leaves unused.
	unused []string
}

func (l *Lock) commit(c commit) (*Update, error) {
	next, err := l.prepare(c)
	if err != nil {
		return nil, err
	}
	err = l.swap(func(h *head) {
		next.Lock, next.version = h.Lock, h.version
		if c.key == nil {
			next.Keys = h.Keys
		}
		*h = next
	})
	if err != nil {
		err = &WriteError{Err: err}
		l.journal.fail(err) // the swap may have happened, and then the log is no longer read
		return nil, err
	}
	l.restart(c.snapshot)
	if l.log != nil {
		c.unused, l.log = append(c.unused, l.log.close()...), nil
	}
	l.cleanUp(c.unused)
	return next.Last.decode()
}

func (l *Lock) restart(s *Snapshot) {
	j := &l.journal
	j.mu.Lock()
	defer j.mu.Unlock()
	j.fold, j.durable, j.settled = NewFold(s), s.Serial, s.Serial
}

// prepare writes what the next head will point to, and returns that head.
func (l *Lock) prepare(c commit) (head, error) {
	previous := l.current()
	next := *previous
	var crypter Crypter = l.key
	if c.key != nil {
		crypter, next.Keys = c.key, c.key.Keys()
	}
	d := totalsOf(c.snapshot)
	next.Log, next.Logged = "", 0
	next.Writer = *cmp.Or(c.writer, &next.Writer)
	next.Serial, next.Resources, next.Open, next.Needs = c.snapshot.Serial, d.resources, len(c.snapshot.Open), d.needs
	var err error
	next.Outputs, err = EncodeValue(d.outputs, crypter)
	if err != nil {
		return next, err
	} else if len(next.Outputs) > maxHeadOutputs {
		next.Outputs = nil
	}
	next.Last, err = l.completeUpdate(c.update, &next).encode(crypter)
	if err != nil {
		return next, err
	}
	var writes errgroup.Group
	// The new head replaces the last version's entry. Make sure that history has it, since a kill may have come between
	// the last commit and its copy.
	writes.Go(func() error { return l.stack.ensureVersion(l.ctx, previous) })
	if next.Serial != previous.Serial || c.key != nil {
		next.Checkpoint = fmt.Sprintf("%d-%s", next.Serial, shortID())
		writes.Go(func() error { return l.writeCheckpoint(&next, c.snapshot, crypter) })
	}
	return next, writes.Wait()
}

func (l *Lock) writeCheckpoint(h *head, s *Snapshot, crypter Crypter) error {
	data, err := encodeCheckpoint(s, crypter)
	if err != nil {
		return err
	}
	if err := l.stack.bucket.overwrite(l.ctx, h.checkpointKey(), data); err != nil {
		return fmt.Errorf("write a checkpoint of %s (every recorded step is safe in its journal): %w", l.stack.ref, err)
	}
	return nil
}

func (l *Lock) completeUpdate(u Update, h *head) Update {
	u.Version, u.Serial, u.Resources = h.lastVersion()+1, h.Serial, h.Resources
	u.Kind, u.Result = cmp.Or(u.Kind, l.holder.Kind), cmp.Or(u.Result, Succeeded)
	u.User, u.Host = cmp.Or(u.User, l.holder.User), cmp.Or(u.Host, l.holder.Host)
	u.Started, u.Finished = cmp.Or(u.Started, l.holder.Since), cmp.Or(u.Finished, time.Now().UTC())
	return u
}

// cleanUp deletes the objects that a commit left unused, and copies the head into history. Failures do no harm: the
// version is safe in the head, and the next commit copies it again. On a remote backend this goes on in the background.
func (l *Lock) cleanUp(unused []string) {
	quickToFail := l.stack.store.Stack(l.stack.ref)
	committed := l.current()
	l.cleaningUp.Go(func() { _ = quickToFail.bucket.delete(l.ctx, unused...) })
	l.cleaningUp.Go(func() { _ = quickToFail.writeVersion(l.ctx, committed) })
	if l.osLock != nil || l.stack.store.options.Keep > 0 {
		l.cleaningUp.Wait()
		_ = l.prune(quickToFail)
	}
}

// recover loads the state, and makes a version of whatever an interrupted run left in its log or a rescue file.
func (l *Lock) recover() (err error) {
	h := l.current()
	var c commit
	if h.Log != "" {
		c.unused, err = l.stack.sealLog(l.ctx, h)
		if err != nil {
			return err
		}
		l.notes = append(l.notes, fmt.Sprintf("The %s that %s started at %s did not finish. "+
			"Every step that it recorded is kept.",
			cmp.Or(h.Writer.Kind, "run"), cmp.Or(h.Writer.User, "someone"), h.Writer.Since.Local().Format(time.DateTime)))
		l.notes = append(l.notes, l.stack.warnOfTornEnd(l.ctx, h)...)
	}
	c.snapshot, err = l.stack.load(l.ctx, h)
	if err != nil {
		return err
	}
	taken, err := l.rescue.mergeInto(c.snapshot, h.Writer)
	if err != nil {
		return err
	}
	if h.Log != "" || taken.snapshot.Serial != h.Serial {
		w := taken.writer
		c.snapshot, c.writer = taken.snapshot, &w
		c.update = Update{Kind: w.Kind, Result: Interrupted, User: w.User, Host: w.Host, Started: w.Since}
		if _, err := l.commit(c); err != nil {
			return err
		}
	} else {
		l.restart(c.snapshot)
	}
	l.snapshot, l.notes = c.snapshot, append(l.notes, taken.notes...)
	return taken.discard()
}
