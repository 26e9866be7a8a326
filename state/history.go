package state

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/cairn/cairn/state/resource"
)

// Result says how an update ended.
type Result string

// The results.
const (
	Succeeded Result = "succeeded"
	Failed    Result = "failed"
	// Stopped is an update that the operator ended, and Interrupted one that never got to record its end.
	Stopped     Result = "stopped"
	Interrupted Result = "interrupted"
)

// Update is one version in a stack's history. Only Config may hold a secret.
type Update struct {
	Version int `json:"version"`
	// Kind is what was done, such as "update", "destroy" or "state delete".
	Kind    string `json:"kind"`
	Result  Result `json:"result"`
	Message string `json:"message,omitempty"`
	Error   string `json:"error,omitempty"`

	User     string    `json:"user,omitempty"`
	Host     string    `json:"host,omitempty"`
	Started  time.Time `json:"started"`
	Finished time.Time `json:"finished"`
	// Commit, Dirty and Repository say which source was deployed.
	Commit     string `json:"commit,omitempty"`
	Dirty      bool   `json:"dirty,omitempty"`
	Repository string `json:"repository,omitempty"`

	// Counts is the number of steps of each operation.
	Counts map[string]int `json:"counts,omitempty"`
	// Serial and Resources describe the state afterwards.
	Serial    uint64 `json:"serial"`
	Resources int    `json:"resources"`
	// Bundle names the artifact that holds the program.
	Bundle string `json:"bundle,omitempty"`
	// Config is a map. Read from history, its secrets are sealed.
	Config  resource.Value    `json:"config,omitzero"`
	Details map[string]string `json:"details,omitempty"`
}

// storedUpdate puts the codec's form of Config in place of the masked one.
type storedUpdate struct {
	Update
	Config json.RawMessage `json:"config"`
}

func (u Update) encode(crypter Crypter) (*storedUpdate, error) {
	config, err := EncodeValue(u.Config, crypter)
	u.Config = resource.Null()
	return &storedUpdate{u, config}, err
}

func (s *storedUpdate) decode() (*Update, error) {
	u := s.Update
	var err error
	u.Config, err = DecodeValue(s.Config)
	return &u, err
}

func (h *head) historyFolder() string { return h.folder() + "history/" }

func (h *head) versionKey(n int) string {
	return fmt.Sprintf("%s%08d%s", h.historyFolder(), n, framesSuffix)
}

// writeVersion copies a head into history. Only a committed head is ever copied, so a stalled writer does no harm.
func (s *Stack) writeVersion(ctx context.Context, h *head) error {
	version := *h
	version.Lock, version.Log, version.MovedTo, version.Outputs = nil, "", nil, nil
	data, err := marshalFrame(version)
	if err != nil {
		return err
	}
	return s.bucket.overwrite(ctx, h.versionKey(h.lastVersion()), data)
}

func (s *Stack) ensureVersion(ctx context.Context, h *head) error {
	if h.Last == nil {
		return nil
	}
	if _, err := s.readHeadAt(ctx, h.versionKey(h.lastVersion())); err == nil {
		return nil
	}
	return s.writeVersion(ctx, h)
}

// versionNumbers lists the versions that are kept, newest first.
func (s *Stack) versionNumbers(ctx context.Context, h *head) ([]int, error) {
	names, err := s.bucket.names(ctx, h.historyFolder(), framesSuffix)
	var numbers []int
	if h.Last != nil {
		numbers = append(numbers, h.lastVersion())
	}
	for _, name := range slices.Backward(names) {
		if n, err := strconv.Atoi(name); err == nil && n < h.lastVersion() {
			numbers = append(numbers, n)
		}
	}
	return numbers, err
}

func (s *Stack) readVersion(ctx context.Context, h *head, n int) (*head, error) {
	if h.Last != nil && n == h.lastVersion() {
		return h, nil
	}
	version, err := s.readHeadAt(ctx, h.versionKey(n))
	if errors.Is(err, ErrNotFound) || err == nil && (version.Last == nil || n > h.lastVersion()) {
		return nil, fmt.Errorf("version %d of %s: %w; `cairn stack history` lists those that are kept",
			n, s.ref, ErrNotFound)
	}
	return version, err
}

// readVersions leaves out versions that are pruned while it reads.
func (s *Stack) readVersions(ctx context.Context, h *head, numbers []int) ([]*head, error) {
	versions, err := inParallel(len(numbers), requestsAtOnce, func(i int) (*head, error) {
		version, err := s.readVersion(ctx, h, numbers[i])
		if errors.Is(err, ErrNotFound) {
			return nil, nil
		}
		return version, err
	})
	return slices.DeleteFunc(versions, func(h *head) bool { return h == nil }), err
}

// History returns up to limit updates, newest first. A limit of zero returns them all. A version whose record is
// damaged or missing is listed with only its number and an Error.
func (s *Stack) History(ctx context.Context, limit int) ([]*Update, error) {
	h, err := s.readHead(ctx)
	if err != nil {
		return nil, err
	}
	numbers, err := s.versionNumbers(ctx, h)
	if err != nil {
		return nil, err
	}
	gaps := map[int]bool{}
	if s.store.options.Keep <= 0 { // pruning leaves gaps while it runs
		numbers, gaps = withGaps(numbers)
	}
	if limit > 0 {
		numbers = numbers[:min(limit, len(numbers))]
	}
	updates, err := inParallel(len(numbers), requestsAtOnce, func(i int) (*Update, error) {
		if gaps[numbers[i]] {
			missing := s.store.locate(h.versionKey(numbers[i])) + ": it is missing"
			return &Update{Version: numbers[i], Kind: "damaged", Error: missing}, nil
		}
		version, err := s.readVersion(ctx, h, numbers[i])
		if damaged, ok := errors.AsType[*DamagedError](err); ok {
			fault := fmt.Sprintf("%s: %v", damaged.Object, damaged.Err)
			return &Update{Version: numbers[i], Kind: "damaged", Error: fault}, nil
		} else if errors.Is(err, ErrNotFound) { // pruned since the listing
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		return version.Last.decode()
	})
	return slices.DeleteFunc(updates, func(u *Update) bool { return u == nil }), err
}

// withGaps adds the numbers that are missing between those of a list, which is newest first, and says which they are.
func withGaps(numbers []int) (all []int, gaps map[int]bool) {
	const longestGap = 1000 // a head that names an absurd version must not take all memory
	gaps = map[int]bool{}
	for i, n := range numbers {
		if i > 0 {
			for missing := min(numbers[i-1]-1, n+longestGap); missing > n; missing-- {
				all = append(all, missing)
				gaps[missing] = true
			}
		}
		all = append(all, n)
	}
	return all, gaps
}

// Version returns an update and the state that it left, with its secrets sealed.
func (s *Stack) Version(ctx context.Context, n int) (*Update, *Snapshot, error) {
	h, err := s.readHead(ctx)
	if err != nil {
		return nil, nil, err
	}
	version, err := s.readVersion(ctx, h, n)
	var snapshot *Snapshot
	if err == nil {
		snapshot, err = s.loadCheckpoint(ctx, version)
	}
	if damaged, ok := errors.AsType[*DamagedError](err); ok {
		return nil, nil, fmt.Errorf("version %d of %s is damaged: %s: %w", n, s.ref, damaged.Object, damaged.Err)
	} else if err != nil {
		return nil, nil, err
	}
	u, err := version.Last.decode()
	return u, snapshot, err
}
