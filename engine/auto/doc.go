// Package auto is Cairn as a Go library: it finds projects, and previews, deploys and inspects their stacks. The
// command line and the console are built on it, and its errors name their commands and flags as the next step.
//
// [Open] returns a [Workspace], which holds each [Project], which holds each [Stack].
//
// # Look, then change
//
// Most changes come as two calls. The first takes no lock and changes no record. The second stores exactly what the
// first returned, and fails with [ErrStale] if that no longer fits.
//
//   - Deploy: [Stack.Preview], [Stack.PreviewRollback], [Stack.PreviewRevert] or [Stack.LoadPlan], then [Stack.Up].
//   - Refresh: [Stack.CheckDrift], then [Stack.AcceptDrift].
//   - Import an object: [Stack.PreviewImport], then [Stack.Import].
//   - Import a Terraform state: [Stack.PreviewImportTerraform], then [Stack.ImportTerraform].
//   - Recover from a killed deploy: [Stack.Investigate] and [Stack.Adopt], then [Stack.Settle].
//
// # Secrets
//
// A secret is a mark on a resource.Value, which prints and marshals masked until its Reveal or Text is called. A call
// that only reads leaves secrets sealed, and needs no key, unless it is told to reveal; it then writes the audit log
// before it returns them.
//
// # Concurrency
//
// A Workspace, Project or Stack is safe for concurrent use, so many stacks can run at once in one process. Nothing
// changes the working directory or prints. Cairn's variables come from Options.Env; only the clouds' SDKs and the OS
// keyring also read the process's own.
//
// Ending the context of a run asks it to stop: nothing new starts, and steps that are running finish and are
// recorded. Control.Abort asks providers to cut those short. A run returns once all is recorded and unlocked.
//
// # Where the work is done
//
// This package checks arguments, and hands each call to the package below internal/ that owns the job; session.go
// joins them to a Stack. A type that such a package fills in is an alias here. The alias is the promised name, and
// the type that it leads to describes the fields.
package auto
