package redact

import "bytes"

// urlPassword finds the password in scheme://user:password@host, and a key that
// stands in for the user.
func urlPassword(text []byte, at, body int) (int, int) {
	const longest = 2048
	rest := text[body:min(len(text), body+longest)]
	authority := upTo(rest, "/ \t\r\n\"<>`")
	host := bytes.LastIndexByte(authority, '@')
	user, password, hasPassword := bytes.Cut(authority[:max(host, 0)], []byte(":"))
	switch {
	case host < 0:
		if user, password, hasPassword = slashedPassword(authority, rest); !hasPassword {
			return at, at
		}
	case generated(user):
		return body, body + host
	}
	// In http://host:80?to=a@b the @ is past the host.
	if !hasPassword || bytes.ContainsAny(user, "?#[") || harmless(password) || isPort(password) {
		return at, at
	}
	start := body + len(user) + 1
	return start, start + len(password)
}

// slashedPassword finds a password that holds an unescaped slash. What gives it
// away is that the part before the slash is no port.
func slashedPassword(authority, rest []byte) (user, password []byte, ok bool) {
	user, port, _ := bytes.Cut(authority, []byte(":"))
	if after := bytes.TrimLeft(port, digits); len(after) == 0 || !is(after[0], alnumByte) {
		return nil, nil, false
	}
	password, _, ok = bytes.Cut(upTo(rest[len(user)+1:], " \t\r\n\"<>`"), []byte("@"))
	return user, password, ok && !bytes.HasSuffix(password, []byte("/")) // host:port/@scope
}

func upTo(text []byte, stops string) []byte {
	if end := bytes.IndexAny(text, stops); end >= 0 {
		return text[:end]
	}
	return text
}

func isPort(rest []byte) bool {
	after := bytes.TrimLeft(rest, digits)
	return len(after) < len(rest) && len(after) > 0 && (after[0] == '?' || after[0] == ',')
}
