package state

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/state/formats"
)

// AuditEvent is one line of the audit log of a stack or an environment.
type AuditEvent struct {
	Time   time.Time `json:"time"`
	User   string    `json:"user,omitempty"`
	Host   string    `json:"host,omitempty"`
	Action string    `json:"action"`
	Detail string    `json:"detail,omitempty"`
	// Version is set if the event is an update in history.
	Version int `json:"version,omitempty"`
}

func auditEventOf(u *Update) AuditEvent {
	detail := string(u.Result)
	if u.Message != "" {
		detail += ": " + u.Message
	}
	return AuditEvent{Time: u.Finished, User: u.User, Host: u.Host, Action: u.Kind, Detail: detail, Version: u.Version}
}

// AuditLog is a folder of events. Each event is an object of its own, so writers need no lock and nothing is rewritten.
type AuditLog struct {
	bucket   bucket
	folder   string
	encoding auditEncoding
}

// auditEncoding is how events are stored: a stack's as frames, an environment's as documents.
type auditEncoding interface {
	suffix() string
	encode(AuditEvent) ([]byte, error)
	// decode describes an object that it cannot read as an event, so that one bad object does not hide the rest.
	decode(key string, data []byte) AuditEvent
}

// Append adds an event, at the present time if it has none.
func (l AuditLog) Append(ctx context.Context, event AuditEvent) error {
	if event.Time.IsZero() {
		event.Time = time.Now().UTC()
	}
	data, err := l.encoding.encode(event)
	if err != nil {
		return err
	}
	id := shortID()
	if event.Version != 0 { // a prune that is tried again then overwrites its own event
		id = fmt.Sprint("version-", event.Version)
	}
	name := event.Time.UTC().Format("20060102T150405Z-") + id
	return l.bucket.overwrite(ctx, l.folder+name+l.encoding.suffix(), data)
}

// Events returns the log, oldest first.
func (l AuditLog) Events(ctx context.Context) ([]AuditEvent, error) {
	names, err := l.bucket.names(ctx, l.folder, l.encoding.suffix())
	if err != nil {
		return nil, err
	}
	// A folder inside is another log: that of the environment "team/prod" lies inside that of "team".
	names = slices.DeleteFunc(names, func(name string) bool { return strings.Contains(name, "/") })
	events, err := inParallel(len(names), requestsAtOnce, func(i int) (AuditEvent, error) {
		key := l.folder + names[i] + l.encoding.suffix()
		data, _, err := l.bucket.get(ctx, key)
		if err != nil {
			return AuditEvent{}, err
		}
		return l.encoding.decode(key, data), nil
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(events, oldestFirst)
	return events, nil
}

func oldestFirst(a, b AuditEvent) int { return cmp.Or(a.Time.Compare(b.Time), a.Version-b.Version) }

type auditFrames struct{ locate func(key string) string }

func (auditFrames) suffix() string { return framesSuffix }

func (auditFrames) encode(event AuditEvent) ([]byte, error) { return marshalFrame(event) }

func (f auditFrames) decode(key string, data []byte) AuditEvent {
	var event AuditEvent
	if _, err := unmarshalFrame(data, &event); err != nil {
		return AuditEvent{Action: "damaged", Detail: fmt.Sprintf("%s: %v", f.locate(key), err)}
	}
	return event
}

type auditDocuments struct{}

const auditDocumentFormat = 1

type auditDocument struct {
	Format int `json:"format"`
	AuditEvent
}

func (auditDocuments) suffix() string { return documentSuffix }

func (auditDocuments) encode(event AuditEvent) ([]byte, error) {
	return json.Marshal(auditDocument{auditDocumentFormat, event})
}

func (auditDocuments) decode(key string, data []byte) AuditEvent {
	var stored auditDocument
	err := json.Unmarshal(data, &stored)
	if newer := formats.Check(key, stored.Format, auditDocumentFormat); newer != nil {
		return AuditEvent{Action: "unreadable", Detail: newer.Error()}
	}
	if err != nil || stored.Format < 1 {
		return AuditEvent{Action: "unreadable", Detail: key + " is damaged"}
	}
	return stored.AuditEvent
}

// AuditLog returns the log that is kept in a folder of documents, such as "environment-audit/prod".
func (d Documents) AuditLog(ctx context.Context, folder string) (AuditLog, error) {
	path, err := d.path(ctx, folder)
	if err != nil {
		return AuditLog{}, err
	}
	return AuditLog{bucket: d.bucket, folder: path + "/", encoding: auditDocuments{}}, nil
}

func (s *Stack) auditLog(h *head) AuditLog {
	return AuditLog{bucket: s.bucket, folder: h.folder() + "audit/", encoding: auditFrames{s.store.locate}}
}

// Record adds to the audit log something that makes no history version, such as showing a secret. It needs no lock.
func (s *Stack) Record(ctx context.Context, action, detail string) error {
	h, err := s.readHead(ctx)
	if err == nil {
		event := AuditEvent{User: s.store.options.User, Host: s.store.options.Host, Action: action, Detail: detail}
		err = s.auditLog(h).Append(ctx, event)
	}
	if err != nil {
		return fmt.Errorf("write the audit log: %w", err)
	}
	return nil
}

// Audit returns the audit log, oldest first. It includes every update, also those that history no longer keeps.
func (s *Stack) Audit(ctx context.Context) ([]AuditEvent, error) {
	// History is read first, since a version that is pruned meanwhile has by then been written to the log.
	updates, err := s.History(ctx, 0)
	if err != nil {
		return nil, err
	}
	h, err := s.readHead(ctx)
	if err != nil {
		return nil, err
	}
	events, err := s.auditLog(h).Events(ctx)
	if err != nil {
		return nil, err
	}
	for _, u := range updates {
		events = append(events, auditEventOf(u))
	}
	slices.SortStableFunc(events, oldestFirst)
	sameUpdate := func(a, b AuditEvent) bool { return a.Version != 0 && a.Version == b.Version }
	return slices.CompactFunc(events, sameUpdate), nil
}
