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
	case lookOf(user) == generated:
		return body, body + host
	}
	// In http://host:80?to=a@b the @ is past the host.
	if !hasPassword || bytes.ContainsAny(user, "?#[") || isStandIn(password) || isPort(password) {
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

// isStandIn reports whether what stands in a password's place is none.
func isStandIn(password []byte) bool {
	isUnset := wordList(" undefined null nil none redacted hidden masked ").has(password) // as programs print a missing or masked one
	return isUnset || harmless(password) || !scrambled(password) && (isTemplate(password) || isExample(password))
}

// dsnPassword finds the password in user:password@tcp(host).
func dsnPassword(text []byte, at, _ int) (int, int) {
	from := lineStart(text, at, sample)
	from += bytes.LastIndexAny(text[from:at], " \t\"'`") + 1
	pair := text[from:at]
	if scheme := bytes.Index(pair, []byte("://")); scheme >= 0 {
		pair = pair[scheme+len("://"):]
	}
	if _, password, _ := bytes.Cut(pair, []byte(":")); !isStandIn(password) {
		return at - len(password), at
	}
	return at, at
}

// oraclePassword finds the password in Oracle's user/password@host.
func oraclePassword(text []byte, at, body int) (int, int) {
	pair, _, found := bytes.Cut(upTo(text[body:min(len(text), body+sample)], " \n\"'"), []byte("@"))
	if _, password, _ := bytes.Cut(pair, []byte("/")); found && !isStandIn(password) {
		return body + len(pair) - len(password), body + len(pair)
	}
	return at, at
}

// easyConnectPassword finds the password in a setting that is Oracle's user/password@host:port/service.
// The port, or two slashes before the host, tell it from a package's owner/name@version.
func easyConnectPassword(text []byte) (start, end int) {
	user := 0
	if name := runOf(text, 0, nameByte); byteAt(text, name) == '=' {
		user = name + 1
	}
	start, end = runOf(text, user, tokenByte)+1, bytes.LastIndexByte(text, '@')
	if start == user+1 || byteAt(text, start-1) != '/' || end <= start || bytes.ContainsAny(text[start:end], " /") || isStandIn(text[start:end]) {
		return 0, 0
	}
	_, rest, _ := bytes.Cut(text[end:], []byte(":"))
	if port := upTo(rest, "/:"); hasPrefix(text[end:], "@//") || len(port) > 0 && len(port) <= len("65535") && len(bytes.Trim(port, digits)) == 0 {
		return start, end
	}
	return 0, 0
}

// oraclePortPassword is easyConnectPassword for the traffic, where only Oracle's own port gives the word away.
func oraclePortPassword(text []byte, at, body int) (int, int) {
	from := lineStart(text, at, sample)
	from += bytes.LastIndexAny(text[from:at], " \t\"'`(") + 1
	if start, end := easyConnectPassword(text[from:body]); start < end {
		return from + start, from + end
	}
	return at, at
}

// pgpassPassword finds the password in a line of the form host:port:database:user:password.
func pgpassPassword(text []byte, at, _ int) (int, int) {
	from, end := lineStart(text, at, sample), lineEnd(text, at, sample)
	from += bytes.LastIndexAny(text[from:at], " \t\"'") + 1
	line := upTo(text[from:end], " \"'")
	fields := bytes.SplitN(line, []byte(":"), 5)
	if len(fields) < 5 || from+len(fields[0]) != at || len(fields[0]) == 0 || len(bytes.Trim(fields[1], digits+"*")) > 0 {
		return at, at
	}
	// The groups of an IPv6 address are divided in the same way.
	if len(fields[2]) == 0 || len(bytes.Trim(fields[3], digits+"abcdef")) == 0 || isStandIn(fields[4]) {
		return at, at
	}
	return from + len(line) - len(fields[4]), from + len(line)
}
