package configfinder

import (
	"bytes"
	"fmt"
	"os"
	"slices"

	"sightglass/internal/config/document"
	"sightglass/internal/config/jsonedit"
)

// A Refusal is why a client cannot read a file that Sightglass can.
type Refusal struct {
	BOM     bool
	NotJSON *jsonedit.SyntaxError // a comment, or a trailing comma
	// TakesComments is set if the client refuses only the commas.
	TakesComments bool
}

// Refusal is the zero value if the client can read the file, or Err is set.
func (file *File) Refusal() Refusal {
	var r Refusal
	if file.Err == nil && file.syntax() == asJSON && !file.ReadOnly() {
		r.BOM = file.Client.noBOM && bytes.HasPrefix(file.text, []byte(jsonedit.BOM))
		if file.Client.strict {
			r.NotJSON = jsonedit.Strict(file.text)
		} else if file.Client.noTrailingComma {
			r.NotJSON, _ = jsonedit.TrailingCommas(file.text)
			r.TakesComments = r.NotJSON != nil
		}
	}
	return r
}

// Mended returns a copy of a file that its client cannot read, corrected so that
// it can. It returns nil if there is no need, or no way that is sure.
func (file *File) Mended() *File {
	if file.syntax() != asJSON || file.ReadOnly() {
		return nil
	}
	mended := *file
	text, repairs := jsonedit.Mend(file.text)
	if file.Err != nil {
		text, repairs = file.respelt(text, repairs)
	}
	if mended.parse(text); text == nil || mended.Err != nil {
		return nil
	}
	refusal := mended.Refusal()
	if refusal.TakesComments {
		_, text = jsonedit.TrailingCommas(text)
		repairs = append(repairs, "took out trailing commas")
	} else if refusal.NotJSON != nil {
		text, repairs = jsonedit.Plain(text), append(repairs, "took out comments and trailing commas")
	}
	if refusal.BOM {
		text, repairs = text[len(jsonedit.BOM):], append(repairs, "took out the byte-order mark")
	}
	if len(repairs) == 0 {
		return nil
	}
	mended.parse(text)
	mended.repairs = repairs
	return &mended
}

// respelt renames a member that was meant to hold the servers.
func (file *File) respelt(text []byte, repairs []string) ([]byte, []string) {
	key := file.under()[0].(string)
	doc, err := document.JSON(text)
	if err != nil || len(file.under()) > 1 {
		return text, repairs
	}
	root, _ := jsonedit.Parse(text)
	for i, m := range doc.Root().Members {
		if name := root.Members()[i].Name; !root.Get(key).Exists() && file.meantFor(key, m) {
			return name.Replace(jsonedit.Quote(key)), append(repairs, fmt.Sprintf("renamed %s to %q", name.Raw(), key))
		}
	}
	return text, repairs
}

// An Ignored is a file that has servers in it, and that their client does not read.
type Ignored struct {
	*File
	// Live is the file that the client reads. Its Err is set if it does not exist.
	Live *File
}

// Ignored finds such files, given the result of Find.
func (f *Finder) Ignored(files []*File) []Ignored {
	var ignored []Ignored
	for _, c := range clients {
		own := slices.DeleteFunc(slices.Clone(files), func(file *File) bool { return file.Client != c || file.Project != "" || file.ReadOnly() })
		if len(c.decoys) == 0 {
			continue // it reads all of its files
		}
		if len(own) == 0 {
			for _, l := range c.files {
				if paths := l.paths(f.System, f.UserHome, ""); l.base != inProject && len(paths) > 0 && len(own) == 0 {
					own = append(own, readFile(c, paths[0], ""))
				}
			}
		}
		live, others := own[0], own[1:]
		liveInfo, _ := os.Stat(live.Path)
		for _, l := range c.decoys {
			for _, path := range l.paths(f.System, f.UserHome, "") {
				info, err := os.Stat(path)
				if err == nil && !os.SameFile(info, liveInfo) && !slices.ContainsFunc(others, func(o *File) bool { return sameFile(o.Path, info) }) {
					others = append(others, readFile(c, path, ""))
				}
			}
		}
		for _, other := range others {
			if len(other.Servers) > 0 {
				ignored = append(ignored, Ignored{other, live})
			}
		}
	}
	return ignored
}

func sameFile(path string, info os.FileInfo) bool {
	other, err := os.Stat(path)
	return err == nil && os.SameFile(other, info)
}

// With returns the server as it would be once its entry is added to a copy of
// the file. It returns nil if the file cannot take it.
func (file *File) With(s *Server) *Server {
	if file.Err != nil || s.Project != "" || file.server(s) != nil {
		return nil
	}
	entry := s.value
	entry.Literal = withoutComments(s.text).Raw()
	text, err := file.withEntry(file.under(), s.Name, entry)
	if err != nil {
		return nil
	}
	copied := file.holding(text)
	copied.repairs = append(slices.Clip(file.repairs), "copied "+s.Name+" from "+s.File.Path)
	return copied.server(s)
}
