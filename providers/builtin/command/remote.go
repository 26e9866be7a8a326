package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/state/retry"
)

// connectionKey is the input that makes a command a remote one.
const connectionKey = "connection"

// Pulumi's defaults for a connection, and the longest wait between two tries.
const (
	defaultDials       = 10
	defaultDialSeconds = 15
	longestRedial      = 5 * time.Second
)

// checkConnection looks inside a connection and its proxy, where a misspelt hostKey would turn off a check.
func checkConnection(fields *names.Object, name string, connection resource.Value) error {
	if connection.Kind() != resource.KindMap {
		return nil
	}
	inner := fields.ByName(name).Type.Object
	if err := (&names.Entry{Token: name, Fields: inner}).CheckInputs(connection); err != nil {
		return err
	}
	return checkConnection(inner, "proxy", connection.Field("proxy"))
}

// withSecretLogin marks the credentials in a map's connection, however the program gave them.
func withSecretLogin(v resource.Value, name string) resource.Value {
	connection := v.Field(name)
	if connection.Kind() != resource.KindMap || connection.IsSecret() {
		return v
	}
	for _, key := range []string{"password", "privateKey", "privateKeyPassword"} {
		if credential := connection.Field(key); !credential.IsNull() {
			connection = connection.With(key, credential.AsSecret())
		}
	}
	return v.With(name, withSecretLogin(connection, "proxy"))
}

// runRemote runs a job over SSH. Ending ctx signals the command and hangs up.
func (p *provider) runRemote(ctx context.Context, j job, stdout, stderr io.Writer) error {
	connection, open := j.inputs.Field(connectionKey), (&net.Dialer{}).DialContext
	if proxy := connection.Field("proxy"); !proxy.IsNull() {
		bastion, err := p.connect(ctx, proxy, open)
		if err != nil {
			return fmt.Errorf("the proxy: %w", err)
		}
		defer bastion.Close()
		open = bastion.DialContext
	}
	client, err := p.connect(ctx, connection, open)
	if err != nil {
		return err
	}
	defer client.Close()
	hangUp := context.AfterFunc(ctx, func() { _ = client.Close() })
	session, err := client.NewSession()
	if err != nil {
		return err
	}
	for _, variable := range j.variables() {
		name, value, _ := strings.Cut(variable, "=")
		// Few servers take the earlier output, which the program did not ask for.
		if err := session.Setenv(name, value); err != nil && !j.inputs.Field("environment").Field(name).IsNull() {
			return fmt.Errorf("the server refused the variable %s; "+
				"list it under AcceptEnv in sshd_config, or set it in the command", name)
		}
	}
	hangUp()
	defer context.AfterFunc(ctx, func() {
		_ = session.Signal(ssh.SIGKILL)
		_ = client.Close()
	})()
	session.Stdin, session.Stdout, session.Stderr = strings.NewReader(j.inputs.Field("stdin").Text()), stdout, stderr
	return session.Run(j.command.Text())
}

type dialer func(ctx context.Context, network, address string) (net.Conn, error)

var errHostKey = errors.New("the server's key is not the connection's hostKey")

// connect tries again after a failure, since a server that has just been created refuses connections, and then
// logins, for a while.
func (p *provider) connect(ctx context.Context, connection resource.Value, open dialer) (*ssh.Client, error) {
	config, release, err := p.login(connection)
	if err != nil {
		return nil, err
	}
	defer release()
	number := func(key string, fallback int) int {
		if v := connection.Field(key); !v.IsNull() {
			return int(v.Float())
		}
		return fallback
	}
	address := net.JoinHostPort(connection.Field("host").Text(), strconv.Itoa(number("port", 22)))
	timeout := time.Duration(cmp.Or(number("perDialTimeout", 0), defaultDialSeconds)) * time.Second
	limit := number("dialErrorLimit", defaultDials)
	if limit < 0 { // the program asks to go on until the step is stopped or times out
		limit = math.MaxInt
	}
	policy := retry.Policy{Tries: limit, FirstPause: 200 * time.Millisecond, LongestPause: longestRedial}
	var client *ssh.Client
	tries := 0
	err = policy.Do(ctx, func() (again bool, err error) {
		tries++
		client, err = handshake(ctx, timeout, open, address, config)
		if err == nil || errors.Is(err, errHostKey) {
			return false, err
		}
		return true, fmt.Errorf("no SSH connection to %s (tries: %d; dialErrorLimit allows more): %w", address, tries, err)
	})
	return client, err
}

func handshake(
	ctx context.Context, timeout time.Duration, open dialer, address string, config *ssh.ClientConfig,
) (*ssh.Client, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	conn, err := open(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	secured, channels, requests, err := ssh.NewClientConn(conn, address, config)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return ssh.NewClient(secured, channels, requests), nil
}

// login reads a connection's credentials. Release closes the agent, which is needed until the handshake is over.
func (p *provider) login(connection resource.Value) (config *ssh.ClientConfig, release func(), err error) {
	config, release = &ssh.ClientConfig{User: cmp.Or(connection.Field("user").Text(), "root")}, func() {}
	if err := checkHostKey(config, connection.Field("hostKey").Text()); err != nil {
		return nil, nil, err
	}
	var signers []ssh.Signer
	if key := []byte(connection.Field("privateKey").Text()); len(key) > 0 {
		signer, err := ssh.ParsePrivateKey(key)
		if password := connection.Field("privateKeyPassword").Text(); err != nil && password != "" {
			signer, err = ssh.ParsePrivateKeyWithPassphrase(key, []byte(password))
		}
		if err != nil {
			return nil, nil, fmt.Errorf("privateKey must be the key's text, with privateKeyPassword if it has one: %w", err)
		}
		signers = append(signers, signer)
	}
	named, password := connection.Field("agentSocketPath").Text(), connection.Field("password").Text()
	socket := cmp.Or(named, p.getenv("SSH_AUTH_SOCK"))
	wantsAgent := named != "" || len(signers) == 0 && password == ""
	if socket != "" && wantsAgent {
		conn, err := net.Dial("unix", socket)
		if err != nil {
			return nil, nil, fmt.Errorf("the SSH agent: %w", err)
		}
		release = func() { _ = conn.Close() }
		held, _ := agent.NewClient(conn).Signers() // an agent with no keys to offer fails the login, which says so
		signers = append(signers, held...)
	}
	config.Auth = []ssh.AuthMethod{ssh.PublicKeys(signers...)}
	if password != "" {
		answer := func(_, _ string, questions []string, _ []bool) ([]string, error) {
			return slices.Repeat([]string{password}, len(questions)), nil
		}
		config.Auth = append(config.Auth, ssh.Password(password), ssh.KeyboardInteractive(answer))
	}
	return config, release, nil
}

// checkHostKey sets how a server is recognised. With no key it accepts any, as Pulumi does, because a new machine's key
// is not known beforehand.
func checkHostKey(config *ssh.ClientConfig, hostKey string) error {
	if hostKey == "" {
		config.HostKeyCallback = ssh.InsecureIgnoreHostKey()
		return nil
	}
	key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(hostKey))
	if err != nil {
		return errors.New("hostKey must be a public key, such as \"ssh-ed25519 AAAA…\"")
	}
	config.HostKeyAlgorithms = []string{key.Type()}
	if key.Type() == ssh.KeyAlgoRSA {
		config.HostKeyAlgorithms = []string{ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256}
	}
	config.HostKeyCallback = func(host string, at net.Addr, offered ssh.PublicKey) error {
		if ssh.FixedHostKey(key)(host, at, offered) != nil {
			return fmt.Errorf("%w: it offered %s", errHostKey, ssh.FingerprintSHA256(offered))
		}
		return nil
	}
	return nil
}

func (p *provider) getenv(name string) string {
	for _, variable := range slices.Backward(p.env) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}
