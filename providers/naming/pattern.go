package naming

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/state/resource"
)

// pattern is a name with blanks in it, such as "${stack}-${name}-${hex(4)}".
type pattern struct {
	parts []part
	// secret says that the pattern holds secret config, which makes each of its names a secret.
	secret bool
}

type part struct {
	kind partKind
	// text is a literal's own, or the alphabet of so many random characters.
	text   string
	length int
}

type partKind uint8

const (
	literal partKind = iota
	resourceName
	randomText
	randomUUID
)

const (
	digits    = "0123456789"
	letters   = "abcdefghijklmnopqrstuvwxyz"
	hexDigits = digits + "abcdef"
	// maxRandom is more than any cloud allows in a name.
	maxRandom = 1024
)

var (
	alphabets  = map[string]string{"hex": hexDigits, "alphanum": letters + digits, "string": letters, "num": digits}
	randomCall = regexp.MustCompile(`^(hex|alphanum|string|num)\((\d+)\)$`)
)

// parsePattern reads a pattern, and fills in all that is the same for every resource of the stack.
func parsePattern(text resource.Value, stack Stack) (*pattern, error) {
	if text.Text() == "" {
		return nil, errors.New(`the pattern must be text, such as "${name}-${hex(4)}"`)
	}
	p := &pattern{secret: text.IsSecret()}
	for rest := text.Text(); rest != ""; {
		before, after, opened := strings.Cut(rest, "${")
		p.parts = append(p.parts, part{text: before})
		if !opened {
			break
		}
		expression, after, closed := strings.Cut(after, "}")
		if !closed {
			return nil, fmt.Errorf(`the pattern %s has a "${" with no "}"`, text)
		}
		next, err := p.parseExpression(expression, stack)
		if err != nil {
			return nil, fmt.Errorf("the pattern %s: %w", text, err)
		}
		p.parts, rest = append(p.parts, next), after
	}
	return p, nil
}

func (p *pattern) parseExpression(expression string, stack Stack) (part, error) {
	switch expression {
	case "name":
		return part{kind: resourceName}, nil
	case "uuid":
		return part{kind: randomUUID}, nil
	case "organization":
		return part{text: stack.Organization}, nil
	case "project":
		return part{text: stack.Project}, nil
	case "stack":
		return part{text: stack.Name}, nil
	}
	if key, ok := strings.CutPrefix(expression, "config."); ok {
		value := configAt(stack, key)
		if value.IsNull() || value.Kind() == resource.KindMap || value.Kind() == resource.KindList {
			return part{}, fmt.Errorf("the config has no text or number at %s:%s", stack.Project, key)
		}
		p.secret = p.secret || value.IsSecret()
		return part{text: value.Text()}, nil
	}
	call := randomCall.FindStringSubmatch(expression)
	if call == nil {
		return part{}, fmt.Errorf("${%s} is none of name, hex(n), alphanum(n), string(n), num(n), uuid, "+
			"organization, project, stack and config.KEY", expression)
	}
	length, err := strconv.Atoi(call[2])
	if err != nil || length > maxRandom {
		return part{}, fmt.Errorf("${%s} asks for more than %d characters", expression, maxRandom)
	}
	return part{kind: randomText, text: alphabets[call[1]], length: length}, nil
}

// configAt returns the project's own config at a key, or at a path into one, such as "team.name".
func configAt(stack Stack, key string) resource.Value {
	if value, ok := stack.Config[stack.Project+":"+key]; ok {
		return value
	}
	path, err := resource.ParsePath(key)
	if err != nil {
		return resource.Null()
	}
	value, _ := structured(stack.Config[stack.Project+":"+path.Root()]).Get(path[1:])
	return value
}

func (p *pattern) random() bool {
	return slices.ContainsFunc(p.parts, func(p part) bool { return p.kind == randomUUID || p.length > 0 })
}

// expand returns a resource's name. The same seed and URN give the same name.
func (p *pattern) expand(urn resource.URN, seed [32]byte) string {
	chance := rand.NewChaCha8(sha256.Sum256(append(seed[:], urn...)))
	draw := func(alphabet string, length int) string {
		text := make([]byte, length)
		for i := range text {
			text[i] = alphabet[chance.Uint64()%uint64(len(alphabet))]
		}
		return string(text)
	}
	var name strings.Builder
	for _, part := range p.parts {
		switch part.kind {
		case literal:
			name.WriteString(part.text)
		case resourceName:
			name.WriteString(urn.Name())
		case randomText:
			name.WriteString(draw(part.text, part.length))
		case randomUUID:
			hex := draw(hexDigits, 32)
			name.WriteString(strings.Join([]string{hex[:8], hex[8:12], hex[12:16], hex[16:20], hex[20:]}, "-"))
		}
	}
	return name.String()
}
