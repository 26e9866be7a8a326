package plugin

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/providers/terraform/plugin/wire"
)

// LevelOwnLog is the level of what a provider logs itself. A provider is asked to log only if that level is enabled.
const LevelOwnLog = slog.LevelDebug - 4

// maxHeldLog bounds how much of a provider's own log is held back.
const maxHeldLog = 32 << 20

// logVariables tells a provider how much to log. Writing a log costs it as much as its work.
func logVariables(name, level string) []string {
	own := "PROVIDER_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
	loggers := []string{"SDK", "SDK_PROTO", "SDK_FRAMEWORK", "SDK_HELPER_SCHEMA", "SDK_MUX", "PROVIDER", own}
	var env []string
	for _, logger := range loggers {
		env = append(env, "TF_LOG_"+logger+"="+level)
	}
	return env
}

// logCall records a call, with none of its values.
func logCall(log *slog.Logger, message, method string, request proto.Message, more ...any) {
	if !log.Enabled(context.Background(), slog.LevelDebug) {
		return
	}
	attrs := []any{"call", method[strings.LastIndexByte(method, '/')+1:]}
	if typed, ok := request.(interface{ GetTypeName() string }); ok {
		attrs = append(attrs, "type", typed.GetTypeName())
	}
	log.Debug(message, append(attrs, more...)...)
}

func logReply(log *slog.Logger, method string, began time.Time, request, response proto.Message, err error) {
	if !log.Enabled(context.Background(), slog.LevelDebug) {
		return
	}
	attrs := []any{"took", time.Since(began)}
	reply, ok := response.(interface{ GetDiagnostics() []*wire.Diagnostic })
	if ok && len(reply.GetDiagnostics()) > 0 {
		attrs = append(attrs, "diagnostics", len(reply.GetDiagnostics()))
	}
	if err != nil {
		attrs = append(attrs, "error", err)
	}
	logCall(log, "provider call ended", method, request, attrs...)
}

// ownLog passes on what a provider logs. It holds the lines back until the provider has ended: a provider may log a
// password that it has just made, which can be masked only once the engine has had the reply that holds it.
type ownLog struct {
	log *slog.Logger

	mu      sync.Mutex
	partial []byte
	held    []heldLine
	size    int
}

type heldLine struct {
	at   time.Time
	text []byte
}

func (o *ownLog) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for piece := range bytes.Lines(data) {
		o.partial = append(o.partial, piece...)
		if piece[len(piece)-1] == '\n' {
			o.hold()
		}
	}
	o.flushDownTo(maxHeldLog)
	return len(data), nil
}

func (o *ownLog) hold() {
	if text := bytes.TrimSpace(o.partial); len(text) > 0 {
		o.held = append(o.held, heldLine{time.Now(), text})
		o.size += len(text)
	}
	o.partial = nil
}

func (o *ownLog) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.hold()
	o.flushDownTo(0)
}

func (o *ownLog) flushDownTo(size int) {
	for o.size > size {
		line := o.held[0]
		o.held[0], o.held = heldLine{}, o.held[1:]
		o.size -= len(line.text)
		_ = o.log.Handler().Handle(context.Background(), line.record()) // a log that fails must not fail a deploy
	}
}

// record takes a line apart if it is in the JSON of Terraform's SDKs.
func (l heldLine) record() slog.Record {
	var fields map[string]json.RawMessage
	if json.Unmarshal(l.text, &fields) != nil {
		return slog.NewRecord(l.at, LevelOwnLog, string(l.text), 0)
	}
	text := func(key string) string {
		var unquoted string
		_ = json.Unmarshal(fields[key], &unquoted) // any other value stays JSON
		return cmp.Or(unquoted, string(fields[key]))
	}
	record := slog.NewRecord(l.at, LevelOwnLog, text("@message"), 0)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if key != "@message" && key != "@timestamp" {
			record.AddAttrs(slog.String(key, text(key)))
		}
	}
	return record
}
