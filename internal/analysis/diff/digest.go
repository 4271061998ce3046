package diff

import (
	"strings"
	"time"

	"sightglass/internal/protocol/jsonrpc"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"
)

// A digest stands for a value when many must be matched up. It is the same in
// every run, so that ties always fall the same way.
type digest struct {
	hash uint64 // equal for values that differ only in what is likely to be noise
	// sketch has a bit for each leaf, so that alike values share many.
	sketch uint64
}

func mix(a, b uint64) uint64 {
	h := (a ^ b*0x9e3779b97f4a7c15) * 0xff51afd7ed558ccd
	return h ^ h>>32
}

func (c *comparer) digest(at path, v gjson.Result) (d digest) {
	d.hash = c.hash(at, v, &d.sketch)
	return d
}

func (c *comparer) hash(at path, v gjson.Result, sketch *uint64) uint64 {
	h := uint64(typeOf(v))
	switch {
	case len(at) > maxDepth:
		return xxhash.Sum64String(v.Raw)
	case v.IsObject():
		for name, member := range v.All() {
			if below := at.member(name.Str); c.ignoring(below) == "" {
				h += mix(xxhash.Sum64String(c.normal("", name.Str)), c.hash(below, member, sketch))
			}
		}
		return h
	case v.IsArray():
		shapes, i := map[uint64]bool{}, 0
		for element := range v.Values() {
			below := at.element(i)
			if i++; c.ignoring(below) != "" {
				continue
			}
			if one := c.hash(below, element, sketch); c.Mode != Structural {
				h = mix(h, one)
			} else if !shapes[one] {
				h, shapes[one] = h+mix(1, one), true
			}
		}
		return h
	}
	text := v.Raw
	if v.Type == gjson.String {
		text = v.Str
		if data, isText, _ := binary(at, v); isText {
			text = data
		}
	}
	switch inner, prose, isJSON := carried(text); {
	case isJSON && c.Mode == Structural:
		return mix(h, c.hash(at, inner, sketch))
	case isJSON:
		return mix(xxhash.Sum64String(c.normal(at.key(), prose)), c.hash(at, inner, sketch))
	case c.Mode == Structural:
		text = ""
	case v.Type == gjson.Number:
		if text = c.normal(at.key(), v.Raw); text == v.Raw {
			text = jsonrpc.CanonicalNumber(v.Raw)
		}
	case v.Type == gjson.String:
		text = c.normal(at.key(), text)
	}
	h = mix(h, xxhash.Sum64String(text))
	mark := func(leaf uint64) {
		// Arguments have few leaves, so each can take two bits, and is seldom mistaken for another.
		if *sketch |= 1 << (leaf % 64); len(at) > 0 && at[0].name == "arguments" {
			*sketch |= 1 << (leaf >> 58)
		}
	}
	// The words of a short phrase count as leaves too, so that a reworded query is like its original.
	const words = 8
	if v.Type == gjson.String && len(text) < maxShown && strings.Count(text, " ") < words && strings.Contains(text, " ") {
		for word := range strings.FieldsSeq(text) {
			mark(xxhash.Sum64String(word))
		}
	}
	mark(mix(h, xxhash.Sum64String(at.key())))
	return h
}

// normal takes out of a text what is likely to be noise.
func (c *comparer) normal(key, text string) string {
	if c.Mode == Strict || c.written {
		return text
	}
	return scrub(key, text, c.seemsFixed)
}

// seemsFixed is true of a time far from the calls, of an id that the client chose and of a temporary name that was not generated.
func (c *comparer) seemsFixed(kind, piece string) bool {
	switch kind {
	case KindTime:
		t, _ := ReadTime(piece)
		isNear := func(moment time.Time) bool {
			return min(t.at(moment).Sub(moment).Abs(), t.swapped().at(moment).Sub(moment).Abs()) < oneDay
		}
		return !isNear(c.around[0]) && !isNear(c.around[1])
	case KindTemp:
		return !strings.Contains(TempShape(piece), "#")
	}
	return c.supplied[xxhash.Sum64String(piece)].supplied
}
