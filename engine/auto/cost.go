package auto

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/cairn/cairn/engine/cost"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/providers/download"
)

// Cost prices what the stack's state holds. It needs no key, program or provider.
func (s *Stack) Cost(ctx context.Context) (*cost.Report, error) {
	var in inputs
	if err := s.guardrails(&in, false); err != nil {
		return nil, err
	}
	snapshot, err := s.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	return in.guardrails.book.Deployed(snapshot.Records), nil
}

// Prices lists the published prices in use: the bundled ones, and over them those from RefreshPrices.
func (w *Workspace) Prices() ([]cost.Price, error) {
	book, err := w.prices(nil)
	if err != nil {
		return nil, err
	}
	return book.Prices(), nil
}

func (w *Workspace) prices(files []project.Guardrails) (*cost.Book, error) {
	refreshed, err := w.refreshedPrices()
	if err != nil {
		return nil, err
	}
	book := cost.Bundled().With(refreshed.Prices())
	for _, file := range files {
		book = book.Override(file.Prices)
	}
	return book, nil
}

func (w *Workspace) pricesPath() string { return filepath.Join(w.folders.Data, "prices.json") }

func (w *Workspace) refreshedPrices() (*cost.Book, error) {
	data, err := os.ReadFile(w.pricesPath())
	if errors.Is(err, fs.ErrNotExist) {
		return new(cost.Book), nil
	} else if err != nil {
		return nil, err
	}
	book, err := cost.ParseBook(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; remove the file, and run `cairn cost refresh` again", w.pricesPath(), err)
	}
	return book, nil
}

// RefreshPrices reads one of AWS's price list files, from a path or an HTTP URL, and keeps its prices for all of the
// user's projects. Region is for a list that names none. It returns how many prices it kept.
func (w *Workspace) RefreshPrices(ctx context.Context, source, region string) (int, error) {
	if err := w.writable(); err != nil {
		return 0, err
	}
	list, err := openPriceList(ctx, source)
	if err != nil {
		return 0, err
	}
	defer list.Close()
	prices, err := cost.ReadPriceList(list, region)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", source, err)
	}
	book, err := w.refreshedPrices()
	if err != nil {
		return 0, err
	}
	data, err := book.With(prices).Marshal("Written by `cairn cost refresh`.")
	if err := cmp.Or(err, os.MkdirAll(w.folders.Data, 0o700)); err != nil {
		return 0, err
	}
	return len(prices), atomic.WriteFile(w.pricesPath(), bytes.NewReader(data))
}

func openPriceList(ctx context.Context, source string) (io.ReadCloser, error) {
	if !strings.HasPrefix(source, "https://") && !strings.HasPrefix(source, "http://") {
		return os.Open(source)
	}
	response, err := download.Get(ctx, http.DefaultClient, source)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, fmt.Errorf("%s answered %s; check the region's name", source, response.Status)
	}
	return response.Body, nil
}
