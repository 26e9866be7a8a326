package auto

import (
	"context"

	"github.com/cairn/cairn/engine/auto/internal/prices"
	"github.com/cairn/cairn/engine/cost"
)

// Cost prices what the stack's state holds. It needs no key, program or provider.
func (s *Stack) Cost(ctx context.Context) (*cost.Report, error) {
	files, err := s.Project.file.Guardrails()
	if err != nil {
		return nil, err
	}
	book, err := s.workspace().prices().Book(files)
	if err != nil {
		return nil, err
	}
	snapshot, err := s.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	return book.Deployed(snapshot.Records), nil
}

// Prices lists the published prices in use: the bundled ones, and over them those from RefreshPrices.
func (w *Workspace) Prices() ([]cost.Price, error) {
	book, err := w.prices().Book(nil)
	if err != nil {
		return nil, err
	}
	return book.Prices(), nil
}

// RefreshPrices reads one of AWS's price list files, from a path or an HTTP URL, and keeps its prices for all of the
// user's projects. Region is for a list that names none. It returns how many prices it kept.
func (w *Workspace) RefreshPrices(ctx context.Context, source, region string) (int, error) {
	if err := w.writable(); err != nil {
		return 0, err
	}
	return w.prices().Refresh(ctx, source, region)
}

func (w *Workspace) prices() prices.Store { return prices.Store{Dir: w.folders.Data} }
