package snapshot

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"sightglass/internal/redact"
)

// Unfilled returns the messages of WriteTrace that Fill changes, by the numbers of their records and with the placeholders left in.
func (f *File) Unfilled() map[int64]string {
	all, seq := map[int64]string{}, int64(0)
	_ = f.trace(io.Discard, time.Time{}, func(json string) string {
		if seq++; strings.Contains(json, "<<") || strings.Contains(json, redact.Marker) || strings.Contains(json, ServerMask) {
			all[seq] = json
		}
		return "{}"
	})
	return all
}

// A Filler gives clients values that fit a snapshot's placeholders. It is safe for concurrent use.
type Filler struct {
	mu sync.Mutex
	// given holds the value of each numbered placeholder, by its sample.
	given map[string]string
	// samples is the reverse, and also holds the times that newer ones have replaced.
	samples map[string]string
	lengths []int // those of the values in samples, the longest first
}

// inventedSecret takes the place of one that was removed, since a mask from a server is no secret.
const inventedSecret = "mock0Secret7x4Q9z"

// Fill returns a server's message with a value for each placeholder and each secret.
func (f *Filler) Fill(message string, now time.Time) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.given == nil {
		f.given, f.samples = map[string]string{}, map[string]string{}
	}
	message = strings.ReplaceAll(strings.ReplaceAll(message, redact.Marker, inventedSecret), ServerMask, redact.Marker)
	return filled(message, func(p Placeholder) string {
		if p.Number == 0 {
			return p.fresh(now)
		}
		if _, isClock := ParseClockRule(p.Detail); isClock || f.given[p.sample()] == "" {
			f.give(p, now)
		}
		return f.given[p.sample()]
	})
}

// give chooses a value that no other placeholder has, so that it is known when it comes back.
func (f *Filler) give(p Placeholder, now time.Time) {
	const mostTries, mostReplaced = 1 << 12, 1 << 10
	sample, value := p.sample(), p.fresh(now)
	for later := 1; later < mostTries && cmp.Or(f.samples[value], sample) != sample; later++ {
		value = p.fresh(now.Add(time.Duration(later) * time.Second))
	}
	if len(f.samples) > len(f.given)+mostReplaced {
		maps.DeleteFunc(f.samples, func(old, sample string) bool { return f.given[sample] != old })
	}
	if f.given[sample], f.samples[value] = value, sample; value != "" && !slices.Contains(f.lengths, len(value)) {
		f.lengths = append(f.lengths, len(value))
		slices.SortFunc(f.lengths, func(a, b int) int { return b - a })
	}
}

// WithSamples returns a client's message with the values that it was given as WriteTrace writes them.
func (f *Filler) WithSamples(message string) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	var out strings.Builder
	done := 0
	for at := 0; at < len(message) && len(f.lengths) > 0; at++ {
		for _, length := range f.lengths {
			if sample := f.samples[message[at:min(at+length, len(message))]]; sample != "" && at+length <= len(message) {
				out.WriteString(message[done:at] + sample)
				done, at = at+length, at+length-1
				break
			}
		}
	}
	return out.String() + message[done:]
}

// fresh returns a value that fits the placeholder at some moment.
func (p Placeholder) fresh(now time.Time) string {
	rule, isClock := ParseClockRule(p.Detail)
	switch {
	case isClock:
		return rule.at(now)
	case p.IsMeasured() && p.Kind == Number:
		return "0"
	case p.Kind == "uuid":
		return freshID(p.Detail)
	case p.Kind == "temp" && p.Detail != "":
		shape, recorded := p.TempName()
		drawn := strings.Count(shape, "#")
		name := strings.Replace(shape, strings.Repeat("#", drawn), ("7" + strings.Repeat(rand.Text(), drawn/20+1))[:drawn], 1)
		name, isFirst := strings.CutPrefix(name, "/")
		if isFirst {
			return "/tmp/" + cmp.Or(recorded, name)
		}
		return cmp.Or(recorded, name)
	}
	return p.sample()
}

// freshID draws a UUID or a ULID in a form such as v4 or v7-upper.
func freshID(form string) string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // it never fails
	if form == "ulid" {
		return fmt.Sprintf("01K%X", b)[:26]
	}
	version := byte(4)
	if len(form) > 1 && form[0] == 'v' {
		version = form[1] - '0'
	}
	b[6], b[8] = b[6]&0x0f|version<<4, b[8]&0x3f|0x80
	id := fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
	if strings.HasSuffix(form, "-upper") {
		return strings.ToUpper(id)
	}
	return id
}
