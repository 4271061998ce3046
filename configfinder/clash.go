package configfinder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sightglass/internal/config/document"
	"sightglass/internal/process/launch"
)

// A Clash is a way in which a client treats an entry differently behind the proxy.
type Clash struct {
	Text string // a clause
	// Forbids is set if the user cannot agree to it: it would break a rule that may be someone else's, or the whole config.
	Forbids bool
}

// An outline is all that a client's rules see of an entry.
type outline struct {
	name string
	argv []string
	url  string
}

// A policy allows or denies entries. It returns the file whose rule denies one, or "".
type policy func(outline) (deniedBy string)

func (f *Finder) outline(s *Server, argv []string, url string) outline {
	expand := func(text string) string {
		if !s.hasPlaceholder(text) {
			return text
		}
		return s.Habits().Expand(text, f.ClientVariables(s, f.System), f.UserHome, s.Project)
	}
	o := outline{name: s.Name, url: expand(url)}
	for _, word := range argv {
		o.argv = append(o.argv, expand(word))
	}
	return o
}

func (f *Finder) policies(s *Server) []policy {
	if read := s.File.Client.policy; read != nil && s.Fault == "" {
		return read(f, s)
	}
	return nil
}

// DeniedBy returns the file whose rule keeps the client from starting the entry as it stands, or "".
func (f *Finder) DeniedBy(s *Server) (path string) {
	now := f.outline(s, s.argv, s.url)
	if s.Wrapped {
		now = f.outline(s, slices.Concat([]string{s.proxy}, s.mockWords, s.flags, s.argv), "")
	}
	for _, deniedBy := range f.policies(s) {
		if path = deniedBy(now); path == "" {
			return ""
		}
	}
	return path
}

// Clash returns what wrapping would change, or has changed, in how the client treats an entry. It is usually nil.
func (f *Finder) Clash(s *Server) *Clash {
	client := s.File.Client
	if s.Fault != "" || s.ReadOnly {
		return nil
	}
	if key := s.refusedKey(); key != "" && s.plain != nil {
		return &Clash{fmt.Sprintf("%s refuses its whole config while %q is in an entry that has a command", client.Name, key), true}
	}
	if url := f.outline(s, nil, s.url).url; s.Habits().EmptiesValues && s.isPrivateURL(s.url) && launch.Dollar.In(url) && url != s.url {
		return &Clash{client.Name + " would take the $ in its URL for a variable, and leave part of it out", true}
	}
	if policies := f.policies(s); len(policies) > 0 {
		behind := s
		if !s.Wrapped {
			tried, _ := s.try(f.wrapEntry) // one that cannot be wrapped stays as it is
			behind = cmp.Or(tried, s)
		}
		for _, deniedBy := range policies {
			direct := deniedBy(f.outline(s, s.argv, s.url))
			proxied := deniedBy(f.outline(s, slices.Concat([]string{behind.proxy}, behind.mockWords, behind.flags, behind.argv), ""))
			if direct != "" && proxied == "" {
				return &Clash{fmt.Sprintf("%s denies this server, and wrapping it would bypass that rule", direct), true}
			} else if direct == "" && proxied != "" {
				return &Clash{fmt.Sprintf("%s allows this server only as it is written, so %s does not start it once it is wrapped", proxied, client.Name), true}
			}
		}
	}
	if text := f.loss(s); text != "" {
		return &Clash{Text: text}
	}
	return nil
}

func (f *Finder) loss(s *Server) string {
	client := s.File.Client
	if client.loses != nil {
		if text := client.loses(f, s); text != "" {
			return text
		}
	}
	if key := s.strangeKey(); key != "" && !s.Wrapped {
		return fmt.Sprintf("its %q setting may not work once it is wrapped", key)
	}
	if proxy := cmp.Or(s.proxy, f.proxyFor(s)); s.Habits().JoinsWords && f.System.Windows() && strings.Contains(proxy, " ") {
		return fmt.Sprintf("%s's command line cannot start %s, since that path has a space", client.Name, proxy)
	}
	return ""
}

// permitted returns an error if one of the edits leaves an entry in a clash that is forbidden.
func (f *Finder) permitted(edits []*Edit) error {
	for _, edit := range edits {
		for _, s := range edit.entries {
			if clash := f.Clash(s); clash != nil && clash.Forbids {
				return fmt.Errorf("cannot wrap %s: %s", s.Name, clash.Text)
			}
		}
	}
	return nil
}

// A settingsFile is one that holds a client's rules, and no servers.
type settingsFile struct {
	path    string
	managed bool // by an administrator
	document.Value
}

// readSettings leaves out the files that are missing or broken, as their clients do. It reads each once between two Finds.
func (f *Finder) readSettings(managed bool, paths ...string) (files []settingsFile) {
	for _, path := range paths {
		root := remembered(f, path, func() document.Value {
			if text, err := readConfig(path); err == nil {
				if doc, err := (&File{Client: &custom, Path: path}).syntax().parse(text); err == nil {
					return doc.Root()
				}
			}
			return document.Value{}
		})
		if root.Exists() {
			files = append(files, settingsFile{path, managed, root})
		}
	}
	return files
}

// remembered works out what depends on settings files once between two Finds. Each use has keys of its own type.
func remembered[T any](f *Finder, key any, find func() T) T {
	value, known := f.settings.Load(key)
	if !known {
		value = find()
		f.settings.Store(key, value)
	}
	return value.(T)
}
