package host_test

import (
	"testing"

	"github.com/cairn/cairn/providers/host"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

func TestEveryPrintedTypeNameLeadsBackToItsType(t *testing.T) {
	check := func(t *testing.T, pkg *names.Package) {
		members := must(pkg.Members(""))(t)
		for _, module := range members {
			if module.Kind == names.KindModule {
				members = append(members[:len(members):len(members)], must(pkg.Members(module.Token))(t)...)
			}
		}
		for _, member := range members {
			want, err := pkg.Entry(member.Token)
			if member.Kind != names.KindResource || err != nil {
				continue // an unsupported class never gets as far as a preview
			}
			printed := resource.Type(want.Token).Short()
			if got, err := pkg.Entry(string(resource.TypeNamed(printed))); got != want {
				t.Errorf("%s does not lead to %s: %v", printed, want.Token, err)
			}
		}
	}
	for _, pkg := range names.Packages() {
		check(t, pkg)
	}
	t.Run("kubernetes", func(t *testing.T) {
		check(t, must(host.New(newProject(t, "kubernetes", t.TempDir(), nil)).Package(t.Context(), "kubernetes"))(t))
	})
}
