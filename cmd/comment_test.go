package cmd

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/engine/report/markdown"
	"github.com/cairn/cairn/engine/testbed"
)

const actionsBot = "github-actions[bot]"

type comment struct{ Author, Body string }

// pullRequest serves the comments of one pull request as GitHub's REST API does, two to a page.
type pullRequest struct {
	mu       sync.Mutex
	comments []comment
}

func (p *pullRequest) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /repos/acme/shop/issues/7/comments", p.list)
	mux.HandleFunc("POST /repos/acme/shop/issues/7/comments", p.write)
	mux.HandleFunc("PATCH /repos/acme/shop/issues/comments/{id}", p.write)
	return mux
}

// firstCommentID is as large as GitHub's are.
const firstCommentID int64 = 3_400_000_000

func (p *pullRequest) list(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	from, _ := strconv.Atoi(r.URL.Query().Get("from")) // the first page has none
	to := min(from+2, len(p.comments))
	page := []map[string]any{}
	for i := from; i < to; i++ {
		c := p.comments[i]
		user := map[string]string{"login": c.Author}
		page = append(page, map[string]any{"id": firstCommentID + int64(i), "body": c.Body, "user": user})
	}
	if to < len(p.comments) {
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?from=%d>; rel="next"`, r.Host, r.URL.Path, to))
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(page)
}

func (p *pullRequest) write(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	written := comment{Author: actionsBot}
	if err := json.NewDecoder(r.Body).Decode(&written); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if r.Method == http.MethodPost {
		p.comments = append(p.comments, written)
		return
	}
	id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	p.comments[id-firstCommentID].Body = written.Body
}

// documentedCommentStep returns the script of the step named Comment in the manual's first workflow.
func documentedCommentStep(t *testing.T) string {
	page, err := os.ReadFile("../docs/ci.md")
	if err != nil {
		t.Fatal(err)
	}
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Name, Run string } }
	}
	if err := yaml.Unmarshal(regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(page)[1], &workflow); err != nil {
		t.Fatal(err)
	}
	for _, step := range workflow.Jobs["preview"].Steps {
		if step.Name == "Comment" {
			return step.Run
		}
	}
	t.Fatal("the workflow has no step named Comment")
	return ""
}

func TestTheDocumentedWorkflowKeepsOneCommentForEachStack(t *testing.T) {
	gh, script := testbed.Program(t, "gh"), documentedCommentStep(t)
	report := func(text, stack string) string { return text + "\n" + markdown.Marker("preview", stack) }
	others := []comment{
		{actionsBot, "Coverage is 80%."},
		{"a-reviewer", report("A pasted report", "shop/prod")},
		{actionsBot, "```diff\n+ <!-- cairn preview shop/prod -->\n```"},
	}
	request := &pullRequest{comments: append([]comment{}, others...)}
	server := httptest.NewServer(request.handler())
	defer server.Close()

	dir := t.TempDir()
	for _, text := range []string{
		report("first", "shop/prod"), report("other", "shop/prod2"), "", report("all", "*"),
		report("$second `true`", "shop/prod"),
	} {
		if err := os.WriteFile(filepath.Join(dir, "comment.md"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		step := exec.Command("bash", "-e", "-c", script)
		step.Dir = dir
		step.Env = []string{
			"PATH=" + filepath.Dir(gh) + string(filepath.ListSeparator) + os.Getenv("PATH"), "HOME=" + dir,
			"GITHUB_API_URL=" + server.URL, "GITHUB_REPOSITORY=acme/shop", "NUMBER=7", "GH_TOKEN=made-up",
			// Nothing that gh does of its own accord may leave this machine.
			"GH_NO_UPDATE_NOTIFIER=1", "DO_NOT_TRACK=1", "HTTPS_PROXY=" + server.URL,
		}
		if said, err := step.CombinedOutput(); err != nil {
			t.Fatalf("%v:\n%s", err, said)
		}
	}
	want := append(others,
		comment{actionsBot, report("$second `true`", "shop/prod")},
		comment{actionsBot, report("other", "shop/prod2")},
		comment{actionsBot, report("all", "*")},
	)
	if diff := cmp.Diff(want, request.comments); diff != "" {
		t.Error(diff)
	}
}
