package lint

import "hash/maphash"

// recentSize is the least number of its newest entries that a recentCache keeps.
const recentSize = 8192

// A recentCache is a map that forgets its oldest entries. The zero value is ready.
type recentCache[K comparable, V any] struct {
	young, old map[K]V
	// The entry that was set last is kept at hand, since most sessions have only one.
	lastKey   K
	lastValue V
}

func (l *recentCache[K, V]) get(key K) (V, bool) {
	if l.young != nil && key == l.lastKey {
		return l.lastValue, true
	}
	value, ok := l.young[key]
	if !ok {
		value, ok = l.old[key]
	}
	return value, ok
}

func (l *recentCache[K, V]) set(key K, value V) {
	l.lastKey, l.lastValue = key, value
	if len(l.young) >= recentSize {
		clear(l.old)
		l.young, l.old = l.old, l.young
	}
	if l.young == nil {
		l.young = map[K]V{}
	}
	l.young[key] = value
}

var digestSeed = maphash.MakeSeed()

// digest hashes a string for use as a key, so that the cache does not keep the string alive.
func digest(s string) uint64 { return maphash.String(digestSeed, s) }
