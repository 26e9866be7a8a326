package draw

import (
	"io"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/themes"
)

const reset = "\x1b[0m"

// style is a span's look, in the terms of a theme.
type style struct {
	role themes.Role
	attr styled.Attr
}

// roles says which of a theme's colours each tone has.
var roles = [...]themes.Role{
	styled.Plain:       themes.Text,
	styled.Muted:       themes.Muted,
	styled.Strong:      themes.Text,
	styled.Added:       themes.Create,
	styled.Changed:     themes.Update,
	styled.Replaced:    themes.Replace,
	styled.Removed:     themes.Delete,
	styled.AddedWord:   themes.Create,
	styled.RemovedWord: themes.Delete,
	styled.Warning:     themes.Warning,
	styled.Secret:      themes.Secret,
	styled.Success:     themes.Success,
	styled.Error:       themes.Error,
	styled.Accent:      themes.Accent,
	styled.Border:      themes.Border,
}

func styleOf(span styled.Span) style {
	return style{role: roles[span.Tone], attr: span.Attr | span.Tone.Emphasis()}
}

// Painter turns lines into terminal output. Lip Gloss makes each style's escape sequence once, so that a frame only
// copies bytes.
type Painter struct {
	renderer  *lipgloss.Renderer
	palette   themes.Palette
	colorless bool
	accent    themes.Color
	sequences map[style]string
	// size is that of the last frame, which the next is likely to be near.
	size int
}

// NewPainter returns a Painter for the terminal that an environment describes: TERM, COLORTERM and NO_COLOR.
func NewPainter(theme themes.Theme, env []string) *Painter {
	p := &Painter{renderer: lipgloss.NewRenderer(io.Discard), palette: theme.Colors, sequences: map[style]string{}}
	profile := colorprofile.Env(env)
	for _, variable := range env {
		if value, ok := strings.CutPrefix(variable, "NO_COLOR="); ok && value != "" {
			profile = colorprofile.ASCII
		}
	}
	p.renderer.SetColorProfile(termenv.ANSI)
	switch profile {
	case colorprofile.TrueColor:
		p.renderer.SetColorProfile(termenv.TrueColor)
	case colorprofile.ANSI256:
		p.renderer.SetColorProfile(termenv.ANSI256)
	case colorprofile.ANSI:
		p.palette = theme.Basic
	default:
		p.palette, p.colorless = themes.Palette{}, true
	}
	return p
}

// Paint returns a frame. An accent, if there is one, replaces the theme's.
func (p *Painter) Paint(lines []styled.Line, accent themes.Color) string {
	if accent != p.accent && !p.colorless {
		p.accent = accent
		clear(p.sequences)
	}
	var b strings.Builder
	b.Grow(p.size + p.size/8)
	for i, line := range lines {
		if i > 0 {
			b.WriteByte('\n')
		}
		var previous style
		for j, span := range line {
			current := styleOf(span)
			if j == 0 || current != previous {
				b.WriteString(p.sequence(current))
			}
			b.WriteString(span.Measured().Text)
			previous = current
		}
		b.WriteString(reset)
	}
	p.size = b.Len()
	return b.String()
}

func (p *Painter) sequence(s style) string {
	sequence, made := p.sequences[s]
	if !made {
		const probe = "x"
		sequence, _, _ = strings.Cut(p.resolve(s).Render(probe), probe)
		sequence = reset + sequence
		p.sequences[s] = sequence
	}
	return sequence
}

func (p *Painter) resolve(s style) lipgloss.Style {
	look := p.renderer.NewStyle().Background(lipgloss.Color(p.palette[themes.Background]))
	if s.attr&styled.Faded != 0 {
		return look.Foreground(lipgloss.Color(p.palette[themes.Border])).Faint(p.palette[themes.Border] == "")
	}
	color := p.palette[s.role]
	if s.role == themes.Accent && p.accent != "" {
		color = p.accent
	}
	look = look.Bold(s.attr&styled.Bold != 0)
	selection := p.palette[themes.Selection]
	switch {
	case s.attr&styled.Selected != 0 && selection == "":
		return look.Foreground(lipgloss.Color(p.palette[themes.Text])).Reverse(s.attr&styled.Reverse == 0)
	case s.attr&styled.Selected != 0:
		look = look.Background(lipgloss.Color(selection))
	}
	dim := color == "" && (s.role == themes.Muted || s.role == themes.Border)
	return look.Foreground(lipgloss.Color(color)).Reverse(s.attr&styled.Reverse != 0).Faint(dim)
}
