package progress

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/cairn/cairn/engine/cost"
	"github.com/cairn/cairn/engine/report/styled"
)

// Monthly formats a change in cost, "+$7.59/mo", or nothing if it is below a cent.
func Monthly(delta float64) styled.Span {
	switch {
	case math.Round(delta*100) == 0:
		return styled.Span{}
	case delta > 0:
		return span(styled.Changed, "+"+cost.Dollars(delta)+"/mo")
	default:
		return span(styled.Added, cost.Dollars(delta)+"/mo")
	}
}

// CostBadge returns a row's change in cost. It is empty where neither side has a price, as for most resources.
func CostBadge(c *cost.Change) styled.Span {
	if !c.Priced() {
		return styled.Span{}
	}
	delta, known := c.Delta()
	if !known {
		return span(styled.Warning, "unpriced")
	}
	return Monthly(delta)
}

// Amount formats what a resource costs, and says so if that leaves something out.
func Amount(e *cost.Estimate) string {
	switch {
	case e == nil:
		return "none"
	case !e.Priced():
		return "unpriced"
	case len(e.Unpriced) > 0:
		return cost.Dollars(e.Monthly) + " + unpriced"
	}
	return cost.Dollars(e.Monthly)
}

// CostLines lays out a resource's cost: the sum, each item with the source of its price, and what is left out.
func CostLines(c *cost.Change) []styled.Line {
	if c == nil {
		return nil
	}
	shown := c.After
	amount := Amount(c.After)
	if c.Before != nil && Amount(c.Before) != amount {
		amount = Amount(c.Before) + " → " + amount
	}
	if shown == nil {
		shown = c.Before
	}
	lines := []styled.Line{{span(styled.Muted, "Monthly cost  "), span(styled.Plain, amount)}}
	for _, l := range shown.Lines {
		quantity := strconv.FormatFloat(l.Quantity, 'f', -1, 64)
		item := fmt.Sprintf("  %s × %s  %s", quantity, l.Price.Item, cost.Dollars(l.Monthly))
		origin := strings.Join(strings.Fields(l.Price.Region+" "+l.Price.Date+" "+l.Price.Source), " ")
		lines = append(lines, styled.Text(styled.Plain, item), styled.Text(styled.Muted, "    "+origin))
	}
	for _, reason := range shown.Unpriced {
		lines = append(lines, styled.Line{span(styled.Muted, "  unpriced: "+styled.Escape(reason))})
	}
	if len(shown.Usage) > 0 && shown.Priced() {
		lines = append(lines, styled.Line{span(styled.Muted, "  not included: "+strings.Join(shown.Usage, ", "))})
	}
	return lines
}

// CostTotal returns a stack's cost and its change, "$91.20/mo (+$7.59/mo), 3 unpriced", or nothing if it has no price.
func CostTotal(r *cost.Report) styled.Line {
	if !r.Priced() {
		return nil
	}
	line := styled.Line{span(styled.Plain, cost.Dollars(r.After)+"/mo")}
	if change := Monthly(r.Delta); change.Text != "" {
		line = append(line, span(styled.Muted, " ("), change, span(styled.Muted, ")"))
	}
	if r.Unpriced > 0 {
		line = append(line, span(styled.Muted, fmt.Sprintf(", %d unpriced", r.Unpriced)))
	}
	return line
}
