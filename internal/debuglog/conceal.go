package debuglog

import (
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"

	"sightglass/internal/base/home"
	"sightglass/internal/base/lazy"
	"sightglass/internal/redact"
)

// longestValue leaves room for the stack of a panic.
const longestValue = 4000

// address matches a URL in a sentence, without the punctuation after it.
var address = lazy.Regexp(`(?i)\b(https?|wss?)://[^\s"<>]*[^\s"'<>.,:;)]`)

// A concealer is the one way by which text gets into the log.
type concealer struct {
	mu       sync.Mutex
	redactor *redact.Redactor
}

func newConcealer(rules redact.Rules) *concealer {
	// The log is for other people to read, so it does not name the home folder.
	rules.Env, rules.Home, rules.Key = os.Environ(), home.User(), nil
	c := &concealer{redactor: redact.New(rules)}
	c.redactor.Args(os.Args)
	return c
}

func (c *concealer) learn(env, secrets []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.redactor.LearnEnv(env)
	for _, secret := range secrets {
		c.redactor.Learn(secret)
	}
}

// conceal redacts the message and every value that is not a number, a time or a truth value.
func (c *concealer) conceal(_ []string, a slog.Attr) slog.Attr {
	if kind := a.Value.Kind(); kind != slog.KindString && kind != slog.KindAny {
		return a
	}
	value := a.Value.Any()
	if value == nil || value == "" {
		return slog.Attr{}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if argv, ok := value.([]string); ok {
		value = strings.Join(c.redactor.Args(argv), " ")
	}
	// Any part of a query may be a key, whatever it is called.
	text := c.redactor.String(address.Get().ReplaceAllStringFunc(fmt.Sprint(value), redact.URL))
	if len(text) > longestValue {
		text = strings.ToValidUTF8(text[:longestValue], "") + "…"
	}
	return slog.String(a.Key, text)
}
