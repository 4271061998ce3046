package redact

import (
	"bytes"
	"iter"
	"net/url"
	"slices"
	"strings"
)

// keyLeads are the parts of a path that say that the next part is a key.
const keyLeads wordList = " s k key keys apikey api-key api_key token tokens secret secrets "

// pathWords are what the paths of MCP servers are usually made of.
const pathWords wordList = " mcp sse api http stream streamable messages message rpc jsonrpc server servers "

// pathKeys yields the bounds of the parts of a URL's path that look like keys.
func pathKeys(path []byte) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		start, previous, inHook := 0, []byte(nil), false
		for part := range bytes.SplitSeq(path, []byte("/")) {
			key := part[bytes.IndexByte(part, ':')+1:] // bot123:KEY
			led := keyLeads.has(previous) && len(key) >= gramSize && !pathWords.has(key) && lookOf(key) != blank && (isChosen(key) || !allCommon(key))
			led = led || inHook && len(key) >= shortestSeen && isMixed(key) && scatteredDigits(key)
			inHook = inHook || wordList(" hook hooks webhook webhooks ").has(part)
			if end := start + len(part); (led || keyLike(key)) && !yield(end-len(key), end) {
				return
			}
			start, previous = start+len(part)+1, part
		}
	}
}

// scatteredDigits reports whether a short part of a path has a digit between letters, as a name with a number has not.
func scatteredDigits(part []byte) bool {
	return runOf(part, 0, alnumByte) == len(part) && bytes.ContainsAny(bytes.Trim(part, digits), digits)
}

// keyLike reports whether a part of a URL is long, and is no word, date or name of a file.
func keyLike(part []byte) bool {
	const shortest = 8
	part = part[:min(len(part), sample)]
	return len(part) >= shortest && scrambled(part) && !isPath(part) && !isTemplate(part) && !isExample(part)
}

// addressAt returns the host of the URL whose "://" ends at body, and the bounds of its path.
func addressAt(text []byte, body int) (host []byte, start, end int) {
	const longest = 1024
	for end = body; end < len(text) && end-body < longest && text[end] > ' '; end++ {
		if !is(text[end], bearerByte) && (isAny(text[end], "?#\"'`<>()\\,") || hasPrefix(text[end:], "://")) {
			break
		}
	}
	host, _, _ = bytes.Cut(text[body:end], []byte("/"))
	return host, body + len(host), end
}

// urlKey finds the key in the path of a webhook, an MCP server or a blockchain node.
// In any other address in the traffic, a random part is far more often an id or a commit.
func urlKey(text []byte, at, body int) (int, int) {
	const shortest = 20
	host, start, end := addressAt(text, body)
	path := text[start:end]
	if len(path) < shortest {
		return at, at
	}
	takesKey := takesKeyInPath(host, path) || isNamedWebhook(text, at)
	if !takesKey && !hasKeyLead(path) {
		return at, at
	}
	first, last := 0, 0
	for from, to := range pathKeys(path) { // the ids come first, and the key last
		lead := path[bytes.LastIndexByte(path[:max(from-1, 0)], '/')+1 : max(from-1, 0)]
		if takesKey && !commitLeads.has(lead) || hasKeyLead(lead) && lookOf(path[from:to]) == generated {
			first, last = from, to
		}
	}
	if last == 0 {
		return at, at
	}
	return start + first, start + last
}

// commitLeads come before a commit in the address of a repository's folder, which may well end in /mcp.
const commitLeads wordList = " tree blob raw commit commits blame "

// hasKeyLead reports whether a path names a secret.
func hasKeyLead(path []byte) bool {
	return bytes.Contains(path, []byte("key")) || bytes.Contains(path, []byte("token")) || bytes.Contains(path, []byte("password"))
}

// isNamedWebhook reports whether the address whose "://" is at i is the value of a name such as WEBHOOK_URL.
func isNamedWebhook(text []byte, i int) bool {
	scheme, _ := wordBefore(text, i, "")
	start, end := wordBefore(text, scheme, " =:\"'\\")
	return bytes.Contains(text[start:end], []byte("HOOK")) || bytes.Contains(text[start:end], []byte("ebhook"))
}

func takesKeyInPath(host, path []byte) bool {
	for label := range bytes.SplitSeq(host, []byte(".")) {
		if wordList(" hook hooks webhook webhooks mcp telegram infura alchemy alchemyapi quiknode ").has(label) {
			return true
		}
	}
	isServer := hasSuffixFold(path, "/mcp") || hasSuffixFold(path, "/sse") || hasPrefix(path, "/mcp/")
	return isServer || bytes.Contains(path, []byte("/webhook")) || hasPrefix(path, "/hooks/")
}

// findAddressKeys finds the keys in the path and query of each address in a part of a server's configuration.
func (r *Redactor) findAddressKeys(text []byte) {
	if start, end := easyConnectPassword(text); start < end {
		r.add(start, end, kindURL)
	}
	for at := range occurrences(text, []byte("://")) {
		start, end := wordBefore(text, at, "")
		if scheme := text[start:end]; !wordList(" http https ws wss ").has(scheme) || byteAt(text, start-1) == '+' {
			continue // a file, or the commit of a package in git+https
		}
		_, start, end = addressAt(text, at+len("://"))
		for first, last := range pathKeys(text[start:end]) {
			r.add(start+first, start+last, kindURLKey)
		}
		if byteAt(text, end) != '?' {
			continue
		}
		for pair := range bytes.SplitSeq(upTo(text[end+1:lineEnd(text, end, longestSeen)], " #\"'"), []byte("&")) {
			name, value, _ := bytes.Cut(pair, []byte("="))
			if end += 1 + len(pair); keyLike(value) || lookOf(value) > blank && (string(name) == "key" || r.secrecyOf(name) > doubtful) {
				r.add(end-len(value), end, kindURLKey)
			}
		}
	}
}

// LearnURL learns the secrets in a server's address.
func (r *Redactor) LearnURL(address string) { r.learnFrom(address) }

// URL returns an address without its user, its fragment, the values in its query,
// or the parts of its path that look like keys.
func URL(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return Marker
	}
	out := u.Scheme + "://" + u.Host + Path(strings.ReplaceAll(u.EscapedPath(), url.PathEscape(Marker), Marker))
	if u.RawQuery == "" {
		return out
	}
	pairs := strings.Split(u.RawQuery, "&")
	for i, pair := range pairs {
		if name, _, found := strings.Cut(pair, "="); found {
			pairs[i] = name + "=" + Marker
		} else {
			pairs[i] = Marker
		}
	}
	return out + "?" + strings.Join(pairs, "&")
}

// Path returns a URL's path without the parts that look like keys.
func Path(path string) string {
	var out strings.Builder
	done := 0
	for start, end := range pathKeys([]byte(path)) {
		out.WriteString(path[done:start] + Marker)
		done = end
	}
	return out.String() + path[done:]
}

// PlainURL reports whether an address is known to hold no secret: it has no user, query or
// fragment, and its path is made of everyday words and versions. Any other may hold a short key.
func PlainURL(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.User != nil || u.RawQuery != "" || u.Fragment != "" || Path(u.EscapedPath()) != u.EscapedPath() {
		return false
	}
	return !slices.ContainsFunc(strings.FieldsFunc(u.Path, func(c rune) bool { return strings.ContainsRune("/-_.", c) }), func(part string) bool {
		word := []byte(part)
		return len(word) > 2 && !pathWords.has(word) && !isCommon(word)
	})
}
