// Package state stores what Cairn knows of each stack, in a folder or a bucket.
//
// A stack is stored as four kinds of object:
//
//   - The head (head.go) is small, and is the only object that is ever changed. It holds the lock, and names the
//     current checkpoint and log.
//   - A checkpoint (checkpoint.go) is the whole state at one moment.
//   - The log (log.go) holds the journal's entries since that checkpoint. Applying them to it, which Fold does, gives
//     the current state.
//   - A version (history.go) is a copy of the head as it stood at the end of an update.
//
// A deploy takes the lock (Stack.Lock), appends an entry before and after each provider call (Lock.Append), and ends by
// writing a new checkpoint and version (Lock.Finish). If it is killed, the next holder of the lock finds the log and
// finishes for it. If the backend stops taking writes, the results go to a rescue file on this machine (rescue.go).
package state
