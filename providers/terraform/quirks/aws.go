package quirks

import "strings"

// awsPlaceProperties has nothing to go by before version 6, which gave every regional type a region.
func awsPlaceProperties(version, anchor string) []string {
	major, _, _ := strings.Cut(version, ".")
	if len(major) == 1 && major < "6" {
		return nil
	}
	return []string{anchor}
}
