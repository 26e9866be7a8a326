package state

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state/resource"
)

func newKey(t testing.TB) *secrets.Key {
	return must(accessAs(secrets.NewIdentity()).Create(t.Context(), ""))
}

// randomValue draws mostly from the words that the codec itself uses.
func randomValue(r *rand.Rand, depth int) resource.Value {
	words := []string{
		resource.SignatureKey, resource.SecretSignature, resource.AssetSignature, unknownSignature, literalPrefix + unknownSignature,
		"ciphertext", "plaintext", "", "\x00\x1b\n\"\\/", "\xff\xfe", "🪨\u2028",
	}
	word := func() string { return words[r.IntN(len(words))] }
	var v resource.Value
	switch kind := r.IntN(8); {
	case kind < 3 && depth > 0:
		fields := map[string]resource.Value{resource.SignatureKey: resource.String(word())}
		for range r.IntN(4) {
			fields[word()] = randomValue(r, depth-1)
		}
		v = resource.Map(fields)
	case kind == 3 && depth > 0:
		v = resource.List(randomValue(r, depth-1), randomValue(r, depth-1))
	default:
		v = []resource.Value{
			resource.String(word()), resource.Null(), resource.Unknown(), resource.Bool(true), resource.Number("-1.50e+300"), resource.List(), resource.Map(nil),
		}[r.IntN(7)]
	}
	return v.SecretIf(r.IntN(6) == 0)
}

func TestValuesRoundTrip(t *testing.T) {
	key, r := newKey(t), rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		v := randomValue(r, 4)
		data := must(EncodeValue(v, key))
		if !json.Valid(data) {
			t.Fatalf("not JSON: %s", data)
		}
		sealed := must(DecodeValue(data))
		same(t, string(must(EncodeValue(sealed, nil))), string(data))
		if got := must(OpenValue(sealed, key)); !got.Identical(v) {
			t.Fatalf("%v came back as %v", v.Reveal(), got.Reveal())
		}
	}
}

func TestWhatCannotBeReadBackIsNotWritten(t *testing.T) {
	deep := resource.Null()
	for range maxDepth {
		deep = resource.List(deep)
	}
	for want, v := range map[string]resource.Value{"without a key": resource.String("x").AsSecret(), "not finite": resource.Number("NaN"), "nested": deep} {
		_, err := EncodeValue(v, nil)
		fails(t, err, want)
	}
	_, err := DecodeValue([]byte(strings.Repeat("[", 1<<20)))
	fails(t, err, "nested")
}

// A field added to Record fails this until everything() sets it, and then the round trips until it is stored.
func TestFixtureSetsEveryFieldOfARecord(t *testing.T) {
	full := reflect.ValueOf(*everything().Records[5])
	for _, field := range reflect.VisibleFields(full.Type()) {
		if full.FieldByIndex(field.Index).IsZero() {
			t.Errorf("%s is not set", field.Name)
		}
	}
}

func TestCheckpointRoundTrips(t *testing.T) {
	key, s := newKey(t), everything()
	for i := range 2 * recordsPerFrame {
		s.Records = append(s.Records, record(fmt.Sprint(i)))
	}
	data := must(encodeCheckpoint(s, key))
	if bytes.Contains(data, []byte(planted)) {
		t.Fatal("a secret is in clear")
	}
	same(t, must(OpenSnapshot(must(decodeCheckpoint(data)), key)), s)
	for at, c := range data[:len(data)-1] {
		if c == '\n' {
			_, err := decodeCheckpoint(data[:at+1])
			fails(t, err, "cut short")
		}
	}
}

// FuzzValue holds the codec's reader to the standard library's.
func FuzzValue(f *testing.F) {
	for _, seed := range []string{`1 "`, `[1,]`, `{} {`, `nul`, `{"a":[1,-2.5e3,true,null,"\u00e9\ud83e\udea8\ud83e\n"]}`, markedStart + resource.SecretSignature + `","plaintext":"[1]"}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := DecodeValue([]byte(text))
		if err == nil && !json.Valid([]byte(text)) {
			t.Fatalf("it was read as %v", v)
		}
		if want, jsonErr := resource.ParseJSON(text); jsonErr == nil && len(text) < maxDepth && text == strings.ToValidUTF8(text, "") && !strings.Contains(want.String(), resource.SignatureKey) && !strings.Contains(text, resource.SignatureKey) {
			check(t, err)
			same(t, v, want)
		}
	})
}

// FuzzJournal reads any bytes as a log, a checkpoint and a rescue file, both as they are and with good checksums.
func FuzzJournal(f *testing.F) {
	s, key := everything(), newKey(f)
	var log []byte
	for serial, entry := range []Entry{put(s.Records...), {Kind: Begin, Operation: &s.Open[0]}, {Kind: Commit, Instance: "new", Remove: []resource.Instance{"full"}}} {
		e := encoder{crypter: key}
		e.entry(entry)
		log = append(log, encodeBatch(uint64(serial), [][]byte{e.out})...)
	}
	f.Add(append(log, encodeSeal()...))
	f.Add(must(encodeCheckpoint(s, key)))
	f.Add(append(must(marshalFrame(rescueNote{})), encodeBatch(0, nil)...))
	f.Fuzz(func(t *testing.T, data []byte) {
		var summed []byte
		for line := range bytes.Lines(data) {
			payload := line[min(checksumSize, len(line)):]
			summed = append(append(summed, checksum(bytes.TrimSuffix(payload, []byte("\n")))...), payload...)
		}
		for _, data := range [][]byte{data, summed} {
			_, _ = decodeCheckpoint(data)
			if r, err := readRescued(data); err == nil {
				(&mergedRescue{snapshot: s}).merge(r)
				_ = (&mergedRescue{snapshot: &Snapshot{Serial: r.serial}}).resume(r)
			}
			fold := NewFold(nil)
			_ = replayFrames(fold, data, true)
			_ = Verify(fold.Snapshot())
			// Whatever was accepted must survive a checkpoint.
			if checkpoint, err := encodeCheckpoint(fold.Snapshot(), key); err == nil {
				again, err := decodeCheckpoint(checkpoint)
				check(t, err)
				same(t, names(again), names(fold.Snapshot()))
			}
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	for _, n := range []int{10_000, 50_000} {
		r, s := newRig(b, Options{}), &Snapshot{}
		for i := range n {
			next := record(fmt.Sprint("bucket-", i))
			fields := map[string]any{"tags": map[string]any{"team": "web", "index": i}, "zones": []string{"a", "b"}}
			for j := range 10 {
				fields[fmt.Sprint("property", j)] = fmt.Sprint("some value of ordinary length ", i)
			}
			next.Inputs, next.Outputs, next.Native = resource.From(fields["tags"]), resource.From(fields), resource.From(fields)
			s.Records = append(s.Records, next)
		}
		must(r.lock(b).Replace(s, Update{}))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.SetBytes(int64(len(r.files(b)[r.path(r.head(b).checkpointKey())])))
			for b.Loop() {
				must(r.Load(b.Context()))
			}
		})
	}
}

func BenchmarkSummariesOf40Stacks(b *testing.B) {
	store := newRig(b, Options{}).store
	for i := range 39 {
		stack := store.Stack(Ref{"shop", fmt.Sprint(i)})
		check(b, stack.Create(b.Context()))
		rig{Stack: stack}.deploy(b, everything().Records...)
	}
	for b.Loop() {
		for _, ref := range must(store.List(b.Context(), "")) {
			must(store.Stack(ref).Summary(b.Context()))
		}
	}
}
