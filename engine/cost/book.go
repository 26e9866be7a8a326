// Package cost estimates what resources cost a month. Every price is data with a source, a region and a date, and
// what has none is reported as unpriced, never as free.
package cost

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/formats"
)

// HoursPerMonth is the month that AWS's own calculator uses.
const HoursPerMonth = 730

const bookFormat = 1

// Price is what one unit of an item, such as "ec2/t3.micro" or a GB of "ebs/gp3", costs a month in US dollars.
type Price struct {
	Item    string  `json:"item"`
	Region  string  `json:"region,omitempty"`
	Monthly float64 `json:"monthly"`
	Source  string  `json:"source"`
	Date    string  `json:"date,omitempty"`
}

// Book is a set of prices. It is immutable, and its zero value is empty.
type Book struct {
	// Of the three layers, own wins over added, and added over the bundled table, if the book has that.
	bundled bool
	added   map[place]Price
	own     []project.Price
}

type place struct{ item, region string }

type storedBook struct {
	Format int    `json:"format"`
	Note   string `json:"note,omitempty"`
	Lists  []list `json:"lists"`
}

// list is the prices that share a source, a region and a date.
type list struct {
	Source  string             `json:"source"`
	Region  string             `json:"region"`
	Date    string             `json:"date"`
	Monthly map[string]float64 `json:"monthly"`
}

// ParseBook reads what Marshal wrote.
func ParseBook(data []byte) (*Book, error) {
	var stored storedBook
	err := json.Unmarshal(data, &stored)
	if newer := formats.Check("the price book", stored.Format, bookFormat); newer != nil {
		return nil, newer
	}
	if err != nil {
		return nil, fmt.Errorf("the price book is damaged: %w", err)
	}
	var prices []Price
	for _, l := range stored.Lists {
		for item, monthly := range l.Monthly {
			prices = append(prices, Price{item, l.Region, monthly, l.Source, l.Date})
		}
	}
	return new(Book).With(prices), nil
}

// Marshal returns the book's published prices for storing, under a note that says how they were gathered.
func (b *Book) Marshal(note string) ([]byte, error) {
	stored, at := storedBook{Format: bookFormat, Note: note}, map[[3]string]int{}
	for _, p := range b.Prices() {
		key := [3]string{p.Source, p.Region, p.Date}
		if _, ok := at[key]; !ok {
			at[key] = len(stored.Lists)
			stored.Lists = append(stored.Lists, list{p.Source, p.Region, p.Date, map[string]float64{}})
		}
		stored.Lists[at[key]].Monthly[p.Item] = math.Round(p.Monthly*1e8) / 1e8
	}
	data, err := json.MarshalIndent(stored, "", "\t")
	return append(data, '\n'), err
}

// Prices lists the published prices, by region and item.
func (b *Book) Prices() []Price {
	all := map[place]Price{}
	if b.bundled {
		for p := range bundledTable().all {
			all[place{p.Item, p.Region}] = p
		}
	}
	maps.Copy(all, b.added)
	return slices.SortedFunc(maps.Values(all), func(p, q Price) int {
		return cmp.Or(cmp.Compare(p.Region, q.Region), cmp.Compare(p.Item, q.Item))
	})
}

// With returns the book with more published prices, which replace those for the same item and region.
func (b *Book) With(prices []Price) *Book {
	with := &Book{bundled: b.bundled, added: make(map[place]Price, len(b.added)+len(prices)), own: b.own}
	maps.Copy(with.added, b.added)
	for _, p := range prices {
		with.added[place{p.Item, p.Region}] = p
	}
	return with
}

// Override returns the book with a user's own prices, which win over published ones. Of two that fit, the later wins.
func (b *Book) Override(own []project.Price) *Book {
	return &Book{bundled: b.bundled, added: b.added, own: slices.Concat(b.own, own)}
}

// Find returns an item's price in a region. It never lends one region's price to another.
func (b *Book) Find(item, region string) (Price, bool) {
	if p, ok := b.findOwn(region, func(p project.Price) bool { return p.Item == item }); ok {
		return p, true
	}
	if p, ok := b.added[place{item, region}]; ok || !b.bundled {
		return p, ok
	}
	return bundledTable().find(item, region)
}

func (b *Book) findOwn(region string, fits func(project.Price) bool) (Price, bool) {
	for _, p := range slices.Backward(b.own) {
		if (p.Region == "" || p.Region == region) && fits(p) {
			if p.Hourly {
				p.Amount *= HoursPerMonth
			}
			return Price{cmp.Or(p.Item, p.Type), p.Region, p.Amount, p.Source, p.Date}, true
		}
	}
	return Price{}, false
}
