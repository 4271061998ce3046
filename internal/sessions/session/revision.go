package session

import (
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
)

// maxConns is how many connections' revisions are remembered.
const maxConns = 4096

// revisions knows what governs a message that names no revision itself.
type revisions struct {
	conns map[int64]agreement
	stdio agreement // conns[0] again, which spares most messages a look in the map
}

type agreement struct {
	revision  string
	handshake bool // it comes from initialize, which later modern requests do not overrule
	offered   bool // it comes from a probe, and the client may still fall back
}

func (p *Pairer) revisionOf(r *trace.Record) string {
	if a := &p.revisions.stdio; r.Conn == 0 && a.revision != "" {
		return a.revision
	}
	if a, ok := p.revisions.conns[r.Conn]; ok && !a.offered {
		return a.revision
	}
	if post := p.posts[r.Exchange]; post != nil {
		return post.revision
	}
	return ""
}

func (v *revisions) of(conn int64) agreement {
	if conn == 0 {
		return v.stdio
	}
	return v.conns[conn]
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
		if delete(v.conns, oldest); oldest == 0 {
			v.stdio = agreement{}
		}
	}
	if v.conns[conn] = a; conn == 0 {
		v.stdio = a
	}
}

// request returns the revision that a request names, or "" if its connection's applies.
func (v *revisions) request(s *Sighting) string {
	if s.Record.From != trace.Client {
		return ""
	}
	conn := s.Record.Conn
	if s.Method == mcp.Initialize {
		v.agree(conn, agreement{revision: mcp.Legacy(dated(s.Params.Get("protocolVersion").Str)), handshake: true})
		return ""
	}
	meta := &s.layout.params
	named := dated(s.text(meta.version))
	if named == "" && meta.capabilities.From > meta.version.From && !v.of(conn).handshake {
		named = mcp.FirstModern
	}
	switch {
	case s.Method == mcp.Discover:
		return max(named, mcp.FirstModern)
	case named != "" && conn == 0 && !v.stdio.handshake && v.stdio.revision != named:
		v.agree(0, agreement{revision: named})
	case named == "" && v.of(conn).offered && s.Method != mcp.Ping:
		return mcp.FirstModern
	}
	return named
}

func (v *revisions) result(s *Sighting) {
	if s.Subject == mcp.Discover && s.OffersModern() {
		if _, known := v.conns[s.Record.Conn]; !known {
			v.agree(s.Record.Conn, agreement{offered: true})
		}
	}
	if s.Subject != mcp.Initialize {
		return
	}
	if s.Result.IsObject() {
		v.agree(s.Record.Conn, agreement{revision: mcp.Legacy(dated(s.Result.Get("protocolVersion").Str)), handshake: true})
	} else if a := v.conns[s.Record.Conn]; a.handshake {
		v.agree(s.Record.Conn, agreement{revision: a.revision}) // the client may go on without one
	}
}

// dated returns a version that outlives its line, or "" if it is no date.
func dated(version string) string {
	for _, known := range mcp.Revisions {
		if version == known {
			return known
		}
	}
	if len(version) != len(mcp.FirstModern) || version[0] != '2' || version[4] != '-' {
		return ""
	}
	return keep(version, maxName)
}

// OffersModern reports whether the message is a result that lists a revision without a handshake.
func (s *Sighting) OffersModern() bool {
	for version := range s.Result.Get("supportedVersions").Values() {
		if mcp.IsModern(dated(version.Str)) {
			return true
		}
	}
	return false
}
