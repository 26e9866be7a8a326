package download

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// clientOf returns a client whose server sends each part after twenty seconds, and is then silent.
func clientOf(parts ...string) *http.Client {
	dial := func(context.Context, string, string) (net.Conn, error) {
		client, server := net.Pipe()
		go func() {
			_, _ = http.ReadRequest(bufio.NewReader(server))
			for _, part := range parts {
				time.Sleep(20 * time.Second)
				_, _ = io.WriteString(server, part)
			}
			_, _ = io.Copy(io.Discard, server)
		}()
		return client, nil
	}
	return &http.Client{Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true}}
}

func TestOnlySilenceEndsADownload(t *testing.T) {
	const header = "HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\n"
	for name, c := range map[string]struct {
		parts []string
		want  string
	}{
		"no answer":   {nil, "files.test sent nothing for 30s"},
		"half a body": {[]string{header, "a"}, "files.test sent nothing for 30s"},
		"a slow body": {[]string{header, "x", "y", "z"}, "xyz"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var body []byte
				response, err := Get(t.Context(), clientOf(c.parts...), "http://files.test/file")
				if err == nil {
					defer response.Body.Close()
					body, err = io.ReadAll(response.Body)
				}
				got := string(body)
				if err != nil {
					got = err.Error()
				}
				if !strings.Contains(got, c.want) {
					t.Fatalf("got %q", got)
				}
			})
		})
	}
}
