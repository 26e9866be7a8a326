package cmd

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/cairn/cairn/engine/testbed"
)

// capture NAME PATTERN sets a variable to the first match in standard output.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	found := regexp.MustCompile(args[1]).FindString(ts.ReadFile("stdout"))
	if found == "" {
		ts.Fatalf("standard output has no %s", args[1])
	}
	ts.Setenv(args[0], found)
}

// serve NAME gives the story a real server or peer, and the environment that leads to it.
func serve(ts *testscript.TestScript, _ bool, args []string) {
	t := ts.Value("t").(testing.TB)
	switch args[0] {
	case "moto":
		serveMoto(ts, t)
	case "eks":
		serveEKS(ts, t)
	case "google":
		serveGoogle(ts, t)
	case "unanswered":
		serveUnanswered(ts, t, args[1])
	case "vault":
		port := testbed.Port(t)
		testbed.Serve(t, port, exec.Command(testbed.Program(t, "vault"), "server", "-dev", "-dev-no-store-token",
			"-dev-root-token-id=root", "-dev-listen-address=127.0.0.1:"+port))
		ts.Setenv("VAULT_ADDR", "http://127.0.0.1:"+port)
		ts.Setenv("VAULT_TOKEN", "root")
		eventually(ts, func() error { return ts.Exec(testbed.Program(t, "vault"), "secrets", "enable", "transit") })
	case "key-services":
		serveKeyServices(ts, t)
	case "keyring":
		serveKeyring(ts, t)
	case "pulumi":
		ts.Setenv("PULUMI", testbed.Program(t, "pulumi"))
		ts.Setenv("PULUMI_HOME", ts.MkAbs(".pulumi-home"))
		ts.Setenv("PULUMI_SKIP_UPDATE_CHECK", "true")
		ts.Setenv("PULUMI_BACKEND_URL", "file://"+ts.Getenv("WORK"))
	default:
		ts.Fatalf("no server is named %s", args[0])
	}
}

func eventually(ts *testscript.TestScript, try func() error) {
	err := try()
	for deadline := time.Now().Add(time.Minute); err != nil && time.Now().Before(deadline); err = try() {
		time.Sleep(50 * time.Millisecond)
	}
	ts.Check(err)
}

// serveMoto makes the bucket "state", and a KMS key whose id is in $KMS_KEY.
func serveMoto(ts *testscript.TestScript, t testing.TB) {
	url, env := testbed.Moto(t)
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		ts.Setenv(name, value)
	}
	send := func(method, path, body string, header http.Header) string {
		request, err := http.NewRequest(method, url+path, strings.NewReader(body))
		ts.Check(err)
		request.Header = header
		reply, err := http.DefaultClient.Do(request)
		ts.Check(err)
		defer reply.Body.Close()
		answer, err := io.ReadAll(reply.Body)
		ts.Check(err)
		if reply.StatusCode != http.StatusOK {
			ts.Fatalf("moto answered %s: %s", reply.Status, answer)
		}
		return string(answer)
	}
	send(http.MethodPut, "/state", "", http.Header{})
	key := send(http.MethodPost, "/", "{}", http.Header{
		"X-Amz-Target": {"TrentService.CreateKey"}, "Content-Type": {"application/x-amz-json-1.1"},
		"Authorization": {"AWS4-HMAC-SHA256 Credential=testing/20260101/us-east-1/kms/aws4_request, " +
			"SignedHeaders=host, Signature=0"},
	})
	ts.Setenv("KMS_KEY", regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f-]{27}`).FindString(key))
}

// serveKeyring starts an empty, unlocked GNOME Keyring on a bus of its own, which can start nothing else.
func serveKeyring(ts *testscript.TestScript, t testing.TB) {
	dir, err := os.MkdirTemp("", "bus") // the path of a socket must be short
	ts.Check(err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	address, config := "unix:path="+filepath.Join(dir, "bus"), filepath.Join(dir, "bus.conf")
	ts.Check(os.WriteFile(config, []byte(`<busconfig><type>session</type><listen>`+address+`</listen>
		<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`), 0o600))
	ts.Setenv("DBUS_SESSION_BUS_ADDRESS", address)
	start := func(owns, program string, args ...string) {
		daemon := exec.Command(testbed.Program(t, program), args...)
		daemon.Env = []string{"HOME=" + dir, "XDG_RUNTIME_DIR=" + dir, "DBUS_SESSION_BUS_ADDRESS=" + address}
		daemon.Stdin = strings.NewReader("password")
		ts.Check(daemon.Start())
		t.Cleanup(func() { _ = daemon.Process.Kill(); _ = daemon.Wait() })
		eventually(ts, func() error {
			return ts.Exec("dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.DBus", "/",
				"org.freedesktop.DBus.GetNameOwner", "string:"+owns)
		})
	}
	start("org.freedesktop.DBus", "dbus-daemon", "--nofork", "--config-file="+config)
	start("org.freedesktop.secrets", "gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	eventually(ts, func() error {
		return ts.Exec("dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.secrets",
			"/org/freedesktop/secrets/collection/login",
			"org.freedesktop.DBus.Properties.Get", "string:org.freedesktop.Secret.Collection", "string:Locked")
	})
}
