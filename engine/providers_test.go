package engine_test

import (
	"context"
	"errors"
	"testing"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/fake"
	"github.com/cairn/cairn/state/resource"
)

var userAndQueue = script(func(d declarer) {
	d.thing("user", inputs{"global": true})
	d.thing("queue", nil)
})

func TestOnlyObjectsThatMoveAreReplacedWithTheirProvider(t *testing.T) {
	w := newWorld(t)
	w.config = map[string]resource.Value{"fake:region": resource.String("north")}
	w.seed(userAndQueue)
	w.config = map[string]resource.Value{"fake:region": resource.String("south")}
	w.up(userAndQueue, "create queue", "delete queue")
	if w.record("user").Provider != w.record("queue").Provider {
		t.Error("the user keeps the old provider")
	}
}

// inShell is a cloud whose region comes from a variable unless the settings have one.
type inShell struct {
	providers.Host
	region string
}

func (c inShell) Resolve(ctx context.Context, want providers.Setup) (providers.Setup, error) {
	if want.Config.Field("region").IsNull() {
		want.Config = want.Config.With("region", resource.String(c.region))
		want.Variables = map[string]string{"region": "FAKE_REGION"}
	}
	return c.Host.Resolve(ctx, want)
}

func TestAMoveThatOnlyTheShellAsksForStops(t *testing.T) {
	w := newWorld(t)
	w.host = inShell{w.cloud, "north"}
	w.seed(userAndQueue)
	w.host = inShell{w.cloud, "south"}
	_, err := w.try(t.Context(), userAndQueue, engine.Deploy{})
	wantError(t, err, `"north"`, `FAKE_REGION gives "south"`, "cairn config set fake:region")
	w.wantCalls()

	stack := w.stack()
	stack.FileVariables = []string{"FAKE_REGION"}
	if _, err := engine.Preview(t.Context(), stack, userAndQueue, engine.Options{}); err != nil {
		t.Errorf("a variable that a file sets gave %v", err)
	}
	w.host = inShell{w.cloud, "north"}
	w.up(userAndQueue)
}

func TestDefaultProvidersCanBeDisabled(t *testing.T) {
	explicit := script(func(d declarer) { d.thing("a", nil, using(d.provider("own", nil))) })
	for _, setting := range []resource.Value{resource.From([]string{"fake"}), resource.String(`["*"]`)} {
		w := newWorld(t)
		w.config = map[string]resource.Value{"pulumi:disable-default-providers": setting}
		_, err := w.try(t.Context(), userAndQueue, engine.Deploy{})
		wantError(t, err, "default provider for fake is disabled")
		_, err = engine.Import(t.Context(), w.stack(), engine.ImportSpec{Type: fake.Type, Name: "a", ID: "x"})
		wantError(t, err, "default provider for fake is disabled")
		w.up(explicit, "create a")
	}

	w := newWorld(t)
	w.config = map[string]resource.Value{"pulumi:disable-default-providers": resource.String("fake")}
	_, err := w.try(t.Context(), userAndQueue, engine.Deploy{})
	wantError(t, err, "must be a list of packages")
	w.config = map[string]resource.Value{"pulumi:disable-default-providers": resource.From([]string{"aws"})}
	w.up(userAndQueue, "create user", "create queue")
}

func TestARefreshUsesTheProgramsCredentials(t *testing.T) {
	program := func(token string) script {
		return func(d declarer) { d.thing("a", nil, using(d.provider("own", inputs{"token": token}))) }
	}
	w := newWorld(t)
	w.seed(program("old"))
	w.cloud.Before = func(call fake.Call) error {
		if call.Config.Field("token").Text() != "new" {
			return errors.New("the token has been revoked")
		}
		return nil
	}

	drifts, _ := engine.Drift(t.Context(), w.stack(), plan.Scope{})
	if drifts[0].Status != plan.Unread {
		t.Fatalf("with the recorded token, the object is %s", drifts[0].Status)
	}
	settings, err := engine.ProgramSettings(t.Context(), w.stack(), program("new"))
	if err != nil {
		t.Fatal(err)
	}
	stack := w.stack()
	stack.Settings = settings
	if drifts, _ = engine.Drift(t.Context(), stack, plan.Scope{}); drifts[0].Status != plan.Clean {
		t.Errorf("with the program's token, the object is %s: %s", drifts[0].Status, drifts[0].Error)
	}
	w.upWith(program("new"), engine.Options{Refresh: true})
}

// flaky is a cloud whose providers each fail once to be found, and once to start.
type flaky struct {
	providers.Host
	resolved, opened bool
}

func (c *flaky) Resolve(ctx context.Context, want providers.Setup) (providers.Setup, error) {
	if !c.resolved {
		c.resolved = true
		return want, errors.New("the download was cut")
	}
	return c.Host.Resolve(ctx, want)
}

func (c *flaky) Open(ctx context.Context, setup providers.Setup) (providers.Provider, error) {
	if !c.opened {
		c.opened = true
		return nil, errors.New("the login has expired")
	}
	return c.Host.Open(ctx, setup)
}

func TestRetryStartsAProviderAgain(t *testing.T) {
	w := newWorld(t)
	w.host = &flaky{Host: w.cloud}
	asked := 0
	operator := func(context.Context, plan.Question) plan.Answer {
		asked++
		if asked > 2 {
			return plan.Stop
		}
		return plan.Retry
	}
	if _, err := w.try(t.Context(), userAndQueue, engine.Deploy{Operator: operator}); err != nil {
		t.Fatal(err)
	}
	w.wantCalls("create user", "create queue")
}
