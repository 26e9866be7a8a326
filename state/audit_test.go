package state

import (
	"testing"
	"time"
)

func TestAnAuditLogOfDocumentsOpensWhatTheFirstReleaseWrote(t *testing.T) {
	ctx := t.Context()
	documents := newRig(t, Options{}).store.Documents()
	for name, stored := range map[string]string{
		"log/team/1":      `{"format":1,"time":"2020-01-02T03:04:05Z","user":"ann","action":"edit","detail":"revision 1"}`,
		"log/team/2":      `{"format":2,"time":5}`,
		"log/team/3":      `{"form`,
		"log/team/prod/1": `{"format":1,"action":"in another log"}`,
	} {
		check(t, documents.Put(ctx, name, []byte(stored)))
	}
	log := must(documents.AuditLog(ctx, "log/team"))
	check(t, log.Append(ctx, AuditEvent{Action: "reveal"}))

	events := must(log.Events(ctx))
	same(t, len(events), 4)
	same(t, events[0].Detail, ".cairn/documents/log/team/2.doc was written by a newer Cairn: "+
		"its format is 2, and this one reads up to 1; upgrade Cairn")
	same(t, events[1], AuditEvent{Action: "unreadable", Detail: ".cairn/documents/log/team/3.doc is damaged"})
	edited := time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)
	same(t, events[2], AuditEvent{Time: edited, User: "ann", Action: "edit", Detail: "revision 1"})
	same(t, events[3].Action, "reveal")
}
