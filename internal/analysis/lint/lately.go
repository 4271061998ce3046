package lint

import "hash/maphash"

// latelySize is how many of its newest entries a lately is sure to hold.
const latelySize = 8192

// A lately is a map that forgets its oldest entries. The zero value is ready.
type lately[K comparable, V any] struct{ young, old map[K]V }

func (l *lately[K, V]) get(key K) (V, bool) {
	value, ok := l.young[key]
	if !ok {
		value, ok = l.old[key]
	}
	return value, ok
}

func (l *lately[K, V]) set(key K, value V) {
	if len(l.young) >= latelySize {
		clear(l.old)
		l.young, l.old = l.old, l.young
	}
	if l.young == nil {
		l.young = map[K]V{}
	}
	l.young[key] = value
}

var digestSeed = maphash.MakeSeed()

// digest stands for a string of any length, and keeps none of its memory.
func digest(s string) uint64 { return maphash.String(digestSeed, s) }
