package install

import (
	"fmt"
	"os"

	"github.com/cairn/cairn/providers/lockfile"
)

func (in *Installer) warn(format string, args ...any) {
	if in.options.Warn != nil {
		in.options.Warn(fmt.Sprintf(format, args...))
	}
}

// warnIfOutside tells of a version that is in use only because it is pinned.
func (in *Installer) warnIfOutside(r request, found installed) {
	if r.Version == "" || r.allowed.allows(found.Version) {
		return
	}
	in.warn("provider %s is pinned at %s, which the constraint %q does not allow. The pinned version is used: "+
		"change the constraint to allow it, or run `cairn provider lock --upgrade` to move to one that it allows",
		r.address.short(), found.Version, r.Version)
}

// warnedFile lies beside an unsigned package once somebody on this machine has been told of it. That need not be when
// it is downloaded, since some commands install a provider with nobody listening.
func (in *Installer) warnedFile(r request, found installed) string {
	return in.cacheDir(r.address, found.Version) + ".warned"
}

func (in *Installer) hasWarned(r request, found installed) bool {
	_, err := os.Stat(in.warnedFile(r, found))
	return err == nil
}

// warnUnsigned tells of an unsigned package. signed is the pin of a signed release that it succeeds, or nil.
func (in *Installer) warnUnsigned(r request, found installed, signed *lockfile.Pin) {
	if in.options.Warn != nil {
		_ = os.WriteFile(in.warnedFile(r, found), nil, 0o600) // without the file, the warning is only repeated
	}
	if signed != nil {
		in.warn("provider %s is no longer signed: the pinned %s was, and %s is not. "+
			"It is now pinned by checksum alone; restore %s if you do not trust it",
			r.address.short(), signed.Version, found.Version, lockfile.Name)
		return
	}
	in.warn("provider %s %s is not signed: %s lists no key for its publisher. It is pinned by its checksum in %s",
		r.address.short(), found.Version, r.address.host, lockfile.Name)
}
