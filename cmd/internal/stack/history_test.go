package stack

import (
	"slices"
	"testing"
)

func TestPageOf(t *testing.T) {
	const huge = ^uint(0)
	for _, c := range []struct {
		page, size uint
		want       []int
	}{
		{page: 3, size: 0, want: []int{1, 2, 3, 4, 5}},
		{page: 0, size: 2, want: []int{1, 2}},
		{page: 1, size: 2, want: []int{1, 2}},
		{page: 3, size: 2, want: []int{5}},
		{page: 4, size: 2, want: nil},
		{page: 1, size: huge, want: []int{1, 2, 3, 4, 5}},
		{page: huge, size: huge, want: nil},
	} {
		if got := pageOf([]int{1, 2, 3, 4, 5}, c.page, c.size); !slices.Equal(got, c.want) {
			t.Errorf("page %d of size %d is %v, want %v", c.page, c.size, got, c.want)
		}
	}
}
