package secrets

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func with(options Options, env ...string) *Access {
	options.Getenv = func(name string) string {
		for _, variable := range env {
			if value, ok := strings.CutPrefix(variable, name+"="); ok {
				return value
			}
		}
		return ""
	}
	if options.Keyring == nil {
		options.Keyring = &memoryKeyring{locked: true}
	}
	return NewAccess(options)
}

type memoryKeyring struct {
	entries           sync.Map
	locked, forgetful bool
}

func (k *memoryKeyring) Get(_ context.Context, name string) (string, error) {
	if k.locked {
		return "", errors.New("locked")
	}
	secret, _ := k.entries.Load(name)
	text, _ := secret.(string)
	return text, nil
}

func (k *memoryKeyring) Set(_ context.Context, name, secret string) error {
	if k.forgetful {
		return nil
	}
	if _, there := k.entries.Swap(name, secret); there {
		panic("an identity was overwritten")
	}
	return nil
}

func opens(t *testing.T, key *Key, sealed, want string) {
	t.Helper()
	if got, err := key.Open(sealed); err != nil || string(got) != want {
		t.Fatalf("opened %q, want %q: %v", got, want, err)
	}
}

func fails(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got the error %v, want one with %q", err, want)
	}
}

// Pulumi 3.125 wrote these.
const (
	pulumiPassphrase = "pässword one"
	pulumiSalt       = "v1:lZRrrMVyOAs=:v1:FL6Hi8bn0u+E9xYe:2R7rba/LP05AAECIqcGatd0zEhAs2w=="
	pulumiValue      = "v1:ISinnX0Bw/uR8yZt:5gsM94sNgPRyed9YQpO7Jnv/rBS4+ypLnlVqTbO7aig="
)

func TestPulumisPassphraseFormat(t *testing.T) {
	file := filepath.Join(t.TempDir(), "passphrase")
	if err := os.WriteFile(file, []byte("\ufeff"+pulumiPassphrase+"\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	keys := Keys{Salt: pulumiSalt}
	opens(t, must(with(Options{}, "PULUMI_CONFIG_PASSPHRASE_FILE="+file).Open(t.Context(), keys)), pulumiValue, "sealed by Pulumi")

	_, err := with(Options{}, "CAIRN_PASSPHRASE=wrong", "PULUMI_CONFIG_PASSPHRASE="+pulumiPassphrase).Open(t.Context(), keys)
	fails(t, err, "incorrect")
	if _, err = with(Options{}).Open(t.Context(), keys); !errors.Is(err, ErrNoKey) {
		t.Fatal(err)
	}
	fails(t, err, "CAIRN_PASSPHRASE")
}

func TestRotationLeavesTheSaltAndAsksOnce(t *testing.T) {
	asked := 0
	access := with(Options{Prompt: func(context.Context, bool) (string, error) { asked++; return pulumiPassphrase, nil }})
	rotated := must(access.Rotate(t.Context(), must(access.Open(t.Context(), Keys{Salt: pulumiSalt})))).Keys()
	if asked != 1 || rotated.PulumiReadable() || !rotated.Supersedes(Keys{Salt: pulumiSalt}) {
		t.Fatalf("asked %d times, for %+v", asked, rotated)
	}
	opens(t, must(with(Options{}, "CAIRN_PASSPHRASE="+pulumiPassphrase).Open(t.Context(), rotated)), pulumiValue, "sealed by Pulumi")
}

func TestAlteredValuesAreRefused(t *testing.T) {
	key := must(with(Options{}, "CAIRN_IDENTITY="+NewIdentity()).Create(t.Context(), ""))
	large := strings.Repeat("x", 10<<10)
	sealed := must(key.Seal([]byte(large)))
	opens(t, key, sealed, large)
	if sealed == must(key.Seal([]byte(large))) {
		t.Fatal("two seals of one value are alike")
	}
	for _, bad := range []string{"", "v1:", "v1:AAAA:AAAA", "v2" + sealed[2:], sealed[:len(sealed)-8], pulumiValue} {
		if _, err := key.Open(bad); err == nil {
			t.Errorf("opened %.20q", bad)
		}
	}
	if printed := fmt.Sprintf("%v %+v %#v", key, key, key); printed != "[key] [key] [key]" {
		t.Fatal(printed)
	}
	newer := key.Keys()
	newer.ID = "v2:00"
	_, err := with(Options{}).Open(t.Context(), newer)
	fails(t, err, "newer Cairn")
}

func TestOneIdentityIsMadeHoweverManyAsk(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	ring := &memoryKeyring{}
	public := make([]string, 8)
	var asking sync.WaitGroup
	for i := range public {
		asking.Go(func() { public[i] = must(with(Options{Keyring: ring}).PublicKey(t.Context())) })
	}
	asking.Wait()
	if strings.Count(strings.Join(public, " "), public[0]) != len(public) {
		t.Fatal(public)
	}
	_, err := with(Options{Keyring: &memoryKeyring{forgetful: true}}).Create(t.Context(), "")
	fails(t, err, "did not keep")
	_, err = with(Options{}).Create(t.Context(), "")
	fails(t, err, "CAIRN_PASSPHRASE")
}

func TestIdentityFilesAsPeopleSaveThem(t *testing.T) {
	identity := NewIdentity()
	want := must(PublicKeyOf(identity))
	if got := must(PublicKeyOf("\xff\xfe" + strings.Join(strings.Split(identity+"\r\n", ""), "\x00") + "\x00")); got != want {
		t.Fatalf("UTF-16 gave %s", got)
	}
	if got := must(PublicKeyOf("\ufeff# created\r\n\r\n  " + strings.ToLower(identity) + " \r\n")); got != want {
		t.Fatal(got)
	}
	_, err := PublicKeyOf("# created\n" + identity[:40])
	fails(t, err, "line 2")
	if strings.Contains(err.Error(), identity[16:30]) {
		t.Fatal("the error quotes the identity")
	}
}

type countingService struct{ unwraps *int }

func (countingService) Wrap(_ context.Context, _ *url.URL, plain []byte) ([]byte, error) {
	return plain, nil
}

func (s countingService) Unwrap(_ context.Context, _ *url.URL, wrapped []byte) ([]byte, error) {
	*s.unwraps++
	return wrapped, nil
}

func TestAKeyIsUnwrappedOnce(t *testing.T) {
	var unwraps int
	options := Options{Services: map[string]Service{"kms": countingService{&unwraps}}}
	key := must(with(options).Create(t.Context(), "kms://key"))
	asPulumiWrites := Keys{Provider: "kms://key", EncryptedKey: key.Keys().Recipients[0].Wrapped}
	access := with(options)
	unwraps = 0
	for _, keys := range []Keys{asPulumiWrites, key.Keys(), key.Keys()} {
		opens(t, must(access.Open(t.Context(), keys)), must(key.Seal([]byte("x"))), "x")
	}
	if unwraps != 1 {
		t.Fatalf("unwrapped %d times", unwraps)
	}
}

type encryptOnly struct{ countingService }

func (encryptOnly) Unwrap(context.Context, *url.URL, []byte) ([]byte, error) {
	return nil, errors.New("access denied")
}

func TestAServiceThatCannotUnwrapIsNeverTheOnlyRecipient(t *testing.T) {
	access := with(Options{Services: map[string]Service{"kms": encryptOnly{}}}, "CAIRN_IDENTITY="+NewIdentity())
	_, err := access.Change(t.Context(), must(access.Create(t.Context(), "")), "kms://key")
	fails(t, err, "lock you out")
}

func TestRecipientsAsPeopleTypeThem(t *testing.T) {
	a, mate := with(Options{}, "CAIRN_IDENTITY="+NewIdentity()), NewIdentity()
	public := must(PublicKeyOf(mate))
	key := must(a.Add(t.Context(), must(a.Create(t.Context(), "")), Recipient{Address: " " + strings.ToUpper(public)}))
	must(with(Options{}, "CAIRN_IDENTITY="+mate).Open(t.Context(), key.Keys()))

	_, addErr := a.Add(t.Context(), key, Recipient{Address: mate})
	_, removeErr := a.Remove(t.Context(), key, mate)
	for _, err := range []error{addErr, removeErr} {
		fails(t, err, "a private key is not a recipient")
		if strings.Contains(err.Error(), mate) {
			t.Error("the private key is echoed")
		}
	}
	if left := must(a.Remove(t.Context(), key, strings.ToUpper(public))).Keys().All(); len(left) != 1 {
		t.Errorf("left with %v", left)
	}
}
