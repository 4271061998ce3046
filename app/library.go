package app

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"sightglass/internal/base/safewrite"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/session"
)

// sidebar is the list of sessions.
type sidebar struct{ *shared }

func (ui *sidebar) routes() []route {
	return []route{
		get("sessions", ui.listSessions),
		post("deleteSessions", ui.deleteSessions),
		post("pin", ui.pinSession),
		post("openTrace", ui.openTrace),
		post("openUpload", ui.openUpload),
		post("importSession", ui.importSession),
	}
}

type sessionQuery struct {
	Search string `json:"search"`
	Limit  int    `json:"limit"`
}

type sessionList struct {
	Sessions   []sessionItem `json:"sessions"`
	Matching   int           `json:"matching"`
	Total      int           `json:"total"`
	Live       int           `json:"live"` // how many servers are being recorded for clients
	Newest     *sessionItem  `json:"newest"`
	Unreadable []string      `json:"unreadable"` // why some files of the folder are not listed
	// Sides are the two files of a snapshot's run that only Compare shows.
	Sides []sessionItem `json:"sides"`
}

type sessionItem struct {
	Path    string  `json:"path"`
	Name    string  `json:"name"`
	Client  string  `json:"client"`
	Started float64 `json:"started"` // milliseconds since 1970
	Lasted  float64 `json:"lasted"`  // negative until it has been read
	Live    bool    `json:"live"`
	Opened  bool    `json:"opened"` // a file from outside the folder
	Pinned  bool    `json:"pinned"`
	Origin  string  `json:"origin"` // such as replay; empty for a client's own session
	Group   string  `json:"group"`  // the same for the sessions of one entry
	Failed  int64   `json:"failed"`
	Trouble string  `json:"trouble"`
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

func newSessionItem(s *library.Summary) sessionItem {
	item := sessionItem{
		Path: s.Path, Name: s.Name, Client: library.ClientName(s.Client, s.Facts.Client.Name), Started: float64(s.Started.UnixMicro()) / 1000,
		Lasted: -1, Live: s.Live, Failed: s.Facts.Failed + s.Facts.Unanswered, Trouble: s.Trouble(), Origin: string(s.Origin),
	}
	if s.Counted || s.Live {
		item.Lasted = milliseconds(max(s.Facts.Last.Sub(s.Started), 0))
	}
	return item
}

func (ui *sidebar) listSessions(q sessionQuery) (sessionList, error) {
	s := ui.sessions
	pins, _ := s.library.Pins() // Settings reports a fault
	index := ui.configs.current().Index()
	s.mu.Lock()
	defer s.mu.Unlock()
	var list sessionList
	matches := library.Matching(q.Search)
	add := func(summary *library.Summary, opened bool) {
		if summary.Live && summary.Origin == "" {
			list.Live++
		}
		if !matches(summary) {
			return
		}
		if list.Matching++; summary.Live || len(list.Sessions) < q.Limit {
			item := newSessionItem(summary)
			item.Opened, item.Pinned, item.Group = opened, !opened && pins.Has(summary), index.Group(summary)
			list.Sessions = append(list.Sessions, item)
		}
	}
	for i := range s.opened {
		add(&s.opened[i], true)
	}
	for i := range s.sides {
		list.Sides = append(list.Sides, newSessionItem(&s.sides[i]))
	}
	for summary := range s.library.All() {
		if list.Total++; list.Newest == nil {
			list.Newest = new(newSessionItem(summary))
		}
		add(summary, false)
	}
	for _, err := range s.library.Unreadable() {
		list.Unreadable = append(list.Unreadable, err.Error())
	}
	return list, nil
}

type deletion struct {
	Session string `json:"session"` // empty for all that are over, and not pinned
}

// deleteSessions only closes a file that was opened from elsewhere.
func (ui *sidebar) deleteSessions(d deletion) (none, error) {
	s := ui.sessions
	pins, err := s.library.Pins()
	if err != nil && d.Session == "" {
		return none{}, err
	}
	defer ui.sessions.scan()
	defer s.library.Deleting()()
	s.mu.Lock()
	defer s.mu.Unlock()
	isIt := func(summary library.Summary) bool { return summary.Path == d.Session }
	s.opened = slices.DeleteFunc(s.opened, isIt)
	s.drop(func(r *reading) bool { return r.Path == d.Session || d.Session == "" && !r.Live })
	var errs []error
	for _, summary := range s.library.List() {
		if isIt(summary) || d.Session == "" && !summary.Live && !pins.Has(&summary) {
			errs = append(errs, s.library.Delete(summary.Path))
		}
	}
	return none{}, cmp.Or(errs...)
}

// openTrace lets the page read a file from outside the folder, and returns its path.
func (ui *sidebar) openTrace(file filePath) (filePath, error) {
	path := ui.typedPath(file.Path)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return filePath{}, fmt.Errorf("cannot read %s: it is not a file", path)
	}
	stream, err := session.Open(path, session.Observer{})
	if err != nil {
		return filePath{}, err
	}
	stream.Close()
	s, h := ui.sessions, stream.Header
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.summary(path); !known {
		s.opened = slices.Insert(s.opened, 0, ui.caller().Summarise(path, h))
	}
	// It may have been written again since it was last open.
	s.drop(func(r *reading) bool { return r.Path == path && !r.Live })
	return filePath{path}, nil
}

// maxUpload bounds a dropped file. A larger one is opened by its path, and never held whole.
const maxUpload = 128 << 20

type upload struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

// openUpload takes a file that was dropped on a browser, which gives a page no path, or text that was pasted.
func (ui *sidebar) openUpload(u upload) (filePath, error) {
	if s, err := session.Read(bytes.NewReader(u.Data), u.Name, session.Observer{}); err != nil {
		return filePath{}, err
	} else if s.Header.Logged && s.Header.Origin == trace.FromImport {
		if first, err := ui.openPastedLog(u); !errors.Is(err, trace.ErrNotTrace) {
			return first, err
		}
	}
	path := filepath.Join(ui.scratch(), fmt.Sprint(time.Now().UnixNano()), filepath.Base(filepath.Clean("/"+u.Name)))
	if err := safewrite.Create(path, u.Data, 0o600); err != nil {
		return filePath{}, errors.New("cannot keep a copy of the file: " + err.Error())
	}
	return ui.openTrace(filePath{path})
}

// importSession copies an opened file into the library, closes the file, and returns the path of its first session there.
func (ui *sidebar) importSession(file filePath) (filePath, error) {
	if summary, err := ui.sessions.find(file.Path); err != nil || !summary.Outside {
		return filePath{}, fmt.Errorf("%s is not an opened file", file.Path)
	}
	importer, err := ui.caller().NewImporter() // a view of its own, so that a long copy does not hold up the window
	if err != nil {
		return filePath{}, err
	}
	defer importer.Close()
	imported, err := importer.Add(file.Path)
	if err != nil {
		return filePath{}, err
	}
	_, err = ui.deleteSessions(deletion{file.Path})
	return filePath{imported[0].Path}, err
}

type pinning struct {
	Session string `json:"session"`
	Pinned  bool   `json:"pinned"`
}

func (ui *sidebar) pinSession(p pinning) (none, error) {
	s := ui.sessions
	s.mu.Lock()
	summary, known := s.library.Summary(p.Session)
	s.mu.Unlock()
	if !known {
		return none{}, errors.New("this file is not in the folder of sessions, so it is never pruned")
	}
	return none{}, s.library.Pin(p.Pinned, summary)
}
