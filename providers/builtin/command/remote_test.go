//go:build unix

package command

import (
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

const remoteURN = resource.URN("urn:pulumi:dev::test::" + names.RemoteCommandType + "::task")

// sshServer runs commands in a folder, for the password "hunter22" or for its own key. It takes variables whose names
// start with "LC_", and forwards connections to itself alone.
type sshServer struct {
	dir, privateKey, hostKey string
	listener                 net.Listener
	// booting is how many more connections it drops, and forwarded how many it has passed on.
	booting, forwarded atomic.Int32
}

func newSSHServer(t *testing.T) *sshServer {
	_, key, _ := ed25519.GenerateKey(nil)
	signer, _ := ssh.NewSignerFromKey(key)
	block, _ := ssh.MarshalPrivateKey(key, "")
	s := &sshServer{dir: t.TempDir(), privateKey: string(pem.EncodeToMemory(block)), hostKey: string(ssh.MarshalAuthorizedKey(signer.PublicKey()))}
	admit := func(right bool) (*ssh.Permissions, error) {
		return nil, map[bool]error{false: errors.New("wrong")}[right]
	}
	config := &ssh.ServerConfig{
		PasswordCallback: func(_ ssh.ConnMetadata, password []byte) (*ssh.Permissions, error) {
			return admit(string(password) == "hunter22")
		},
		PublicKeyCallback: func(_ ssh.ConnMetadata, offered ssh.PublicKey) (*ssh.Permissions, error) {
			return admit(string(ssh.MarshalAuthorizedKey(offered)) == s.hostKey)
		},
	}
	config.AddHostKey(signer)
	var err error
	s.listener, err = net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.listener.Close() })
	go func() {
		for conn, err := s.listener.Accept(); err == nil; conn, err = s.listener.Accept() {
			go s.serve(conn, config)
		}
	}()
	return s
}

func (s *sshServer) serve(conn net.Conn, config *ssh.ServerConfig) {
	defer conn.Close()
	if s.booting.Add(-1) >= 0 {
		return
	}
	_, channels, requests, err := ssh.NewServerConn(conn, config)
	if err != nil {
		return
	}
	go ssh.DiscardRequests(requests)
	for wanted := range channels {
		channel, requests, _ := wanted.Accept()
		if wanted.ChannelType() == "session" {
			go s.session(channel, requests)
		} else if onward, err := net.Dial("tcp", s.listener.Addr().String()); err == nil {
			s.forwarded.Add(1)
			go func() { _, _ = io.Copy(onward, channel); _ = onward.Close() }()
			go func() { _, _ = io.Copy(channel, onward); _ = channel.Close() }()
		}
	}
}

func (s *sshServer) session(channel ssh.Channel, requests <-chan *ssh.Request) {
	shell := exec.Command("/bin/sh", "-c")
	shell.Dir, shell.Stdin, shell.Stdout, shell.Stderr = s.dir, channel, channel, channel.Stderr()
	for request := range requests {
		var variable struct{ Name, Value string }
		var command struct{ Text string }
		switch {
		case request.Type == "env" && ssh.Unmarshal(request.Payload, &variable) == nil && strings.HasPrefix(variable.Name, "LC_"):
			shell.Env = append(shell.Environ(), variable.Name+"="+variable.Value)
			_ = request.Reply(true, nil)
		case request.Type == "exec" && ssh.Unmarshal(request.Payload, &command) == nil:
			shell.Args = append(shell.Args, command.Text)
			_ = request.Reply(shell.Start() == nil, nil)
			go func() {
				_ = shell.Wait()
				_, _ = channel.SendRequest("exit-status", false, ssh.Marshal(struct{ Code uint32 }{uint32(shell.ProcessState.ExitCode())}))
				_ = channel.Close()
			}()
		case request.Type == "signal" && shell.Process != nil:
			_ = shell.Process.Kill()
		default:
			_ = request.Reply(false, nil)
		}
	}
}

func (s *sshServer) connection(more args) args {
	_, port, _ := net.SplitHostPort(s.listener.Addr().String())
	more["host"] = "127.0.0.1"
	more["port"], _ = strconv.Atoi(port)
	return more
}

func applyRemote(t *testing.T, p providers.Provider, inputs args, timeout time.Duration) (*resource.Object, error) {
	proposal, err := p.Plan(t.Context(), providers.PlanRequest{URN: remoteURN, Inputs: resource.From(inputs)})
	if err != nil {
		return nil, err
	}
	return p.Apply(t.Context(), providers.ApplyRequest{URN: remoteURN, Proposal: proposal, Timeout: timeout})
}

func TestARemoteCommandWaitsForItsServerAndGoesThroughAProxy(t *testing.T) {
	p, _ := open(t)
	s := newSSHServer(t)
	s.booting.Store(2)
	made, err := applyRemote(t, p, args{
		"connection": s.connection(args{"privateKey": s.privateKey, "hostKey": s.hostKey, "proxy": s.connection(args{"password": "hunter22"})}),
		"create":     `touch made; echo "$(cat) $LC_N"`, "delete": "rm made", "stdin": "input", "environment": args{"LC_N": "1"},
	}, 0)
	if err != nil {
		t.Fatal(err)
	}
	shown := made.Inputs.String() + made.Outputs.String()
	if made.Outputs.Field("stdout").String() != `"input 1"` || strings.Contains(shown, "hunter22") || strings.Contains(shown, "PRIVATE") || s.forwarded.Load() != 1 {
		t.Errorf("got %s through %d forwards", shown, s.forwarded.Load())
	}
	err = p.Delete(t.Context(), providers.ObjectRequest{URN: remoteURN, Object: *made})
	if _, left := os.Stat(filepath.Join(s.dir, "made")); err != nil || left == nil {
		t.Errorf("delete gave %v, and the file %v", err, left)
	}
}

func TestRemoteFailures(t *testing.T) {
	p, _ := open(t)
	s, other := newSSHServer(t), newSSHServer(t)
	right := s.connection(args{"password": "hunter22"})
	for want, inputs := range map[string]args{
		"status 3\nstderr:\nno luck":      {"connection": right, "create": "echo no luck >&2; exit 3"},
		"refused the variable N":          {"connection": right, "create": "true", "environment": args{"N": "1"}},
		"unable to authenticate":          {"connection": s.connection(args{"password": "wrong", "dialErrorLimit": 1}), "create": "true"},
		"is not the connection's hostKey": {"connection": s.connection(args{"password": "hunter22", "hostKey": other.hostKey}), "create": "true"},
		"did you mean hostKey":            {"connection": s.connection(args{"hostkey": other.hostKey}), "create": "true"},
		"must be the key's text":          {"connection": s.connection(args{"privateKey": "~/.ssh/id"}), "create": "true"},
		`needs the input "connection"`:    {"create": "true"},
	} {
		if _, err := applyRemote(t, p, inputs, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := applyRemote(t, p, args{"connection": right, "create": "exec sleep 600"}, 200*time.Millisecond); err == nil || !strings.Contains(err.Error(), "timeout") {
		t.Errorf("got %v", err)
	}
}
