package configfinder

import (
	"fmt"

	"sightglass/internal/base/safewrite"
	"sightglass/internal/debuglog"
)

// ErrChanged means that a config was written between the plan and its application.
var ErrChanged = safewrite.ErrChanged

// Apply backs the file up and replaces it in one step. After an error the file
// is as it was.
func (f *Finder) Apply(e *Edit) error {
	err := f.apply(e)
	debuglog.Note("editing a config", "file", e.File.Path, "entries", len(e.Servers), "backup", e.Backup, "error", err)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", e.File.Path, err)
	}
	return nil
}

func (f *Finder) apply(e *Edit) error {
	if e.File.ReadOnly() {
		return fmt.Errorf("only %s may change its extensions", e.File.Client.Name)
	}
	if f.inAnotherUsersHome(e.File) || e.needsProxy && f.anotherUsersConfig(e.File) {
		return errOtherUser
	}
	unlock, err := f.lock(e.File)
	if err != nil {
		return err
	}
	defer unlock()
	if e.needsProxy {
		if err := f.InstallProxy(); err != nil {
			return fmt.Errorf("the proxy could not be copied to %s: %w", f.Home.Proxy(), err)
		}
	}
	if err := f.carryRules(e); err != nil {
		return fmt.Errorf("its blocked and hidden tools could not be carried over: %w", err)
	}
	for to, from := range e.copies {
		if err := copyRecording(to, from); err != nil {
			return fmt.Errorf("the recording could not be copied to %s: %w", to, err)
		}
	}
	if err = f.writeParking(e); err == nil && e.dropsCopies {
		f.dropCopies(e.Servers)
	}
	return err
}
