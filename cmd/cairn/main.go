// Cairn deploys infrastructure that JavaScript, TypeScript and YAML programs describe.
package main

import (
	"fmt"
	"os"

	"github.com/cairn/cairn/cmd"
	_ "github.com/cairn/cairn/cmd/internal/collector" // paces garbage collection
)

func main() { os.Exit(run()) }

func run() int {
	if folder := os.Getenv("CAIRN_PROFILE"); folder != "" {
		stop, err := profile(folder)
		if err != nil {
			fmt.Fprintln(os.Stderr, "error: CAIRN_PROFILE:", err)
			return 1
		}
		defer func() {
			if err := stop(); err != nil {
				fmt.Fprintln(os.Stderr, "warning: CAIRN_PROFILE:", err)
			}
		}()
	}
	return cmd.Main()
}
