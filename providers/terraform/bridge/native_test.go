package bridge

import (
	"strings"
	"testing"
	"time"

	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

func TestAProvidersStateIsStoredWhole(t *testing.T) {
	for name, state := range map[string]*plugin.State{
		"only attributes": {Attributes: parse(t, `{"id":"i"}`)},
		"everything": {
			Attributes: parse(t, `{"id":"i"}`), Version: 3, Private: []byte{0, 255},
			Identity: parse(t, `{"name":"a"}`), IdentityVersion: 1,
		},
	} {
		got, writer, err := parseNative(Native(state, "1.2.3").AsSecret())
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		sameVersions := got.Version == state.Version && got.IdentityVersion == state.IdentityVersion
		if writer != "1.2.3" || !sameState(got, state) || !sameVersions || got.Attributes.HasSecret() {
			t.Errorf("%s: got %+v from %q", name, got, writer)
		}
	}
	for native, fault := range map[string]string{
		`{"format":2}`:               "upgrade Cairn",
		`{"attributes":{}}`:          "has no format",
		`{"format":1,"private":"!"}`: "base64",
	} {
		if _, _, err := parseNative(parse(t, native)); err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("%s: got %v, want %q", native, err, fault)
		}
	}
}

func TestAStateIsRebuiltFromPulumisOutputs(t *testing.T) {
	for name, c := range map[string]struct {
		outputs, meta       string
		attributes, private string
		version             int64
	}{
		"no __meta": {outputs: `{"hostName":"a","oldName":"b"}`, attributes: `{"host_name":"a","id":"i"}`, version: 2},
		"an older schema keeps what it had": {
			outputs: `{"oldName":"b"}`, meta: `{"schema_version":"1"}`, attributes: `{"id":"i","old_name":"b"}`, version: 1,
		},
		"the older SDK's private bytes": {
			outputs: `{}`, meta: `{"schema_version":"2","a":1}`, attributes: `{"id":"i"}`, private: `{"a":1}`, version: 2,
		},
		"the newer SDK's": {
			outputs: `{}`, meta: `{"private_state":"aGk="}`, attributes: `{"id":"i"}`, private: "hi", version: 2,
		},
	} {
		outputs := parse(t, c.outputs).With("__meta", resource.String(c.meta))
		got, err := serverClass().fromPulumi(&resource.Object{ID: resource.String("i"), Outputs: outputs})
		if err != nil || got.Attributes.String() != c.attributes || string(got.Private) != c.private || got.Version != c.version {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestTimeoutsGoWhereTheProviderLooks(t *testing.T) {
	server := serverClass()
	config, warnings := server.withTimeouts(resource.Map(nil), resource.Timeouts{Create: time.Minute, Update: time.Hour})
	if config.String() != `{"timeouts":{"create":"1m0s"}}` {
		t.Errorf("got %s", config)
	}
	if len(warnings) != 1 || !strings.HasPrefix(warnings[0], "customTimeouts.update has no effect") {
		t.Errorf("got the warnings %q", warnings)
	}

	for private, want := range map[string]string{
		`{"` + sdkTimeouts + `":{"delete":5}}`: `{"` + sdkTimeouts + `":{"delete":1000000000}}`,
		"not JSON":                             "not JSON",
	} {
		state := &plugin.State{Attributes: resource.Map(nil), Private: []byte(private)}
		server.limitDelete(state, time.Second)
		if state.Attributes.String() != `{"timeouts":{"delete":"1s"}}` || string(state.Private) != want {
			t.Errorf("%s: got %s and %s", private, state.Attributes, state.Private)
		}
	}
}
