package auth

import (
	"cmp"
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zalando/go-keyring"

	"sightglass/internal/process/launch"
)

// KeyringVariable names the variable that, set to "off", keeps new sign-ins out of the keyring.
const KeyringVariable = "SIGHTGLASS_KEYRING"

const (
	keyringService = "Sightglass"
	busVariable    = "DBUS_SESSION_BUS_ADDRESS"
	// partSize fits Windows' 2,560 bytes an item, and macOS's 4,096 a command once it is in base64.
	partSize = 2048
)

// A vault is the OS keyring. Tests put another in its place.
type vault struct {
	set    func(service, name, value string) error
	get    func(service, name string) (string, error)
	delete func(service, name string) error
	// patience leaves time to answer a prompt to unlock it.
	patience time.Duration
}

var osKeyring = vault{keyring.Set, keyring.Get, keyring.Delete, 25 * time.Second}

var errNoKeyring = errors.New("this session has no keyring")

// A keyringItem says where in the keyring a value is. Each value has new
// names, so that a write that stops halfway leaves the one before whole.
type keyringItem struct {
	Name  string `json:"name"`
	Parts int    `json:"parts"`
	// Bus is the D-Bus address at the time of writing, which clients do not pass to servers.
	Bus string `json:"bus,omitempty"`
}

func (k keyringItem) part(i int) string { return k.Name + "." + strconv.Itoa(i) }

// sessionBus returns the address of the bus that a keyring would be on. With
// no address the library would start a bus of its own, so it is not called.
func sessionBus(system launch.System, remembered string) (string, error) {
	if system.OS == "darwin" || system.Windows() {
		return "", nil
	}
	address := system.Get(busVariable)
	if dir := system.Get("XDG_RUNTIME_DIR"); address == "" && dir != "" && exists(dir+"/bus") {
		address = "unix:path=" + dir + "/bus"
	}
	if address = cmp.Or(address, remembered); address == "" || strings.HasPrefix(address, "autolaunch:") {
		return "", errNoKeyring
	}
	return address, nil
}

// use runs work, and gives up on a keyring that does not answer. Work cannot be
// stopped, so undo, unless nil, is called if it succeeds after that.
func (v vault) use(system launch.System, item keyringItem, work, undo func() error) error {
	bus, err := sessionBus(system, item.Bus)
	if err != nil {
		return err
	}
	if bus != "" && os.Getenv(busVariable) == "" {
		_ = os.Setenv(busVariable, bus) // the library takes the address in no other way
	}
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-time.After(v.patience):
		go func() {
			if <-done == nil && undo != nil {
				_ = undo() // nobody is left to tell
			}
		}()
		return errors.New("the keyring did not answer, and may be locked")
	}
}

func (v vault) store(system launch.System, bus, label string, value []byte) (*keyringItem, error) {
	parts := slices.Collect(slices.Chunk(value, partSize))
	item := keyringItem{Name: label + " " + rand.Text()[:10], Parts: len(parts)}
	var err error
	if item.Bus, err = sessionBus(system, bus); err != nil {
		return nil, err
	}
	return &item, v.use(system, item, func() error {
		for i, part := range parts {
			if err := v.set(keyringService, item.part(i), string(part)); err != nil {
				_ = v.deleteParts(item, i)
				return err
			}
			// The library reports success when the user dismisses the Secret Service's prompt.
			if kept, err := v.get(keyringService, item.part(i)); err != nil || kept != string(part) {
				_ = v.deleteParts(item, i+1)
				return cmp.Or(err, errors.New("the keyring did not keep what it was given"))
			}
		}
		return nil
	}, func() error { return v.deleteParts(item, item.Parts) })
}

func (v vault) fetch(system launch.System, item keyringItem) ([]byte, error) {
	var value []byte
	if err := v.use(system, item, func() error {
		for i := range item.Parts {
			part, err := v.get(keyringService, item.part(i))
			if err != nil {
				return err
			}
			value = append(value, part...)
		}
		return nil
	}, nil); err != nil {
		return nil, err
	}
	return value, nil
}

func (v vault) discard(system launch.System, item keyringItem) error {
	return v.use(system, item, func() error { return v.deleteParts(item, item.Parts) }, nil)
}

func (v vault) deleteParts(item keyringItem, count int) error {
	for i := range count {
		if err := v.delete(keyringService, item.part(i)); err != nil && !errors.Is(err, keyring.ErrNotFound) {
			return err
		}
	}
	return nil
}
