package drift

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/cairn/cairn/engine/auto/internal/document"
	"github.com/cairn/cairn/engine/notify"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

const (
	noticesDocument = "notices"
	noticesFormat   = 1
)

// storedNotices is what each webhook has been told of a stack, by the hook's ID.
type storedNotices struct {
	Version int               `json:"version"`
	Hooks   map[string]notice `json:"hooks"`
}

type notice struct {
	// Drifted is what the hook has been told has drifted, as of the check at Checked.
	Drifted []resource.URN `json:"drifted,omitempty"`
	Checked time.Time      `json:"checked,omitzero"`
	// Sender is a random name for the call that is posting now. No other posts until it is done, or until Until if it
	// died.
	Sender string    `json:"sender,omitempty"`
	Until  time.Time `json:"until,omitzero"`
}

// compare returns what a report adds to the notice, and the notice's next Drifted. A resource that could not be read is
// neither new nor cleared, and one that is snoozed is dropped with no message.
func (n notice) compare(report *Report) (news notify.News, drifted []resource.URN) {
	told := map[resource.URN]bool{}
	for _, urn := range n.Drifted {
		told[urn] = true
	}
	listed := map[resource.URN]bool{}
	for _, item := range report.Items {
		if listed[item.URN] || item.unsnoozed.Status == plan.Clean {
			continue
		}
		listed[item.URN] = true
		switch {
		case item.Status == plan.Clean: // it is snoozed
		case told[item.URN]:
			drifted = append(drifted, item.URN)
		case item.Status != plan.Unread:
			drifted = append(drifted, item.URN)
			news.Appeared = append(news.Appeared, item.Drift)
		}
	}
	news.Cleared = slices.DeleteFunc(slices.Clone(n.Drifted), func(urn resource.URN) bool { return listed[urn] })
	news.Remaining = len(drifted)
	slices.Sort(drifted)
	return news, drifted
}

var errNothingToSay = errors.New("the hook is up to date")

// Notifier tells one webhook of one stack's drift. What it has told is kept in the backend, so a restart or a second
// watcher does not repeat it.
type Notifier struct {
	Stack *state.Stack
	Hook  *notify.Hook
}

// Notify posts the drift that has appeared or cleared since the last post, and reports whether there was any.
func (n Notifier) Notify(ctx context.Context, report *Report) (sent bool, err error) {
	var news notify.News
	var drifted []resource.URN
	sender := rand.Text()
	err = n.change(ctx, func(last *notice) error {
		news, drifted = last.compare(report)
		anotherIsPosting := time.Now().Before(last.Until)
		if slices.Equal(drifted, last.Drifted) || report.Checked.Before(last.Checked) || anotherIsPosting {
			return errNothingToSay
		}
		last.Sender, last.Until = sender, time.Now().Add(notify.Longest)
		return nil
	})
	if errors.Is(err, errNothingToSay) {
		return false, nil
	}
	if err != nil {
		return false, err
	}

	var postErr error
	if len(news.Appeared)+len(news.Cleared) > 0 {
		news.Stack = n.Stack.Ref().String()
		postErr = n.Hook.Post(ctx, news.Text())
		sent = postErr == nil
	}
	err = n.change(context.WithoutCancel(ctx), func(last *notice) error {
		if postErr == nil {
			last.Drifted, last.Checked = drifted, report.Checked
		}
		if last.Sender == sender {
			last.Sender, last.Until = "", time.Time{}
		}
		return nil
	})
	return sent, errors.Join(postErr, err)
}

// change edits the hook's notice atomically.
func (n Notifier) change(ctx context.Context, apply func(*notice) error) error {
	return n.Stack.Documents().Change(ctx, noticesDocument, func(old []byte) ([]byte, error) {
		stored := storedNotices{Version: noticesFormat, Hooks: map[string]notice{}}
		if old != nil {
			if err := document.Decode("the record of sent notifications", old, noticesFormat, &stored); err != nil {
				return nil, err
			}
		}
		last := stored.Hooks[n.Hook.ID()]
		if err := apply(&last); err != nil {
			return nil, err
		}
		stored.Hooks[n.Hook.ID()] = last
		return json.Marshal(stored)
	})
}
