package terraform

import (
	"context"
	"fmt"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/terraform/bridge"
	"github.com/cairn/cairn/state/resource"
)

// stateHost answers the engine's imports from the state file in place of the cloud, which cannot give back a password
// or a private key. It keeps each provider running from one import to the next.
type stateHost struct {
	providers.Host
	opened map[string]providers.Provider
	// importing is the instance that the engine's next import is answered with.
	importing *instance
	// secrets has every sensitive value of the state, so that a copy of one in any resource is marked too.
	secrets resource.SecretTexts
}

func (h *stateHost) Open(ctx context.Context, setup providers.Setup) (providers.Provider, error) {
	if h.opened[setup.Package] == nil {
		provider, err := h.Host.Open(ctx, setup)
		if err != nil {
			return nil, err
		}
		h.opened[setup.Package] = provider
	}
	return stateProvider{h.opened[setup.Package], h}, nil
}

func (h *stateHost) close() {
	for _, provider := range h.opened {
		_ = provider.Close()
	}
}

// stateProvider is a real provider whose Import reads the state file.
type stateProvider struct {
	providers.Provider
	host *stateHost
}

// Close leaves the provider running for the next import. The host closes it at the end.
func (stateProvider) Close() error { return nil }

func (p stateProvider) Import(ctx context.Context, req providers.ImportRequest) (*resource.Object, error) {
	adopter, ok := p.Provider.(bridge.Adopter)
	if !ok {
		return nil, fmt.Errorf("%s is not served by a Terraform provider", req.URN.Type().Short())
	}
	o, err := adopter.Adopt(ctx, req.URN, p.host.importing.state())
	if err != nil {
		return nil, err
	}
	secrets := &p.host.secrets
	secrets.Add(o.Outputs)
	o.ID = secrets.Mark(o.ID)
	o.Inputs = secrets.Mark(o.Inputs)
	o.Outputs = secrets.Mark(o.Outputs)
	o.Native = o.Native.SecretIf(o.HasSecret())
	return o, nil
}
