// Package stackname reads the names by which people and programs refer to stacks.
package stackname

import (
	"fmt"
	"slices"
	"strings"
)

// Organization is the only one that a backend without a service has, as in Pulumi.
const Organization = "organization"

// Split takes apart "stack" or "[organization/]project/stack". The project is empty if text names none.
func Split(text string) (projectName, stack string, err error) {
	parts := strings.Split(text, "/")
	if len(parts) > 3 || len(parts) > 1 && slices.Contains(parts, "") {
		return "", "", fmt.Errorf("%q is not a stack: write stack or [organization/]project/stack", text)
	}
	if len(parts) == 3 || len(parts) == 2 && parts[0] != Organization {
		projectName = parts[len(parts)-2]
	}
	return projectName, parts[len(parts)-1], nil
}
