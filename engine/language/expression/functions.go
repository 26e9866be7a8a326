package expression

import (
	"crypto/sha1"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/cairn/cairn/state/resource"
)

// function is one `fn::`. Its errors are printed after its name, as in "fn::split takes two items". They quote no
// argument, which may be secret.
type function func(resource.Value) (resource.Value, error)

var functions = map[string]function{
	"concat":       concat,
	"fromBase64":   onText(fromBase64),
	"fromJSON":     onText(fromJSON),
	"join":         lifted(join),
	"length":       lifted(length),
	"select":       selectItem,
	"sha1":         onText(sha1Hex),
	"singleOrNone": singleOrNone,
	"split":        lifted(split),
	"toBase64":     onText(toBase64),
	"toJSON":       lifted(toJSON),
	"toString":     lifted(func(v resource.Value) (resource.Value, error) { return resource.String(toString(v)), nil }),
}

var functionNames = sync.OnceValue(func() []string { return slices.Sorted(maps.Keys(functions)) })

// Functions lists the functions that Evaluate runs itself.
func Functions() []string { return slices.Clip(functionNames()) }

func lifted(f function) function {
	return func(v resource.Value) (resource.Value, error) { return Lift(v, f) }
}

func onText(f func(string) (resource.Value, error)) function {
	return lifted(func(v resource.Value) (resource.Value, error) {
		if !isScalar(v) {
			return v, fmt.Errorf("takes text, not a %s", v.Kind())
		}
		return f(v.Text())
	})
}

func toBase64(text string) (resource.Value, error) {
	return resource.String(base64.StdEncoding.EncodeToString([]byte(text))), nil
}

func fromBase64(text string) (resource.Value, error) {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return resource.Null(), fmt.Errorf("takes base64: %w", err)
	}
	if !utf8.Valid(data) {
		return resource.Null(), errors.New("gave bytes that are not UTF-8 text")
	}
	return resource.String(string(data)), nil
}

func sha1Hex(text string) (resource.Value, error) {
	sum := sha1.Sum([]byte(text))
	return resource.String(hex.EncodeToString(sum[:])), nil
}

func fromJSON(text string) (resource.Value, error) {
	v, err := resource.ParseJSON(text)
	if err != nil {
		return v, errors.New("takes JSON, and the text is not that")
	}
	return v, nil
}

// toJSON escapes HTML as Pulumi does, so that a stack that Pulumi deployed shows no change.
func toJSON(v resource.Value) (resource.Value, error) {
	text, err := json.Marshal(v.Plain())
	return resource.String(string(text)), err
}

func toString(v resource.Value) string {
	var parts []string
	for _, item := range v.Items() {
		parts = append(parts, strconv.Quote(toString(item)))
	}
	for key, field := range v.Fields() {
		parts = append(parts, strconv.Quote(key)+"="+strconv.Quote(toString(field)))
	}
	return v.Text() + strings.Join(parts, ",")
}

func isPair(v resource.Value) bool { return v.Kind() == resource.KindList && v.Len() == 2 }

func join(v resource.Value) (resource.Value, error) {
	separator, list := v.Index(0), v.Index(1)
	isSeparator := isScalar(separator) || separator.IsNull()
	if !isPair(v) || !isSeparator || list.Kind() != resource.KindList {
		return v, errors.New("takes two items: the separator, and a list")
	}
	return joined(list, separator.Text())
}

func split(v resource.Value) (resource.Value, error) {
	if !isPair(v) || !isScalar(v.Index(0)) || !isScalar(v.Index(1)) {
		return v, errors.New("takes two items: the separator, and the text")
	}
	return resource.From(strings.SplitN(v.Index(1).Text(), v.Index(0).Text(), MaxValues+1)), nil
}

func length(v resource.Value) (resource.Value, error) {
	switch v.Kind() {
	case resource.KindString:
		return resource.Int(int64(uniseg.GraphemeClusterCount(v.Text()))), nil
	case resource.KindList, resource.KindMap:
		return resource.Int(int64(v.Len())), nil
	}
	return v, fmt.Errorf("takes a list, a map or text, not a %s", v.Kind())
}

// selectItem, singleOrNone and concat move items without reading them, so each keeps its own secrecy and may be unknown.
func selectItem(v resource.Value) (resource.Value, error) {
	at, list := v.Index(0), v.Index(1)
	if v.IsUnknown() || at.IsUnknown() || list.IsUnknown() {
		return resource.Unknown().SecretIf(v.HasSecret()), nil
	}
	index, err := strconv.Atoi(at.Text())
	if !isPair(v) || err != nil || list.Kind() != resource.KindList {
		return v, errors.New("takes two items: a whole number, and a list")
	}
	if index < 0 || index >= list.Len() {
		return v, fmt.Errorf("has a list of %d items, so there is no [%s]", list.Len(), at)
	}
	return list.Index(index).SecretIf(at.IsSecret()), nil
}

func singleOrNone(v resource.Value) (resource.Value, error) {
	if v.IsUnknown() {
		return v, nil
	}
	if v.Kind() != resource.KindList || v.Len() > 1 {
		return v, errors.New("takes a list of at most one item")
	}
	return v.Index(0), nil
}

func concat(v resource.Value) (resource.Value, error) {
	var items []resource.Value
	for _, list := range v.Items() {
		if list.IsUnknown() {
			return resource.Unknown().SecretIf(v.HasSecret()), nil
		}
		if list.Kind() != resource.KindList {
			return v, fmt.Errorf("takes a list of lists, and one item is a %s", list.Kind())
		}
		for _, item := range list.Items() {
			items = append(items, item)
		}
	}
	if v.IsUnknown() {
		return v, nil
	}
	if v.Kind() != resource.KindList {
		return v, errors.New("takes a list of lists")
	}
	return resource.List(items...), nil
}
