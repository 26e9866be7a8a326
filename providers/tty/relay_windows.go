package tty

import "os/exec"

// Attach does nothing on Windows, where a process keeps the console that it was started in.
func Attach(*exec.Cmd, string, Lender) (*Relay, error) { return nil, nil }
