// Package debuglog masks secrets in the log by which a failure is traced.
package debuglog

import (
	"context"
	"log/slog"
	"regexp"
	"strings"

	"github.com/cairn/cairn/state/resource"
)

// Scrubbed returns a logger that masks secrets before it passes a record on to log. The set may still grow. If log
// is nil, the logger discards everything.
func Scrubbed(log *slog.Logger, secrets *resource.SecretTexts) *slog.Logger {
	if !IsOn(log) {
		return slog.New(slog.DiscardHandler)
	}
	return slog.New(scrubbing{next: log.Handler(), secrets: secrets})
}

// IsOn reports whether log, which may be nil, takes debug records.
func IsOn(log *slog.Logger) bool {
	return log != nil && log.Enabled(context.Background(), slog.LevelDebug)
}

var credentialName = regexp.MustCompile(
	`(?i)SECRET|TOKEN|PASSWORD|PASSPHRASE|_(CREDENTIALS|IDENTITY|KEY|KEY_ID|PASS|NOTIFY_URL|CONNECTION_STRING)$`)

// minCredential passes over switches with such names, whose "true" or "false" would be masked everywhere.
const minCredential = 6

// CredentialsIn returns the values of the variables whose names say that they are credentials, such as
// AWS_SECRET_ACCESS_KEY. No run marks them as secret, yet a provider may log them.
func CredentialsIn(environ []string) *resource.SecretTexts {
	found := &resource.SecretTexts{}
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if credentialName.MatchString(name) && len(value) >= minCredential {
			found.Add(resource.String(value).AsSecret())
		}
	}
	return found
}

type scrubbing struct {
	next    slog.Handler
	secrets *resource.SecretTexts
}

func (h scrubbing) Enabled(ctx context.Context, level slog.Level) bool {
	return h.next.Enabled(ctx, level)
}

func (h scrubbing) Handle(ctx context.Context, record slog.Record) error {
	clean := slog.NewRecord(record.Time, record.Level, h.secrets.Scrub(record.Message), record.PC)
	record.Attrs(func(attr slog.Attr) bool {
		clean.AddAttrs(h.scrub(attr))
		return true
	})
	return h.next.Handle(ctx, clean)
}

func (h scrubbing) WithAttrs(attrs []slog.Attr) slog.Handler {
	return scrubbing{next: h.next.WithAttrs(h.scrubAll(attrs)), secrets: h.secrets}
}

func (h scrubbing) WithGroup(name string) slog.Handler {
	return scrubbing{next: h.next.WithGroup(name), secrets: h.secrets}
}

func (h scrubbing) scrubAll(attrs []slog.Attr) []slog.Attr {
	clean := make([]slog.Attr, len(attrs))
	for i, attr := range attrs {
		clean[i] = h.scrub(attr)
	}
	return clean
}

func (h scrubbing) scrub(attr slog.Attr) slog.Attr {
	key, value := h.secrets.Scrub(attr.Key), attr.Value.Resolve()
	switch value.Kind() {
	case slog.KindGroup:
		return slog.GroupAttrs(key, h.scrubAll(value.Group())...)
	case slog.KindString, slog.KindAny:
		return slog.String(key, h.secrets.Scrub(value.String()))
	default:
		return slog.Attr{Key: key, Value: value}
	}
}
