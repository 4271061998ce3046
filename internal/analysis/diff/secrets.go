package diff

import (
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/redact"
	"sightglass/internal/sessions/session"
)

// Redacted values are compared by their keyed hashes. Before two messages are compared, each secret
// that can be told from the others gets a number, as in [REDACTED#1], and is from then on ordinary
// text. A marker that stays plain is not compared.

// secrets is what a side knows of the values that were redacted in it.
type secrets struct {
	sample string           // a hash that identifies the key, or "" if there is none
	sent   map[int][]string // the hashes in each call's request, by its row
	// issued holds the record in which the server first gave a token, and 0 for any other secret.
	issued map[string]int64
	// signIns are the records that issued a token which the client then used. In a replay, which
	// signs in afresh, any token counts that is not written as a setting is.
	signIns  map[int64]bool
	replayed bool
}

func (s *secrets) sighted(m *session.Sighting) {
	for _, removal := range m.Record.Removed {
		if !redact.IsHash(removal.Hash) {
			continue
		}
		if s.sample == "" {
			*s = secrets{removal.Hash, map[int][]string{}, map[string]int64{}, map[int64]bool{}, s.replayed}
		}
		record, known := s.issued[removal.Hash]
		switch {
		case m.Record.From == trace.Client:
			s.issued[removal.Hash], s.signIns[record] = record, record != 0
			if m.Kind == jsonrpc.Request && m.Call != nil {
				s.sent[m.Call.Index] = append(s.sent[m.Call.Index], removal.Hash)
			}
		case !known && NamesHandle(removal.Name):
			s.issued[removal.Hash] = m.Record.Seq
			s.signIns[m.Record.Seq] = s.signIns[m.Record.Seq] || s.replayed && removal.Name != strings.ToUpper(removal.Name)
		}
	}
}

// isFixed reports whether a secret should be the same in the next session, as one from a sign-in is not.
func (s *secrets) isFixed(hash string) bool { return hash != "" && !s.signIns[s.issued[hash]] }

// identifyBySecrets makes calls that sent different secrets different calls, for the alignment.
func (c *Comparison) identifyBySecrets() {
	if !redact.Comparable(c.before.secrets.sample, c.after.secrets.sample) {
		return
	}
	for _, s := range []*side{c.before, c.after} {
		for i := range s.calls {
			for _, hash := range s.secrets.sent[int(s.calls[i].row)] {
				if s.secrets.isFixed(hash) {
					s.calls[i].arguments.hash += xxhash.Sum64String(hash)
				}
			}
		}
	}
}

// A keptMessage is one side's, with how much of it was recorded.
type keptMessage struct {
	payload trace.Payload
	jsonrpc.Message
}

// readBoth reads a message from each side, with numbers for the secrets that can be compared.
func (c *Comparison) readBoth(a, b part, before, after source) (keptMessage, keptMessage) {
	recordA, recordB := a.record(before), b.record(after)
	recordA, recordB = WithServerMasks(&c.before.Header, recordA), WithServerMasks(&c.after.Header, recordB)
	if len(recordA.Removed) > 0 && len(recordB.Removed) > 0 && redact.Comparable(c.before.secrets.sample, c.after.secrets.sample) {
		inA, inB := c.before.secrets.fixedIn(recordA), c.after.secrets.fixedIn(recordB)
		numbers := map[string]string{}
		number := func(record trace.Record, own, other map[string]bool) string {
			return redact.ReplaceMarkers(redact.Label(record.Message, record.Removed), func(hash string) string {
				// If one side has fewer removals, it may hold in the clear what the other had learnt to remove.
				if !own[hash] || !other[hash] && len(recordA.Removed) != len(recordB.Removed) {
					return redact.Marker
				}
				if numbers[hash] == "" {
					numbers[hash] = strconv.Itoa(len(numbers) + 1)
				}
				return redact.Labelled(numbers[hash])
			})
		}
		recordA.Message = number(recordA, inA, inB)
		recordB.Message = number(recordB, inB, inA)
	}
	return a.in(recordA), b.in(recordB)
}

func (s *secrets) fixedIn(record trace.Record) map[string]bool {
	hashes := map[string]bool{}
	for _, removal := range record.Removed {
		hashes[removal.Hash] = s.isFixed(removal.Hash) && redact.Comparable(removal.Hash, s.sample)
	}
	return hashes
}
