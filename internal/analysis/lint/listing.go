package lint

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/definitions"
	"sightglass/internal/sessions/session"
)

// Bounds on what a toolTracker keeps.
const (
	maxListings   = 32 // of each kind: unfinished, and current for a connection
	maxKnownBytes = 16 << 20
)

// A listing is the server's answer to tools/list, over all its pages.
type listing struct {
	tools   map[string]*tool // by name
	hidden  map[string]bool  // what the proxy took out
	cursors map[string]bool  // that its pages were asked for with
	partial bool             // a page is missing, or was not recorded whole
	changes int              // toolTracker.changes when it was asked for
}

// A toolPage is what one tools/list result added.
type toolPage struct {
	list     gjson.Result // its tools member
	cut      bool         // it was not recorded whole, so nothing else is set
	fresh    []*tool      // the definitions that the session had not seen
	repeated []*tool      // those whose name its listing already had
	// complete is its listing, if it is the last page and none is missing.
	// previous is then the connection's complete listing before that, if any.
	complete, previous *listing
}

type pageRequest struct {
	cursor  string
	first   bool
	changes int
}

type knownTool struct {
	definition string
	revision   string
}

// A toolTracker follows the session's tool listings. It is shared by the rules.
type toolTracker struct {
	page    *toolPage // of the response being handled; nil if that is an error
	changes int       // how often the tools were, or may have been, announced as changed

	latest     *listing // the newest complete one
	current    map[int64]*listing
	unfinished map[string]*listing // by the cursor of the next page
	asked      map[*session.Call]pageRequest
	hiding     []string // from the next page
	known      map[knownTool]*tool
	holders    schemaHolders
	knownBytes int
}

func trackTools(p *Pass) *toolTracker {
	t := &toolTracker{
		current: map[int64]*listing{}, unfinished: map[string]*listing{},
		asked: map[*session.Call]pageRequest{}, known: map[knownTool]*tool{},
	}
	p.OnRequest(func(m *Message) {
		cursor := m.Params.Get("cursor")
		// An empty cursor is a real one only if the server gave it out.
		first := cursor.Type == gjson.Null || cursor.String() == "" && t.unfinished[""] == nil
		t.asked[m.Call] = pageRequest{strings.Clone(cursor.String()), first, t.changes}
	}, mcp.ListTools)
	p.OnResponse(t.answered, mcp.ListTools)
	p.OnSettled(func(c *session.Call) { delete(t.asked, c) }, mcp.ListTools)
	p.OnNotification(func(*Message) { t.changes++ }, mcp.ToolsChanged)
	p.OnRecord(func(*trace.Record) { t.changes++ }, trace.Gap, trace.Damaged)
	p.OnRecord(func(r *trace.Record) {
		if r.Tools != nil {
			t.hiding = slices.Clone(r.Tools.Hidden)
		}
	}, trace.Hidden)
	return t
}

// toolScope is what a listing holds for: a legacy connection, or all modern requests.
func toolScope(m *Message) int64 {
	if mcp.IsModern(m.Revision) {
		return 0
	}
	return m.Record.Conn
}

// listingFor returns the newest complete listing that governs a message, or nil.
func (t *toolTracker) listingFor(m *Message) *listing { return t.current[toolScope(m)] }

// outdated reports whether the tools may have changed since the listing was asked for.
func (t *toolTracker) outdated(l *listing) bool { return l.changes != t.changes }

func (t *toolTracker) answered(m *Message) {
	hiding := t.hiding
	if t.page, t.hiding = nil, nil; !m.Result.IsObject() || m.Record.From != trace.Server {
		return
	}
	asked := t.asked[m.Call]
	l := t.unfinished[asked.cursor]
	if !asked.first {
		delete(t.unfinished, asked.cursor)
	}
	if asked.first || l == nil || l.cursors[asked.cursor] {
		l = &listing{
			tools: map[string]*tool{}, hidden: map[string]bool{}, cursors: map[string]bool{},
			partial: !asked.first, changes: asked.changes,
		}
	}
	if !asked.first {
		l.cursors[asked.cursor] = true
	}
	for _, name := range hiding {
		l.hidden[name] = true
	}
	if t.page = (&toolPage{cut: !definitions.Intact(m)}); !t.page.cut {
		t.read(l, m)
	}
	l.partial = l.partial || !t.page.list.IsArray()

	if next := m.Result.Get("nextCursor"); next.Type == gjson.String {
		if len(t.unfinished) >= maxListings {
			clear(t.unfinished)
		}
		// A page that is asked for again must not displace the listing that it is from.
		if !l.partial || t.unfinished[next.Str] == nil {
			t.unfinished[strings.Clone(next.Str)] = l
		}
	} else if !l.partial {
		t.finish(l, toolScope(m))
		return
	}
	// Until a new listing is complete, the one before it may be out of date.
	if old := t.listingFor(m); old != nil && asked.first {
		old.partial = true
	}
}

func (t *toolTracker) finish(l *listing, scope int64) {
	t.page.complete, t.page.previous = l, t.current[scope]
	if t.current[scope], t.latest = l, l; len(t.current) > maxListings {
		delete(t.current, slices.Min(slices.Collect(maps.Keys(t.current))))
	}
}

func (t *toolTracker) read(l *listing, m *Message) {
	if t.page.list = m.Result.Get("tools"); !t.page.list.IsArray() {
		return
	}
	position := 0
	for entry := range t.page.list.Values() {
		position++
		def := t.known[knownTool{entry.Raw, m.Revision}]
		if def == nil {
			if t.knownBytes += len(entry.Raw); t.knownBytes > maxKnownBytes {
				clear(t.known)
				t.knownBytes = 0
			}
			def = newTool(entry.Raw, position, &t.holders)
			t.known[knownTool{def.Raw, m.Revision}] = def
			t.page.fresh = append(t.page.fresh, def)
		}
		switch {
		case def.name == "":
		case l.tools[def.name] != nil:
			t.page.repeated = append(t.page.repeated, def)
		default:
			l.tools[def.name] = def
		}
	}
}

// needsListing is the Needs of a rule about tool definitions.
var needsListing = Needs{Evidence: noListing}

const (
	noListing         = "No tool listing was recorded."
	noCompleteListing = "No complete tool listing was recorded."
)

// onToolPage sets a hook for each tools/list result that was recorded whole.
func onToolPage(p *Pass, run func(*Message, *toolPage)) {
	tracker := Shared(p, trackTools)
	p.OnResponse(func(m *Message) {
		switch {
		case tracker.page == nil:
		case tracker.page.cut:
			p.Skip("A tool listing was not recorded whole.")
		default:
			run(m, tracker.page)
		}
	}, mcp.ListTools)
}

// onTool sets a hook for each definition that is an object, the first time that it is listed.
func onTool(p *Pass, run func(*Message, *tool)) {
	onToolPage(p, func(m *Message, page *toolPage) {
		p.Checked()
		for _, t := range page.fresh {
			if t.IsObject() {
				run(m, t)
			}
		}
	})
}
