package nodejs

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/jsruntime/internal/jsvm"
)

// URL returns the module host/url. It parses with net/url: the URL class of goja_nodejs drops a path's final slash, and
// resolves every relative reference from the root.
func URL(vm *jsvm.VM) jsvm.Bindings {
	return jsvm.Bindings{
		"parse": func(text, base string) goja.Value {
			u, err := resolveURL(text, base)
			if err != nil {
				panic(vm.NewTypeError("Invalid URL: %v", err))
			}
			password, _ := u.User.Password()
			return vm.Object(jsvm.Bindings{
				"protocol": u.Scheme + ":",
				"username": url.User(u.User.Username()).String(),
				"password": url.User(password).String(),
				"hostname": strings.ToLower(strings.TrimSuffix(u.Host, ":"+u.Port())),
				"port":     u.Port(),
				"pathname": u.Opaque + u.EscapedPath(),
				"search":   u.RawQuery,
				"hash":     u.EscapedFragment(),
			})
		},
		"unescape": func(text string) string {
			if plain, err := url.QueryUnescape(text); err == nil {
				return plain
			}
			return strings.ReplaceAll(text, "+", " ")
		},
	}
}

func resolveURL(text, base string) (*url.URL, error) {
	from, err := url.Parse(strings.TrimSpace(base))
	if err != nil {
		return nil, err
	}
	u, err := from.Parse(strings.TrimSpace(text))
	if err == nil && !u.IsAbs() {
		err = fmt.Errorf("%q has no scheme, such as https://", text)
	}
	return u, err
}
