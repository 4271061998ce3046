package diff

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// An evidence is what two sessions know of one pair of calls, by which a candidate is judged to be noise.
type evidence struct {
	before, after Clock
	row           int32
	*sessionEvidence
	// met collects the pairs of ids that were taken for noise, and that may recur. It may be nil.
	met *[]idPair
}

// A sessionEvidence is what holds for all the calls of two sessions.
type sessionEvidence struct {
	shifts            shifts
	idsBefore, idsNow idIndex
	zoning            Zoning
	// crossed holds the pairs of ids of which one had another partner first.
	crossed map[[2]uint64]bool
}

// An idIndex holds each id in a session, by its hash.
type idIndex map[uint64]idUse

type idUse struct {
	supplied bool // the client said it before the server did
	repeated bool
}

type idPair struct {
	ids [2]uint64
	row int32
}

// add notes the ids in some JSON.
func (x idIndex) add(json string, fromClient bool) {
	for _, span := range findTokens(findIDs(make([]noiseSpan, 0, 4), json), json) {
		hash := xxhash.Sum64String(json[span.start:span.end])
		use, known := x[hash]
		x[hash] = idUse{supplied: use.supplied || !known && fromClient, repeated: known}
	}
}

// sameID reports whether two ids behave like fresh ones: each is its own server's, and neither has another partner.
func (e *evidence) sameID(a, b string, sent bool) bool {
	if IsBlank(a) || IsBlank(b) || len(a) > 2*len(b) || len(b) > 2*len(a) {
		return false
	}
	ids := [2]uint64{xxhash.Sum64String(a), xxhash.Sum64String(b)}
	useA, knownA := e.idsBefore[ids[0]]
	useB, knownB := e.idsNow[ids[1]]
	_, lasts := e.idsNow[ids[0]]
	_, isOld := e.idsBefore[ids[1]]
	if lasts || isOld || useA.supplied || useB.supplied || sent && !knownA || e.crossed[ids] {
		return false
	}
	if e.met != nil && (useA.repeated || useB.repeated || !knownA || !knownB) {
		*e.met = append(*e.met, idPair{ids, e.row})
	}
	return true
}

// cross finds the pairs that are not one to one, and reports whether there is any.
func (e *sessionEvidence) cross(met []idPair) bool {
	slices.SortStableFunc(met, func(x, y idPair) int { return int(x.row - y.row) })
	later, earlier := map[uint64]uint64{}, map[uint64]uint64{}
	for _, p := range met {
		a, b := p.ids[0], p.ids[1]
		if later[a] == 0 && earlier[b] == 0 {
			later[a], earlier[b] = b, a
		} else if later[a] != b {
			e.crossed[p.ids] = true
		}
	}
	return len(e.crossed) > 0
}

// isNoise reports whether two different pieces of one kind are so only by chance.
func (c *comparer) isNoise(at path, kind, a, b string) bool {
	switch {
	case c.evidence == nil:
		return c.byShape
	case kind == KindTime:
		return c.sameTime(a, b)
	case kind == KindElapsed:
		return c.before.Measures(at.key(), a) && c.after.Measures(at.key(), b)
	case kind == KindTemp:
		return (FitsTemp(TempShape(a), b) || FitsTemp(TempShape(b), a)) && DrawnApart(a, b)
	case kind == KindUUID && !sameSource(IDForm(a), IDForm(b)):
		return false
	}
	return c.sameID(a, b, len(at) > 0 && at[0].name == "arguments")
}

// noiseBetween returns the kind of noise by which two texts differ, or "" if they differ by more.
func (c *comparer) noiseBetween(at path, a, b string) (kind string) {
	if c.Mode != Semantic {
		return ""
	}
	inA, inB := noiseIn(make([]noiseSpan, 0, 4), at.key(), a), noiseIn(make([]noiseSpan, 0, 4), at.key(), b)
	if len(inA) != len(inB) {
		return ""
	}
	doneA, doneB := 0, 0
	for i, x := range inA {
		y := inB[i]
		if x.name != y.name || a[doneA:x.start] != b[doneB:y.start] {
			return ""
		}
		if pieceA, pieceB := a[x.start:x.end], b[y.start:y.end]; pieceA != pieceB {
			if !c.isNoise(at, x.name, pieceA, pieceB) {
				return ""
			} else if kind == "" {
				kind = x.name
			}
		}
		doneA, doneB = x.end, y.end
	}
	if a[doneA:] != b[doneB:] {
		return ""
	}
	return kind
}

// IsBlank reports whether a value stands where a secret or an id is missing or masked.
func IsBlank(value string) bool {
	switch lower := strings.ToLower(value); lower {
	case "null", "nil", "none", "undefined", "nan", "true", "false", "{}", "[]", "<nil>", "[object object]":
		return true
	default:
		return strings.Trim(lower, "*•●x.…-0 ") == "" || strings.Contains(lower, "***") ||
			strings.HasPrefix(lower, "00000000-0000-") || strings.HasPrefix(lower, "ffffffff-ffff-")
	}
}
