package configfinder

import (
	"fmt"
	"slices"
	"strings"

	"sightglass/internal/config/document"
)

// inertKeys are those that mean the same whatever starts the server: they describe it, switch it off,
// limit its time or choose among its tools. Entries are pasted between clients, so any may have them.
const inertKeys = `name title description comment comments note notes version icon id tags disabled enabled active timeout
	autoApprove alwaysAllow disabledTools tools includeTools excludeTools trust`

// strangeKey returns a key of the entry that is not known to mean the same behind the proxy, or "".
func (s *Server) strangeKey() string {
	sh := s.File.Client.shape
	k := sh.keys(s.value)
	known := slices.Concat(strings.Fields(inertKeys+" "+sh.keeps), []string{"type", "transport", "env", sh.env, sh.nested, sh.limit, sh.passEnv})
	if s.Transport == Stdio {
		known = slices.Concat(known, strings.Fields(sh.keepsLocal), []string{k.command[len(k.command)-1].(string), "args", "cwd", "envFile"})
	} else {
		known = slices.Concat(known, typeKeys, []string{sh.urlKey(s.value.Get(k.at...)), "headers", sh.bearer, passedHeaders})
	}
	rest := s.value
	if s.Transport != Stdio {
		rest = lacking(rest, k.at.To(sh.headersPath()...)...)
	}
	members := rest.Members
	if len(k.at) > 0 {
		members = slices.Concat(members, rest.Get(k.at...).Members)
	}
	for _, m := range members {

		declinesSignIn := m.Name == "oauth" && m.Value.Is(false)
		if !slices.Contains(known, m.Name) && !isRemark(m.Name) && !saysNothing(m.Value) && !declinesSignIn {
			return m.Name
		}
	}
	return ""
}

func saysNothing(v document.Value) bool {
	return v.Kind == document.Null || v.Text == "" && len(v.Items)+len(v.Members) == 0
}

// refusedKey returns a key that makes the client refuse its whole file once the entry has a command, or "".
func (s *Server) refusedKey() string {
	for key := range strings.FieldsSeq(s.File.Client.shape.remoteOnly) {
		if s.value.Get(key).Exists() {
			return key
		}
	}
	return ""
}

// keyFault says why a remote entry's keys keep it from being bridged, or returns nil.
func (s *Server) keyFault() error {
	client := s.File.Client.Name
	if key := s.strangeKey(); key != "" {
		return fmt.Errorf("its %q setting is for %s's own connection, and would be lost", key, client)
	}
	if key := s.refusedKey(); key != "" && !slices.Contains(typeKeys, key) {
		return fmt.Errorf("%s refuses its whole config if %q is in an entry that has a command", client, key)
	}
	return nil
}
