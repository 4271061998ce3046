package redact

import (
	"crypto/rand"
	"path/filepath"

	"sightglass/internal/base/home"
	"sightglass/internal/base/safewrite"
)

// KeyOf returns the Key of Rules for Sightglass's folder, which keeps it from its first use on.
func KeyOf(dir home.Dir) func() []byte {
	return func() []byte {
		if path := dir.HashKey(); filepath.IsAbs(path) {
			if key, err := safewrite.Secret(path); err == nil {
				return []byte(key)
			}
		}
		return PassingKey()
	}
}

// PassingKey returns a new key that is stored nowhere. Its hashes compare only with each other.
func PassingKey() []byte { return []byte(rand.Text()) }
