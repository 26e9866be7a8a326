package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/providers/tty"
)

// Launch says how to start a provider.
type Launch struct {
	// Name is the provider's short name, such as "aws". Path is its binary, and is absolute.
	Name, Path string
	// Dir and Env are its working directory and its whole environment.
	Dir string
	Env []string
	// CacheDir holds schemas between runs. If it is empty, none is kept.
	CacheDir string
	// RecycleAfter is how many calls a process serves before a fresh one takes over. Zero means the default.
	RecycleAfter int64
	// Log, which may be nil, gets each start and call, and at LevelOwnLog what the provider logs itself.
	Log *slog.Logger
	// Terminal, if set, lets the provider ask questions on /dev/tty. Without it the provider has no terminal.
	Terminal tty.Lender
}

// method holds the paths of one call under protocols 5 and 6.
type method struct{ v5, v6 string }

func rpc(v5, v6 string) method {
	return method{"/tfplugin5.Provider/" + v5, "/tfplugin6.Provider/" + v6}
}

var (
	getSchema          = rpc("GetSchema", "GetProviderSchema")
	getIdentities      = rpc("GetResourceIdentitySchemas", "GetResourceIdentitySchemas")
	validateProvider   = rpc("PrepareProviderConfig", "ValidateProviderConfig")
	validateResource   = rpc("ValidateResourceTypeConfig", "ValidateResourceConfig")
	validateDataSource = rpc("ValidateDataSourceConfig", "ValidateDataResourceConfig")
	configure          = rpc("Configure", "ConfigureProvider")
	upgradeState       = rpc("UpgradeResourceState", "UpgradeResourceState")
	upgradeIdentity    = rpc("UpgradeResourceIdentity", "UpgradeResourceIdentity")
	readResource       = rpc("ReadResource", "ReadResource")
	planChange         = rpc("PlanResourceChange", "PlanResourceChange")
	applyChange        = rpc("ApplyResourceChange", "ApplyResourceChange")
	importState        = rpc("ImportResourceState", "ImportResourceState")
	readDataSource     = rpc("ReadDataSource", "ReadDataSource")
	stop               = rpc("Stop", "StopProvider")
)

const (
	// exitGrace is how long a provider has to end by itself.
	exitGrace = 2 * time.Second
	// maxSocketDir leaves room for the socket's name within the 104 bytes that every Unix allows its path.
	maxSocketDir = 64
	// smallBinary is the size below which a provider has only a few types, and not a cloud's whole SDK.
	smallBinary = 64 << 20
	// window is large enough that no reply waits for flow control, and fixing it turns off gRPC's bandwidth probes.
	window = 16 << 20
)

// process is one running provider.
type process struct {
	name     string
	conn     *grpc.ClientConn
	protocol int
	stderr   *crashOutput
	log      *slog.Logger
	// terminal is nil if the provider has none.
	terminal *tty.Relay
	// close ends the process and waits for it. It may be called many times.
	close func()

	calls atomic.Int64
	dead  atomic.Bool
}

// grpcOnly hands out the bare connection.
type grpcOnly struct{ plugin.NetRPCUnsupportedPlugin }

func (grpcOnly) GRPCServer(*plugin.GRPCBroker, *grpc.Server) error { return errors.ErrUnsupported }

func (grpcOnly) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}

func (l Launch) start(ctx context.Context) (*process, error) {
	// Only this user can reach a socket in a private folder, and nobody can once it is removed. That stands in for
	// mutual TLS, whose keys take longer to make than a small preview takes to run.
	parent := os.TempDir()
	if len(parent) > maxSocketDir && runtime.GOOS != "windows" {
		parent = "/tmp"
	}
	socketDir, err := os.MkdirTemp(parent, "cairn")
	if err != nil {
		return nil, fmt.Errorf("starting the %s provider: %w", l.Name, err)
	}
	defer os.RemoveAll(socketDir)

	// ctx can end the start-up, but not the provider once it runs.
	life, kill := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, kill)()
	cmd := exec.CommandContext(life, l.Path)
	cmd.Cancel = func() error { killTree(cmd.Process); return nil }
	p := &process{name: l.Name, stderr: &crashOutput{}}
	p.log = cmp.Or(l.Log, slog.New(slog.DiscardHandler)).With("provider", l.Name)
	cmd.Dir, cmd.SysProcAttr = l.Dir, isolated()
	cmd.Env = l.environment(socketDir, p.log.Enabled(ctx, LevelOwnLog))
	config := clientConfig(cmd)
	endOutput := p.routeOutput(ctx, config, l.Terminal)
	client := plugin.NewClient(config)
	began := time.Now()
	defer p.terminal.Calling()()

	started, closing, closed := make(chan error), make(chan struct{}), make(chan struct{})
	p.close = sync.OnceFunc(func() { close(closing); <-closed })
	go func() {
		// Linux ties a child's life to the thread that started it, so this goroutine keeps that thread.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(closed)
		release, err := p.connect(client, cmd)
		started <- err
		<-closing
		// Kill waits for the provider's pipes, which a child of the provider could hold open.
		overdue := time.AfterFunc(exitGrace, kill)
		client.Kill()
		overdue.Stop()
		release()
		endOutput()
		p.log.Debug("provider ended", "calls", p.calls.Load(), "ran", time.Since(began), "state", cmd.ProcessState)
	}()
	if err := <-started; err != nil {
		p.close()
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, fmt.Errorf("the %s provider (%s) did not start: %w%s", l.Name, l.Path, err, p.stderr.quote())
	}
	p.log.Debug("provider started",
		"path", l.Path, "pid", cmd.Process.Pid, "protocol", p.protocol, "took", time.Since(began))
	return p, nil
}

// routeOutput says where the provider's standard error and terminal lead. The function that it returns is to be
// called after the provider has ended.
func (p *process) routeOutput(ctx context.Context, config *plugin.ClientConfig, lend tty.Lender) (end func()) {
	if lend != nil {
		var err error
		p.terminal, err = tty.Attach(config.Cmd, "The "+p.name+" provider", lend)
		if err != nil {
			p.log.Debug("provider has no terminal", "error", err)
		}
	}
	// A provider's log and its panics come on the first stream. What its children print comes on the second.
	config.Stderr, config.SyncStderr = p.stderr, p.terminal
	if !p.log.Enabled(ctx, LevelOwnLog) {
		return p.terminal.Close
	}
	first, second := &ownLog{log: p.log}, &ownLog{log: p.log}
	config.Stderr, config.SyncStderr = io.MultiWriter(p.stderr, first), io.MultiWriter(p.terminal, second)
	return func() {
		p.terminal.Close()
		first.flush()
		second.flush()
	}
}

func (l Launch) isSmallBinary() bool {
	info, err := os.Stat(l.Path)
	return err == nil && info.Size() < smallBinary
}

func (l Launch) environment(socketDir string, ownLog bool) []string {
	var env []string
	if l.isSmallBinary() {
		// With Go's default, collecting a small heap takes a third of the provider's time. The user's setting wins.
		env = append(env, "GOGC=400")
	}
	env = append(append(env, l.Env...), plugin.EnvUnixSocketDir+"="+socketDir)
	if ownLog {
		// Here the user's own TF_LOG_ variables win.
		return append(logVariables(l.Name, "debug"), env...)
	}
	return append(env, logVariables(l.Name, "off")...)
}

func clientConfig(cmd *exec.Cmd) *plugin.ClientConfig {
	plugins := plugin.PluginSet{"provider": grpcOnly{}}
	return &plugin.ClientConfig{
		HandshakeConfig: plugin.HandshakeConfig{
			MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
			MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		},
		VersionedPlugins: map[int]plugin.PluginSet{5: plugins, 6: plugins},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Cmd:              cmd,
		SkipHostEnv:      true,
		AutoMTLS:         runtime.GOOS == "windows", // there the provider listens on TCP
		Logger:           hclog.New(&hclog.LoggerOptions{Level: hclog.Off}),
		StartTimeout:     5 * time.Minute,
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithIdleTimeout(0), // with the socket's name gone, there is no connecting again
			grpc.WithDisableRetry(),
			grpc.WithInitialWindowSize(window), grpc.WithInitialConnWindowSize(window),
		},
	}
}

// connect starts the provider. The function that it returns is to be called after the provider has ended.
func (p *process) connect(client *plugin.Client, cmd *exec.Cmd) (release func(), err error) {
	if _, err := client.Start(); err != nil {
		return func() {}, err
	}
	if release, err = killWithCairn(cmd.Process); err != nil {
		return func() {}, err
	}
	session, err := client.Client()
	if err != nil {
		return release, err
	}
	conn, err := session.Dispense("provider")
	if err != nil {
		return release, err
	}
	p.conn, p.protocol = conn.(*grpc.ClientConn), client.NegotiatedVersion()
	return release, nil
}

func (p *process) call(ctx context.Context, m method, request, response proto.Message) error {
	name := m.v6
	if p.protocol == 5 {
		name = m.v5
	}
	p.calls.Add(1)
	began, done := time.Now(), p.terminal.Calling()
	logCall(p.log, "provider call started", name, request)
	err := p.conn.Invoke(ctx, name, request, response)
	done()
	logReply(p.log, name, began, request, response, err)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case disconnected(err) && !p.isAlive(ctx):
		p.dead.Store(true)
		p.close() // collects the rest of its output
		return fmt.Errorf("the %s provider crashed or was killed%s", p.name, p.stderr.quote())
	default:
		return fmt.Errorf("the %s provider failed: %w", p.name, err)
	}
}

func disconnected(err error) bool {
	code := status.Code(err)
	return code == codes.Unavailable || code == codes.Canceled
}

// isAlive tells a live provider that passed on a cloud's error from a dead one. Closing a live one would cut short
// its other calls.
func (p *process) isAlive(ctx context.Context) bool {
	request := &grpc_health_v1.HealthCheckRequest{Service: plugin.GRPCServiceName}
	_, err := grpc_health_v1.NewHealthClient(p.conn).Check(ctx, request)
	return !disconnected(err) || ctx.Err() != nil
}
