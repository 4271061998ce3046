package session

import (
	"cmp"

	"sightglass/internal/formats/trace"
)

// The protocol's revisions. They are dates, so they compare as strings.
const (
	Rev20241105 = "2024-11-05"
	Rev20250326 = "2025-03-26"
	Rev20250618 = "2025-06-18"
	LastLegacy  = "2025-11-25" // the last with a handshake
	FirstModern = "2026-07-28" // the first in which each request names its revision
)

// MetaPrefix starts the keys of _meta that the protocol defines.
const MetaPrefix = metaPrefix

// maxConns is how many connections' revisions are remembered.
const maxConns = 4096

// revisions knows what governs a message that names no revision itself.
type revisions struct{ conns map[int64]agreement }

type agreement struct {
	revision  string
	handshake bool // it comes from initialize, which later modern requests do not overrule
	offered   bool // it comes from a probe, and the client may still fall back
}

func (p *Pairer) revisionOf(r *trace.Record) string {
	if a, ok := p.revisions.conns[r.Conn]; ok && !a.offered {
		return a.revision
	}
	if post := p.posts[r.Exchange]; post != nil {
		return post.revision
	}
	return ""
}

func (v *revisions) agree(conn int64, a agreement) {
	if v.conns == nil {
		v.conns = map[int64]agreement{}
	}
	if _, known := v.conns[conn]; !known && len(v.conns) == maxConns {
		oldest := conn
		for other := range v.conns {
			oldest = min(oldest, other)
		}
		delete(v.conns, oldest)
	}
	v.conns[conn] = a
}

// request returns the revision that a request names, or "" if its connection's applies.
func (v *revisions) request(s *Sighting) string {
	if s.Record.From != trace.Client {
		return ""
	}
	conn := s.Record.Conn
	if s.Method == "initialize" {
		v.agree(conn, agreement{revision: legacy(s.Params.Get("protocolVersion").Str), handshake: true})
		return ""
	}
	named := ""
	if s.Meta.IsObject() {
		for name, member := range s.Meta.All() {
			switch name.Str {
			case metaPrefix + "protocolVersion":
				named = dated(member.Str)
			case metaPrefix + "clientCapabilities":
				if !v.conns[conn].handshake {
					named = cmp.Or(named, FirstModern)
				}
			}
		}
	}
	switch {
	case s.Method == probe:
		return max(named, FirstModern)
	case named != "" && conn == 0 && !v.conns[0].handshake:
		v.agree(0, agreement{revision: named})
	case named == "" && v.conns[conn].offered && s.Method != "ping":
		return FirstModern
	}
	return named
}

func (v *revisions) result(s *Sighting) {
	if _, known := v.conns[s.Record.Conn]; s.Subject == probe && !known && s.OffersModern() {
		v.agree(s.Record.Conn, agreement{offered: true})
	}
	if s.Subject != "initialize" {
		return
	}
	if s.Result.IsObject() {
		v.agree(s.Record.Conn, agreement{revision: legacy(s.Result.Get("protocolVersion").Str), handshake: true})
	} else if a := v.conns[s.Record.Conn]; a.handshake {
		v.agree(s.Record.Conn, agreement{revision: a.revision}) // the client may go on without one
	}
}

// legacy caps a handshake's version, since no later revision has a handshake.
func legacy(version string) string { return min(cmp.Or(dated(version), LastLegacy), LastLegacy) }

// dated returns a version that outlives its line, or "" if it is no date.
func dated(version string) string {
	for _, known := range [...]string{FirstModern, LastLegacy, Rev20250618, Rev20250326, Rev20241105} {
		if version == known {
			return known
		}
	}
	if len(version) != len(FirstModern) || version[0] != '2' || version[4] != '-' {
		return ""
	}
	return keep(version, maxName)
}

// OffersModern reports whether the message is a result that lists a revision without a handshake.
func (s *Sighting) OffersModern() bool {
	for version := range s.Result.Get("supportedVersions").Values() {
		if dated(version.Str) >= FirstModern {
			return true
		}
	}
	return false
}
