package record

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"sightglass/internal/base/home"
	"sightglass/internal/formats/settings"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/redact"
)

// Options says what to record and where.
type Options struct {
	Home   string // overrides Sightglass's folder
	LogDir string // overrides the sessions folder
	Out    string // one file, instead of a new one in the sessions folder

	// These override the settings unless they are zero.
	Capture      trace.Capture
	PayloadLimit int64

	// Header holds what the proxy knows: time, name, client, transport, URL, launch
	// and notes. It is redacted before it is written.
	Header trace.Header
	Env    []string // the server's environment
	// Secrets are values to redact wherever they turn up, whatever they are called.
	Secrets []string
	// Seen are those that were found before a restart. The client may still send them.
	Seen redact.Seen
	// Warn tells the user something, in one line.
	Warn func(string)
	// Observe, if set, is shown each line that passed between the two sides, some
	// time after it did, or the outline of one that is too long to hold. It must not keep the line, nor call the Recorder.
	Observe func(from trace.Side, line string)
	// Pruner is the command that prunes the folder of sessions, given --home and --log-dir.
	// If it is set, the Recorder starts it now and then, apart from this process.
	Pruner []string

	sink trace.Sink // stands in for the file, in tests
}

// prepare reads the settings and returns a scribe for a new trace, and its
// header. It may touch the disk, so it runs beside the traffic and not before it.
func (o Options) prepare() (*scribe, trace.Header, *tidier) {
	h := o.Header
	s := settings.Default()
	dir, homeErr := home.Find(o.Home)
	var broken error
	if homeErr == nil {
		s, broken = settings.Load(dir.Settings())
	}
	if o.Capture != "" {
		s.Capture = o.Capture
	}
	if o.PayloadLimit > 0 {
		s.PayloadLimit = o.PayloadLimit
	}
	if broken != nil {
		// The part that could not be read may be what names the user's secrets.
		s.Capture = trace.Metadata
		o.note(&h, "recording without payloads until this is fixed: "+broken.Error())
	}
	if len(s.Unknown) > 0 {
		o.note(&h, dir.Settings()+": "+strings.Join(s.Unknown, "; "))
	}
	if len(s.Faults) > 0 {
		o.Warn(dir.Settings() + ": " + strings.Join(s.Faults, "; "))
	}

	rules := WithSecrets(s.Rules(home.User(), o.Env), o.Secrets)
	rules.Key = redact.KeyOf(dir)
	if _, err := os.Stat(dir.HashKey()); err != nil && h.Origin == trace.FromReplay {
		rules.Key = redact.PassingKey // no recording here has hashes to compare with, and verify leaves nothing behind
	}
	redactor := redact.New(rules)
	redactor.Recall(o.Seen)
	scrub(&h, redactor, o.Env)
	h.ID, h.Capture, h.PayloadLimit = cmp.Or(h.ID, newID()), s.Capture, s.PayloadLimit
	identify(&h)
	o.logLaunch(&h)
	return newScribe(o.newWriter(h), redactor, s), h, o.newTidier(s.Retention)
}

// sequel returns a writer for the session that goes on from a deleted one.
func (o Options) sequel(h trace.Header, at time.Time, known *knowledge) *trace.Writer {
	h.Notes = append(slices.Clip(h.Notes), "This continues a session whose file was deleted while it was being recorded.")
	h.ID, h.Time = newID(), at
	known.begin(h)
	if _, err := os.Lstat(o.Out); err == nil { // another file has taken its place
		o.Out = beside(o.Out, h.ID)
	}
	return o.newWriter(h)
}

func (o Options) newWriter(h trace.Header) *trace.Writer {
	return trace.NewWriter(h, func() (trace.Sink, error) {
		dir, homeErr := home.Find(o.Home)
		switch {
		case o.sink != nil:
			return o.sink, nil
		case o.Out != "":
			return createOut(o.Out, h.ID, o.Warn)
		case o.LogDir != "":
			return trace.Create(filepath.Join(o.LogDir, FileName(h)))
		case homeErr != nil:
			return nil, homeErr
		}
		return trace.Create(filepath.Join(dir.Sessions(), FileName(h)))
	})
}

// WithSecrets returns rules that also redact the given values.
func WithSecrets(rules redact.Rules, secrets []string) redact.Rules {
	for _, value := range secrets {
		rules.Env = append(slices.Clip(rules.Env), "PASSWORD="+value)
		// A secret variable that names a file is otherwise taken to hold no secret.
		if len(filepath.Base(value)) > 1 && filepath.IsAbs(value) && utf8.ValidString(value) {
			rules.Patterns = append(slices.Clip(rules.Patterns), regexp.MustCompile(regexp.QuoteMeta(value)))
		}
	}
	return rules
}

func (o Options) note(h *trace.Header, text string) {
	h.Notes = append(h.Notes, text)
	o.Warn(text)
}

// createOut steps aside when a client runs two copies of one entry, and from a file that is no trace.
func createOut(path, id string, warn func(string)) (trace.Sink, error) {
	why := path + " exists and is not a trace"
	if !trace.HoldsOtherWork(path) {
		sink, err := trace.Create(path)
		if !errors.Is(err, trace.ErrInUse) {
			return sink, err
		}
		why = "another proxy is recording to " + path
	}
	sink, err := trace.Create(beside(path, id))
	if err == nil {
		warn(why + ", so this session goes to " + beside(path, id))
	}
	return sink, err
}

func beside(path, id string) string {
	extension := filepath.Ext(path)
	return strings.TrimSuffix(path, extension) + "-" + id + extension
}

func scrub(h *trace.Header, r *redact.Redactor, env []string) {
	l := &h.Launch
	l.Argv = r.Args(l.Argv)
	if h.URL != "" {
		r.LearnURL(h.URL)
		h.URL = r.String(redact.URL(h.URL))
	}
	h.Notes = append([]string(nil), h.Notes...)
	texts := []*string{&h.Name, &l.Program, &l.Dir, &l.ClientDir, &l.Path, &l.ClientPath}
	for i := range h.Notes {
		texts = append(texts, &h.Notes[i])
	}
	for _, text := range texts {
		*text = r.String(*text)
	}
	for _, entry := range env {
		if name, value, _ := strings.Cut(entry, "="); redact.Placeholder(strings.TrimPrefix(value, "Bearer ")) {
			l.Unexpanded = append(l.Unexpanded, name)
		}
	}
}

func newID() string { return fmt.Sprintf("%012x", rand.Uint64N(1<<48)) }

// HasOwnName reports whether a session's file is called what a proxy calls it, or by its id alone, and so was not renamed.
func HasOwnName(path, name, id string) bool {
	const stamp = len("20060102-150405") // a replay's file is named a moment before it starts
	base, own := filepath.Base(path), FileName(trace.Header{Name: name, ID: id})
	return base == id+".jsonl" || len(base) == len(own) && base[stamp:] == own[stamp:] && strings.Trim(base[:stamp], "0123456789-") == ""
}

// FileName names a session in the folder of sessions. It sorts by time, and is safe whatever the server is called.
func FileName(h trace.Header) string {
	name := strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return c
		}
		return '-'
	}, jsonrpc.Prefix(h.Name, 48))
	return h.Time.In(time.UTC).Format("20060102-150405") + "-" + name + "-" + h.ID + ".jsonl"
}
