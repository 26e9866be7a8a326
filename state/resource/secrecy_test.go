package resource_test

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/cairn/cairn/state/resource"
)

func knowing(secrets ...string) *resource.SecretTexts {
	texts := &resource.SecretTexts{}
	texts.Add(resource.From(secrets).AsSecret())
	return texts
}

func TestASecretIsFoundInEachCommonSpelling(t *testing.T) {
	const secret = `p@ss "w/o'rd" <é😀>&\n%41` + "\t\x01?~end"
	unquoted := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	inJSON := func(text string) string {
		encoded, _ := json.Marshal(text)
		return unquoted(string(encoded))
	}
	spellings := map[string]string{
		"as it is":       secret,
		"JSON":           inJSON(secret),
		"JSON in JSON":   inJSON(inJSON(secret)),
		"three layers":   unquoted(strconv.Quote(inJSON(inJSON(secret)))),
		"Python's JSON":  `p@ss \"w/o'rd\" <\u00e9\ud83d\ude00>&\\n%41\t\u0001?~end`,
		"PHP's JSON":     strings.ReplaceAll(inJSON(secret), "/", `\/`),
		"Node's inspect": `p@ss "w/o\'rd" <é😀>&\\n%41\t\x01?~end`,
		"Go":             unquoted(strconv.Quote(secret)),
		"Go in ASCII":    unquoted(strconv.QuoteToASCII(secret)),
		"a query":        url.QueryEscape(secret),
		"a path":         url.PathEscape(secret),
		"a URL's user":   url.User(secret).String(),
		"JSON in a path": url.PathEscape(inJSON(secret)),
		"HTML":           html.EscapeString(secret),
		"a shell":        strings.ReplaceAll(secret, `'`, `'\''`),
		"SQL":            strings.ReplaceAll(secret, `'`, `''`),
		"base64":         base64.RawStdEncoding.EncodeToString([]byte(secret)),
		"base64url":      base64.RawURLEncoding.EncodeToString([]byte(secret)),
		"hex":            hex.EncodeToString([]byte(secret)),
	}
	texts := knowing(secret)
	for name, spelling := range spellings {
		text := `a\tb%20c&amp; (` + spelling + ")\n d\\n"
		if got, want := texts.Scrub(text), `a\tb%20c&amp; ([secret])`+"\n d\\n"; got != want {
			t.Errorf("%s: scrubbed to %q", name, got)
		}
		if !texts.Mark(resource.String(text)).IsSecret() {
			t.Errorf("%s: not marked", name)
		}
	}
}

func TestASecretIsFoundWithinLongerBase64(t *testing.T) {
	secret := strings.Repeat("correct horse battery staple ", 4) + "?"
	for _, user := range []string{"a:", "ab:", "abc:"} {
		encoded := base64.StdEncoding.EncodeToString([]byte(user + secret + "\n"))
		wrapped := encoded[:76] + "\n" + encoded[76:152] + "\n" + encoded[152:]
		for _, text := range []string{encoded, wrapped, url.QueryEscape(encoded)} {
			if got := knowing(secret).Scrub(text); len(got) > len("YWJjOm[secret]K%3D%3D") {
				t.Errorf("after %q, scrubbed to %q", user, got)
			}
		}
	}
}

func TestASecretIsMarkedInALongText(t *testing.T) {
	filler := strings.Repeat("echo \"a\\b\" %20 &amp;\n", 50)
	for _, secret := range []string{`correct"horse&battery`, `a"b&c"d&e"f`, "hunter22"} {
		texts := knowing(secret)
		if texts.Mark(resource.String(filler)).IsSecret() {
			t.Errorf("%s: the filler alone was marked", secret)
		}
		spellings := []string{secret, strconv.Quote(strconv.Quote(secret)), url.QueryEscape(secret)}
		encoded := base64.StdEncoding.EncodeToString([]byte(secret))
		for cut := range encoded {
			spellings = append(spellings, strconv.Quote(encoded[:cut]+"\n"+encoded[cut:]))
		}
		for _, spelling := range spellings {
			if !texts.Mark(resource.String(filler + spelling + filler)).IsSecret() {
				t.Errorf("%s was not marked as %s", secret, spelling)
			}
		}
	}
}

func TestALongSecretIsFoundAfterShortTextsWereSearched(t *testing.T) {
	long := strings.Repeat("a-long-key-", 20)
	texts := knowing(long+"\n", "short-one")
	for _, step := range []struct{ text, want string }{
		{"is short-one", "is [secret]"},
		{long, "[secret]"},
	} {
		if got := texts.Scrub(step.text); got != step.want {
			t.Errorf("scrubbed to %q, want %q", got, step.want)
		}
	}
	if got := knowing(long).Scrub(long[:20] + "..."); got != "[secret]..." {
		t.Errorf("its start was scrubbed to %q", got)
	}
}

func TestPartsOfASecret(t *testing.T) {
	const key = "-----BEGIN KEY-----\r\nfirst-line\r\nsecond-line\r\n-----END KEY-----\r\n"
	const document = `{"port": 5432, "login": {"password": "hunter22", "key": "one-line\nanother"}}`
	texts := knowing(key, document, "a-long-api-token")
	for text, want := range map[string]string{
		"  | second-line\n  | -----END KEY-----": "  | [secret]\n  | -----END KEY-----",
		"hunter22 at 5432, another":              "[secret] at 5432, [secret]",
		`too long: "a-long-api-t..."`:            `too long: "[secret]..."`,
		"a-long-api…":                            "[secret]…",
		"a-long-api is plain":                    "a-long-api is plain",
	} {
		if got := texts.Scrub(text); got != want {
			t.Errorf("scrubbed %q to %q, want %q", text, got, want)
		}
	}

	values := resource.From([]any{"db://hunter22@h", "first-line", 5432, "port"})
	if got := texts.Mark(values); got.HasSecret() {
		t.Errorf("a part made a value secret: %v", got)
	}
	for _, part := range resource.SecretParts(resource.From([]string{key, document}).AsSecret()) {
		texts.AddPart(part)
	}
	if got, want := texts.Mark(values).String(), `["[secret]","[secret]","[secret]","port"]`; got != want {
		t.Errorf("marked %s, want %s", got, want)
	}
}

func TestOrdinaryFieldsOfASecretAreNotLookedForInOtherText(t *testing.T) {
	const document = `{"env": "production", "user": "admin", "n": 1, "port": 5432, "pin": 8271,
		"accessKey": {"user": "admin"}, "passwords": {"db": "swordfish"}}`
	texts := knowing(document)
	for _, part := range resource.SecretParts(resource.String(document).AsSecret()) {
		texts.AddPart(part)
	}
	const innocent = "admin-role in production, port 5432"
	if got, want := texts.Scrub(innocent+" swordfish 8271"), innocent+" [secret] [secret]"; got != want {
		t.Errorf("scrubbed to %q", got)
	}
	for text, want := range map[string]bool{innocent: false, "1": false, "admin": true, "db://swordfish@h": true} {
		if got := texts.Mark(resource.String(text)).IsSecret(); got != want {
			t.Errorf("%q marked: %t", text, got)
		}
	}
}

func FuzzScrub(f *testing.F) {
	f.Add(`\u00e9\ud83d%4&#x41;`, "pass\nword", `\`)
	f.Add("a\n  ", `%41\"&amp;`, "\n")
	f.Fuzz(func(t *testing.T, before, secret, after string) {
		if len(secret) < 4 || strings.ContainsAny(secret, "[]") || strings.Contains(resource.SecretText, secret) {
			t.Skip()
		}
		if got := knowing(secret).Scrub(before + secret + after); strings.Contains(got, secret) {
			t.Errorf("scrubbed to %q", got)
		}
	})
}
