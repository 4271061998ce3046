package configfinder

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"sightglass/internal/config/document"
	"sightglass/internal/config/wrapped"
)

// MockedBy returns the path of the recording that answers in the server's place, or "".
// Such a server is Wrapped too, and all else that is said of it is said of the real one.
func (s *Server) MockedBy() string { return s.mock.Recording }

// Mock plans the edits that have a recording answer in the servers' place, with its delays
// if timing is set. Each entry gets its own copy, which outlives the session.
func (f *Finder) Mock(recording string, timing bool, servers ...*Server) ([]*Edit, error) {
	info, err := os.Stat(recording)
	if err != nil {
		return nil, err
	}
	for _, s := range servers {
		if err := s.Wrappable(); err != nil {
			return nil, fmt.Errorf("cannot point %s at a mock: %w", s.Name, err)
		}
	}
	// A running mock reads from its copy, so another recording gets another name.
	version := sha256.Sum256(fmt.Append(nil, recording, info.Size(), info.ModTime().UnixNano()))
	copyFor := func(s *Server) string {
		extension := filepath.Ext(recording)
		if extension != ".yaml" && extension != ".yml" {
			extension = ".jsonl"
		}
		return filepath.Join(f.mocks(), fmt.Sprintf("%s%x%s", s.copyPrefix(), version[:4], extension))
	}
	edits, err := plan(servers, func(e *editor) {
		s := e.server
		m := wrapped.Mock{Recording: copyFor(s), Timing: timing, WasUnwrapped: !s.Wrapped || s.mock.WasUnwrapped}
		e.dropMock()
		f.wrapEntry(e)
		e.insert(e.keys.args, e.firstArgument(), document.Texts(m.Args()...).Items...)
	})
	for _, edit := range edits {
		edit.needsProxy, edit.copies = true, map[string]string{}
		for _, s := range edit.Servers {
			edit.copies[copyFor(s)] = recording
		}
	}
	return edits, cmp.Or(err, f.permitted(edits))
}

// Unmock plans the edits that make entries what they were before Mock. It needs nothing but
// the entry itself. Their copies of recordings go too, so such an edit is not for Undo.
func (f *Finder) Unmock(servers ...*Server) ([]*Edit, error) {
	edits, err := plan(servers, func(e *editor) {
		if e.server.mock.WasUnwrapped {
			f.unwrapEntry(e)
		} else {
			e.dropMock()
		}
	})
	for _, edit := range edits {
		edit.dropsCopies = true
	}
	return edits, err
}

func (f *Finder) mocks() string { return filepath.Join(string(f.Home), "mocks") }

// copyPrefix starts the name of each copy that was made for the entry.
func (s *Server) copyPrefix() string {
	sum := sha256.Sum256([]byte(s.Key()))
	return fmt.Sprintf("%x-", sum[:6])
}

func (e *editor) firstArgument() int {
	if e.oneList() {
		return 1
	}
	return 0
}

// dropMock leaves a wrapped entry, which is the editor's server from then on.
func (e *editor) dropMock() {
	s := e.server
	if len(s.mockWords) == 0 {
		return
	}
	drop := func(e *editor) { e.remove(e.keys.args, e.firstArgument(), e.firstArgument()+len(s.mockWords)) }
	drop(e)
	e.server = cmp.Or(s.with(drop), s)
}

// readMock takes a mock's words out of argv, if what is left is a wrapped entry.
func (s *Server) readMock() {
	m, at := wrapped.ParseMock(s.argv[0], s.argv[1:])
	rest := s.argv[1+at:]
	_, _, local := wrapped.Parse(s.argv[0], rest)
	if _, remote := wrapped.ParseRemote(s.argv[0], rest); at > 0 && (local || remote) {
		s.mock, s.mockWords, s.argv = m, s.argv[1:1+at], slices.Concat(s.argv[:1], rest)
	}
}

func copyRecording(to, from string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(to, source) // a new file is owner-only
}

// dropCopies leaves one that Windows will not delete while its mock runs; the next Unmock takes it.
func (f *Finder) dropCopies(servers []*Server) {
	files, _ := os.ReadDir(f.mocks())
	for _, file := range files {
		if slices.ContainsFunc(servers, func(s *Server) bool { return strings.HasPrefix(file.Name(), s.copyPrefix()) }) {
			os.Remove(filepath.Join(f.mocks(), file.Name()))
		}
	}
}
