package cost

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/cairn/cairn/state/userfile"
)

// PriceListHost serves AWS's price lists, with no account needed.
const PriceListHost = "https://pricing.us-east-1.amazonaws.com"

// PriceListPaths returns where below PriceListHost the lists lie that hold a region's items.
func PriceListPaths(region string) []string {
	var paths []string
	for _, offer := range []string{"AmazonEC2", "AmazonRDS", "AWSELB", "AmazonECS", "AmazonEKS", "AmazonVPC"} {
		paths = append(paths, "/offers/v1.0/aws/"+offer+"/current/"+region+"/index.csv")
	}
	return paths
}

// ReadPriceList streams one of AWS's service price list files, in CSV or JSON, and returns the on-demand prices of
// the items that Cairn knows. Region is for the products that name none. An item with two different prices is left out.
func ReadPriceList(file io.Reader, region string) ([]Price, error) {
	in := bufio.NewReader(userfile.UTF8(file))
	l := &priceList{region: region, rates: map[place]float64{}}
	read := l.readCSV
	if head, _ := in.Peek(512); bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) {
		read = l.readJSON
	}
	if err := read(in); err != nil {
		return nil, fmt.Errorf("not a whole AWS price list: %w", err)
	}
	date, _, _ := strings.Cut(l.published, "T")
	switch {
	case date == "":
		return nil, errors.New("not an AWS price list: it has no publication date")
	case l.regionless:
		return nil, errors.New("the price list does not name its region; give it with --region")
	}
	var prices []Price
	source := strings.TrimSpace("AWS Price List " + l.offer)
	for at, monthly := range l.rates {
		if !math.IsNaN(monthly) {
			prices = append(prices, Price{at.item, at.region, monthly, source, date})
		}
	}
	return prices, nil
}

type priceList struct {
	region, offer, published string
	regionless               bool
	// rates has NaN for an item that is ambiguous.
	rates map[place]float64
}

// add takes one on-demand rate of a product.
func (l *priceList) add(p product, unit, from, dollars string) {
	at := place{p.item(), cmp.Or(p["regioncode"], l.region)}
	rate, err := strconv.ParseFloat(dollars, 64)
	monthly := rate * monthlyFactor(unit)
	// AWS lists what it does not sell at zero.
	if at.item == "" || err != nil || !(monthly > 0) || math.IsInf(monthly, 0) || from != "" && from != "0" {
		return
	}
	l.regionless = l.regionless || at.region == ""
	if other, seen := l.rates[at]; seen && other != monthly {
		monthly = math.NaN()
	}
	l.rates[at] = monthly
}

func monthlyFactor(unit string) float64 {
	switch unit = strings.ToLower(unit); {
	case unit == "hrs" || unit == "hours" || unit == "hour":
		return HoursPerMonth
	case unit == "gibps-mo":
		return 1.0 / 1024
	case strings.HasSuffix(unit, "-mo") || strings.HasSuffix(unit, "-month"):
		return 1
	}
	return 0
}

// attributeName spells a CSV heading and a JSON key alike: "Pre Installed S/W" and "preInstalledSw".
func attributeName(name string) string {
	return strings.ToLower(strings.NewReplacer(" ", "", "/", "").Replace(name))
}

func (l *priceList) readCSV(in io.Reader) error {
	rows := csv.NewReader(in)
	rows.FieldsPerRecord, rows.ReuseRecord = -1, true
	var headings []string
	for headings == nil {
		row, err := rows.Read()
		if err != nil || rows.InputOffset() > 1<<20 {
			return errors.New(`there is no row of headings that starts with "SKU"; ` +
				"give the file as AWS serves it, not as a spreadsheet saved it")
		}
		switch name := attributeName(row[0]); {
		case name == "sku":
			for _, heading := range row {
				headings = append(headings, attributeName(heading))
			}
		case name == "publicationdate" && len(row) > 1:
			l.published = row[1]
		case name == "offercode" && len(row) > 1:
			l.offer = row[1]
		}
	}
	rows.FieldsPerRecord = len(headings)
	p := product{}
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for i, heading := range headings {
			p[heading] = row[i]
		}
		if p["termtype"] == "OnDemand" && p["currency"] == "USD" {
			l.add(p, p["unit"], p["startingrange"], p["priceperunit"])
		}
	}
}

type jsonTerm struct {
	PriceDimensions map[string]struct {
		Unit, BeginRange string
		PricePerUnit     struct{ USD string }
	}
}

// readJSON decodes a product or a term at a time, as EC2's list runs to hundreds of megabytes.
func (l *priceList) readJSON(in io.Reader) error {
	decoder := json.NewDecoder(in)
	products, terms := map[string]product{}, map[string]map[string]jsonTerm{}
	listed := false
	readProduct := func(sku string) error {
		var typed struct {
			ProductFamily string
			Attributes    map[string]string
		}
		err := decoder.Decode(&typed)
		p := product{"productfamily": typed.ProductFamily}
		for name, value := range typed.Attributes {
			p[strings.ToLower(name)] = value
		}
		listed = true
		if p.item() != "" {
			products[sku] = p
		}
		return err
	}
	readTerms := func(kind string) error {
		return eachMember(decoder, func(sku string) error {
			var offered map[string]jsonTerm
			err := decoder.Decode(&offered)
			if kind == "OnDemand" && (!listed || products[sku] != nil) {
				terms[sku] = offered
			}
			return err
		})
	}
	err := eachMember(decoder, func(key string) error {
		switch attributeName(key) {
		case "publicationdate":
			return decoder.Decode(&l.published)
		case "offercode":
			return decoder.Decode(&l.offer)
		case "products":
			return eachMember(decoder, readProduct)
		case "terms":
			return eachMember(decoder, readTerms)
		}
		return decoder.Decode(new(json.RawMessage))
	})
	for sku, p := range products {
		for _, term := range terms[sku] {
			for _, d := range term.PriceDimensions {
				l.add(p, d.Unit, d.BeginRange, d.PricePerUnit.USD)
			}
		}
	}
	return err
}

// eachMember reads an object. The function must read each member's value.
func eachMember(decoder *json.Decoder, read func(key string) error) error {
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return cmp.Or(err, fmt.Errorf("expected an object at byte %d", decoder.InputOffset()))
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err == nil {
			err = read(fmt.Sprint(key))
		}
		if err != nil {
			return err
		}
	}
	_, err := decoder.Token()
	return err
}
