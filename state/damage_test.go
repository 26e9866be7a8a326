package state

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"
)

// crashed has versions 1 (a) and 2 (a b), and a log with c, d and e.
func crashed(t *testing.T) (r rig, log string) {
	r = newRig(t, Options{})
	r.deploy(t, record("a"))
	r.deploy(t, record("b"))
	lock := r.lock(t)
	for _, name := range []string{"c", "d", "e"} {
		check(t, lock.Append(put(record(name))))
	}
	check(t, lock.Unlock())
	return r, r.path(r.head(t).logFile())
}

// forgetLength makes a log's length unknown, as it is after a loss of power or when the first release wrote it.
func (r rig) forgetLength(t *testing.T) {
	h := must(r.swapHead(t.Context(), nil, func(h *head) error { h.Logged = 0; return nil }))
	check(t, os.Remove(r.path(h.logCopyFile())))
}

func TestALogThatIsCutAnywhereIsNamed(t *testing.T) {
	r, log := crashed(t)
	must(r.swapHead(t.Context(), nil, func(h *head) error { h.Logged = 0; return nil })) // as after a kill
	whole := must(os.ReadFile(log))
	for size := range len(whole) {
		check(t, os.WriteFile(log, whole[:size], 0o600))
		_, err := r.Load(t.Context())
		fails(t, err, log+": it is")
	}
	check(t, os.WriteFile(log, whole[:len(whole)/2], 0o600))
	must(r.Repair(t.Context()))
	same(t, names(must(r.Load(t.Context()))), "a b c d e")
}

func TestACutCopyOfTheLogIsHarmless(t *testing.T) {
	r, _ := crashed(t)
	check(t, os.Truncate(r.path(r.head(t).logCopyFile()), 100))
	same(t, names(r.lock(t).Snapshot()), "a b c d e")
}

func TestATornTailWithNoCopyIsMentioned(t *testing.T) {
	r, log := crashed(t)
	r.forgetLength(t)
	check(t, os.Truncate(log, must(os.Stat(log)).Size()-10))
	if notes := strings.Join(r.lock(t).Notes(), " "); !strings.Contains(notes, log+" ends in the middle of a line") {
		t.Fatalf("the notes are %q", notes)
	}
}

func TestAMissingVersionIsNamed(t *testing.T) {
	r, _ := crashed(t)
	r.deploy(t, record("z"))
	path := r.path(r.head(t).versionKey(2))
	check(t, os.Remove(path))
	same(t, must(r.History(t.Context(), 0))[2].Error, path+": it is missing")
}

func TestADamagedArtifactIsStoredAgain(t *testing.T) {
	r := newRig(t, Options{})
	lock := r.lock(t)
	name := must(lock.PutArtifact([]byte("program"), false))
	must(lock.Finish(Update{Bundle: name}))
	for _, harm := range []func(string) error{os.Remove, func(path string) error { return os.Truncate(path, 20) }} {
		check(t, harm(r.path(r.head(t).artifactKey(name))))
		must(lock.PutArtifact([]byte("program"), false))
		same(t, string(must(r.Artifact(t.Context(), name, nil))), "program")
	}
}

func TestATornTailIsDropped(t *testing.T) {
	r, log := crashed(t)
	r.forgetLength(t)
	whole := must(os.ReadFile(log))
	for size := bytes.IndexByte(whole, '\n') + 1; size <= len(whole); size++ {
		for _, tail := range []string{"", "\x00\x00\x00"} {
			check(t, os.WriteFile(log, append(whole[:size:size], tail...), 0o600))
			same(t, names(must(r.Load(t.Context()))), "a b c d e"[:3+2*bytes.Count(whole[:size], []byte("\n"))])
		}
	}
	copy(whole[len(whole)-40:], make([]byte, 20)) // a block of the last frame never reached the disk
	check(t, os.WriteFile(log, whole, 0o600))
	same(t, names(r.lock(t).Snapshot()), "a b c d")
	same(t, must(r.History(t.Context(), 1))[0].Result, Interrupted)
}

func TestAnyFlippedByteOfALogIsRefused(t *testing.T) {
	r, log := crashed(t)
	whole := must(os.ReadFile(log))
	for at := range len(whole) - 1 {
		flipped := bytes.Clone(whole)
		flipped[at] ^= 0x80
		if err := replayFrames(NewFold(must(r.loadCheckpoint(t.Context(), r.head(t)))), flipped, true); err == nil {
			t.Fatalf("byte %d was changed unnoticed", at)
		}
	}
}

func TestDamageIsNamedAndRepaired(t *testing.T) {
	harms := map[string]func([]byte) []byte{
		"emptied": func([]byte) []byte { return nil },
		"altered": func(data []byte) []byte { return bytes.Replace(data, []byte(`"serial"`), []byte(`"cereal"`), 1) },
		"deleted": nil,
	}
	for _, c := range []struct {
		part     string
		key      func(rig, *head) string
		lastGood int
		repaired string
	}{
		{"head", func(r rig, _ *head) string { return r.headKey() }, 2, "a b c d e"},
		{"checkpoint", func(_ rig, h *head) string { return h.checkpointKey() }, 1, "a"},
		{"log", func(_ rig, h *head) string { return h.logFile() }, 2, "a b c d e"},
	} {
		for how, harm := range harms {
			t.Run(c.part+" "+how, func(t *testing.T) {
				r, _ := crashed(t)
				path := r.path(c.key(r, r.head(t)))
				if harm == nil {
					check(t, os.Remove(path))
				} else {
					check(t, os.WriteFile(path, harm(must(os.ReadFile(path))), 0o600))
				}
				_, loadErr := r.Load(t.Context())
				_, lockErr := r.Lock(t.Context(), LockOptions{})
				for _, err := range []error{loadErr, lockErr} {
					if damaged, ok := errors.AsType[*DamagedError](err); !ok || damaged.LastGood != c.lastGood || !strings.HasSuffix(path, damaged.Object) {
						t.Fatalf("got %v", err)
					}
				}
				same(t, must(r.Repair(t.Context())).Version, 3)
				r.deploy(t, record("z"))
				same(t, names(must(r.Load(t.Context()))), c.repaired+" z")
				if again := must(r.Repair(t.Context())); again != nil {
					t.Fatalf("repaired a sound stack: %+v", again)
				}
			})
		}
	}
}

func TestRepairKeepsTheLogBeforeTheDamage(t *testing.T) {
	r, log := crashed(t)
	r.forgetLength(t)
	check(t, os.WriteFile(log, bytes.Replace(must(os.ReadFile(log)), []byte(`"e"`), []byte(`"x"`), 1), 0o600))
	must(r.Repair(t.Context()))
	same(t, names(must(r.Load(t.Context()))), "a b c d")
}

func TestNewerFormatsAreRefusedByName(t *testing.T) {
	r, log := crashed(t)
	for _, path := range []string{log, r.path(r.head(t).checkpointKey()), r.path(r.headKey())} {
		check(t, os.WriteFile(path, bytes.Replace(must(os.ReadFile(path)), []byte(`"format":1`), []byte(`"format":2`), 1), 0o600))
		_, loadErr := r.Load(t.Context())
		_, repairErr := r.Repair(t.Context())
		fails(t, loadErr, path+" was written by a newer Cairn")
		fails(t, repairErr, "newer Cairn")
	}
}
