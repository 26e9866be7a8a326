package state

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/state/backend"
	"github.com/cairn/cairn/state/formats"
)

// A stack whose head is deleted or unreadable still has its data folder, which no head then names. This file finds
// such folders, and rebuilds the head from what they hold.

var errHeadMissing = errors.New("it is missing, though the stack's history is still there")

// abandonedMark starts the name of a marker object. It says that the folder has no head on purpose, because the stack
// is being removed or is still being copied in. The name ends with the stack's version, so a marker that a kill leaves
// behind is ignored after the next update.
const abandonedMark = "abandoned-"

func (h *head) abandonedKey() string {
	return h.folder() + abandonedMark + strconv.Itoa(h.lastVersion())
}

// Lost returns the stacks of a project whose head is missing, in order. List leaves them out. Reading one fails with
// a DamagedError, and Repair brings it back.
func (s *Store) Lost(ctx context.Context, project string) ([]Ref, error) {
	heads, listed, err := s.rebuildHeads(ctx, project)
	if err != nil {
		return nil, err
	}
	var lost []Ref
	for _, h := range heads {
		if slices.Contains(listed, h.Ref) || slices.Contains(lost, h.Ref) {
			continue
		}
		_, _, err := s.Stack(h.Ref).lastGood(ctx, h)
		if err == nil {
			lost = append(lost, h.Ref)
		} else if !errors.Is(err, errNoGoodVersion) {
			return nil, err
		}
	}
	slices.SortFunc(lost, func(a, b Ref) int { return strings.Compare(a.Name, b.Name) })
	return lost, nil
}

// rebuildHeads returns a head for each of a project's data folders that no readable head names, newest first. It also
// returns the project's list of stacks.
//
// It passes over what the user may not read: someone who is kept out of prod can still create a stack beside it.
func (s *Store) rebuildHeads(ctx context.Context, project string) (heads []*head, listed []Ref, err error) {
	folders, err := s.bucket.folders(ctx, dataFolder)
	if err != nil && !backend.IsDenied(err) {
		return nil, nil, fmt.Errorf("list %s: %w", s.locate(dataFolder), err)
	}
	folders = slices.DeleteFunc(folders, func(name string) bool { return !strings.HasPrefix(name, project+".") })
	if len(folders) == 0 {
		return nil, nil, nil
	}
	if listed, err = s.List(ctx, project); err != nil {
		return nil, nil, err
	}
	owned, err := inParallel(len(listed), requestsAtOnce, func(i int) (string, error) {
		return s.Stack(listed[i]).dataName(ctx)
	})
	if err != nil {
		return nil, nil, err
	}
	folders = slices.DeleteFunc(folders, func(name string) bool { return slices.Contains(owned, name) })
	heads, err = inParallel(len(folders), requestsAtOnce, func(i int) (*head, error) {
		h, err := s.Stack(Ref{Project: project}).rebuildHead(ctx, folders[i])
		if backend.IsDenied(err) {
			return nil, nil
		}
		return h, err
	})
	heads = slices.DeleteFunc(heads, func(h *head) bool { return h == nil || h.Project != project })
	slices.SortStableFunc(heads, newestFirst)
	return heads, listed, err
}

func newestFirst(a, b *head) int {
	if a.Last == nil || b.Last == nil {
		return b.lastVersion() - a.lastVersion()
	}
	return b.Last.Finished.Compare(a.Last.Finished)
}

// dataName returns the folder that the stack's head names, or "" if there is no head that reads.
func (s *Stack) dataName(ctx context.Context) (string, error) {
	h, err := s.readAnyHead(ctx)
	if isUnreadable(err) || errors.Is(err, ErrNotFound) || backend.IsDenied(err) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	return h.Data, nil
}

func isUnreadable(err error) bool { return isDamage(err) || errors.As(err, new(*formats.NewerError)) }

// rebuildHead returns the newest version in a data folder, with the log of the run that followed it if there was
// one. It returns nil if the folder was abandoned or holds nothing to bring back.
func (s *Stack) rebuildHead(ctx context.Context, data string) (*head, error) {
	h := &head{Data: data, Lineage: rand.Text()}
	names, err := s.bucket.names(ctx, h.folder(), "")
	if err != nil {
		return nil, err
	}
	newest := 0
	for _, n := range numbered(names, "history/", framesSuffix) {
		newest = max(newest, n)
		version, err := s.readHeadAt(ctx, h.versionKey(n))
		if err == nil && version.Last != nil {
			h = version
			break
		}
		if err != nil && !isUnreadable(err) && !errors.Is(err, ErrNotFound) {
			return nil, err
		}
	}
	if marks := numbered(names, abandonedMark, ""); len(marks) > 0 && marks[0] >= newest {
		return nil, nil
	}
	if err := s.attachLog(ctx, h, names); err != nil {
		return nil, err
	}
	if h.Check() != nil {
		return nil, nil
	}
	return h, nil
}

// numbered returns the numbers that stand between a prefix and a suffix in names, highest first.
func numbered(names []string, prefix, suffix string) []int {
	var numbers []int
	for _, name := range names {
		rest, hasPrefix := strings.CutPrefix(name, prefix)
		digits, hasSuffix := strings.CutSuffix(rest, suffix)
		n, err := strconv.Atoi(digits)
		if hasPrefix && hasSuffix && err == nil {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	slices.Reverse(numbers)
	return numbers
}

// attachLog names in h the log that goes on from its state. Where there are several, as when a run was killed before
// its head named one, the longest is the one that was in use. A stack with no version gets its name from the log.
func (s *Stack) attachLog(ctx context.Context, h *head, names []string) error {
	longest := 0
	for _, log := range logNames(names) {
		candidate := head{Data: h.Data, Log: log}
		batches, err := s.readableBatches(ctx, &candidate)
		if err != nil {
			return err
		}
		if len(batches) <= longest || batches[0].serial != h.Serial {
			continue
		}
		longest, h.Log = len(batches), log
		if records := recordsIn(batches); h.Last == nil && len(records) > 0 {
			h.Ref = Ref{Project: records[0].URN.Project(), Name: records[0].URN.Stack()}
		}
	}
	return nil
}

// logNames returns the logs whose first batch is among the names of a data folder's objects.
func logNames(names []string) []string {
	var logs []string
	for _, name := range names {
		log, inLogs := strings.CutPrefix(name, "logs/")
		log, isFrames := strings.CutSuffix(log, framesSuffix)
		log = strings.TrimSuffix(log, "/00000000")
		if inLogs && isFrames && !strings.Contains(log, "/") {
			logs = append(logs, log)
		}
	}
	return logs
}

// headFromHistory finds the stack's latest version without its head.
func (s *Stack) headFromHistory(ctx context.Context) (*head, error) {
	heads, _, err := s.store.rebuildHeads(ctx, s.ref.Project)
	if err != nil {
		return nil, err
	}
	for _, h := range heads {
		if h.Ref == s.ref {
			return h, nil
		}
	}
	return nil, errNoGoodVersion
}

// missingHead is the error for a stack that has no head: it is damaged if a repair can bring it back, and otherwise
// does not exist.
func (s *Stack) missingHead(ctx context.Context) error {
	h, err := s.headFromHistory(ctx)
	if err == nil {
		h, _, err = s.lastGood(ctx, h)
	}
	if errors.Is(err, errNoGoodVersion) {
		return s.notFound()
	}
	if err != nil {
		return err
	}
	return &DamagedError{
		Ref: s.ref, Object: s.store.locate(s.headKey()), Err: errHeadMissing,
		LastGood: h.lastVersion(), repairable: true,
	}
}
