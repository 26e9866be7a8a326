// Package notify tells a chat channel of drift, through a webhook that takes Slack's JSON.
package notify

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/state/retry"
)

// The bounds of one Post.
const (
	attempts            = 4
	attemptTimeout      = 10 * time.Second
	longestWait         = 5 * time.Second
	graceAfterInterrupt = 3 * time.Second
	// Longest is more than one Post can take.
	Longest = attempts * (attemptTimeout + longestWait)
)

// Hook is a webhook. Its URL is a credential, so no error or format shows it.
type Hook struct{ url string }

// NewHook checks a webhook's URL.
func NewHook(address string) (*Hook, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, errors.New("the webhook is not a URL that starts with https:// or http://")
	}
	return &Hook{url: u.String()}, nil
}

// Format prints no part of the URL.
func (*Hook) Format(f fmt.State, _ rune) { _, _ = fmt.Fprint(f, "[webhook]") }

// ID tells one hook from another in stored records.
func (h *Hook) ID() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(h.url)))[:16] }

// Post sends a message, and tries again after a lost connection, a 429 or a 5xx. Ending ctx stops the retries. A
// request under way gets a few seconds more: the caller must learn whether that arrived, or it would be sent again.
func (h *Hook) Post(ctx context.Context, text string) error {
	body, _ := json.Marshal(map[string]string{"text": text}) // strings cannot fail
	// The policy varies each pause by up to half, so this keeps every pause below longestWait.
	policy := retry.Policy{Tries: attempts, FirstPause: 400 * time.Millisecond, LongestPause: longestWait / 2}
	return policy.Do(ctx, func() (again bool, err error) {
		response, err := h.send(ctx, body) //nolint:bodyclose // send has closed it
		if err != nil {
			return true, fmt.Errorf("the webhook could not be reached: %w", err)
		}
		status := response.StatusCode
		if status/100 == 2 {
			return false, nil
		}
		err = fmt.Errorf("the webhook answered %d %s", status, http.StatusText(status))
		if seconds, notNumber := strconv.Atoi(response.Header.Get("Retry-After")); notNumber == nil {
			err = retry.After(min(time.Duration(seconds)*time.Second, longestWait), err)
		}
		return status == http.StatusTooManyRequests || status >= 500 && status != http.StatusNotImplemented, err
	})
}

// send makes one request, and returns its response with the body closed. Its error holds no part of the URL.
func (h *Hook) send(ctx context.Context, body []byte) (*http.Response, error) {
	limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), attemptTimeout)
	defer cancel()
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(graceAfterInterrupt, cancel) })
	defer stop()
	request, err := http.NewRequestWithContext(limited, http.MethodPost, h.url, bytes.NewReader(body))
	if err != nil {
		return nil, errors.New("its URL is malformed")
	}
	request.Close = true
	request.Header.Set("Content-Type", "application/json")
	// Following a redirect would turn the POST into a GET, and report a message as sent that was not.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return nil, errors.New(strings.ReplaceAll(cause(err), request.URL.Hostname(), "its host"))
	}
	_ = response.Body.Close() // the status is all that counts
	return response, nil
}

// cause returns the text of err without the wrappers that include the address.
func cause(err error) string {
	if outer, ok := errors.AsType[*url.Error](err); ok {
		err = outer.Err
	}
	if outer, ok := errors.AsType[*net.OpError](err); ok {
		err = outer.Err
	}
	return err.Error()
}

// News is what has changed in a stack's drift since the last message.
type News struct {
	Stack    string
	Appeared []plan.Drift
	Cleared  []resource.URN
	// Remaining counts all the resources that are still drifted, the new ones included.
	Remaining int
}

// Text returns the message. It has the names of resources and properties, and never a value.
func (n News) Text() string {
	var lines []string
	if len(n.Appeared) > 0 {
		lines = append(lines, "Drift in "+code(n.Stack)+":")
		lines = append(lines, first(20, n.Appeared, func(d plan.Drift) string {
			if d.Status == plan.Gone {
				return item(d.URN) + " is gone"
			}
			paths := first(5, d.Properties, func(p plan.DriftProperty) string { return code(p.Path.String()) })
			return item(d.URN) + " changed: " + strings.Join(paths, ", ")
		})...)
	}
	if len(n.Cleared) > 0 {
		lines = append(lines, "Drift cleared in "+code(n.Stack)+":")
		lines = append(lines, first(20, n.Cleared, item)...)
	}
	if earlier := n.Remaining - len(n.Appeared); earlier > 0 {
		lines = append(lines, fmt.Sprintf("%d reported earlier still drifted.", earlier))
	}
	return strings.Join(lines, "\n")
}

func item(urn resource.URN) string {
	return "• " + code(urn.Name()) + " (" + code(urn.Type().Short()) + ")"
}

// first formats the first few items, and then says how many more there are.
func first[T any](most int, items []T, spell func(T) string) []string {
	var texts []string
	for i, item := range items {
		if i == most {
			return append(texts, fmt.Sprintf("and %d more", len(items)-most))
		}
		texts = append(texts, spell(item))
	}
	return texts
}

// code keeps a name from becoming a mention, a link or formatting. Slack has no escape for a backtick.
func code(name string) string {
	const longest = 100
	if runes := []rune(name); len(runes) > longest {
		name = string(runes[:longest]) + "…"
	}
	escaper := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "`", "'")
	return "`" + escaper.Replace(styled.Escape(name)) + "`"
}
