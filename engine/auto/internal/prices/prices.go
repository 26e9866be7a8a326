// Package prices keeps the prices that `cairn cost refresh` reads, for all of a user's projects.
package prices

import (
	"bytes"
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

// Store is the file of refreshed prices in a user's data folder.
type Store struct{ Dir string }

func (s Store) path() string { return filepath.Join(s.Dir, "prices.json") }

// Book returns the bundled prices, with the refreshed ones over them, and over those the ones that files set.
func (s Store) Book(files []project.Guardrails) (*cost.Book, error) {
	refreshed, err := s.read()
	if err != nil {
		return nil, err
	}
	book := cost.Bundled().With(refreshed.Prices())
	for _, file := range files {
		book = book.Override(file.Prices)
	}
	return book, nil
}

func (s Store) read() (*cost.Book, error) {
	data, err := os.ReadFile(s.path())
	if errors.Is(err, fs.ErrNotExist) {
		return new(cost.Book), nil
	}
	if err != nil {
		return nil, err
	}
	book, err := cost.ParseBook(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; remove the file, and run `cairn cost refresh` again", s.path(), err)
	}
	return book, nil
}

// Refresh adds the prices of one of AWS's price lists, at a path or an HTTP URL, and returns how many there were.
func (s Store) Refresh(ctx context.Context, source, region string) (int, error) {
	list, err := openPriceList(ctx, source)
	if err != nil {
		return 0, err
	}
	defer list.Close()
	listed, err := cost.ReadPriceList(list, region)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", source, err)
	}
	book, err := s.read()
	if err != nil {
		return 0, err
	}
	data, err := book.With(listed).Marshal("Written by `cairn cost refresh`.")
	if err != nil {
		return 0, err
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return 0, err
	}
	return len(listed), atomic.WriteFile(s.path(), bytes.NewReader(data))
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
