package session

import (
	"cmp"
	"hash/maphash"
	"math/bits"

	"sightglass/internal/base/rawjson"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// A layout says where the parts that pairing and the rules look at lie in one message.
// It is found in the pass that validates the message, so that no later step walks the payload.
type layout struct {
	envelope jsonrpc.Layout
	params   paramsLayout
	result   resultLayout
}

type paramsLayout struct {
	name, uri, arguments, meta, task, state, responses rawjson.Span
	token, version, capabilities                       rawjson.Span // in meta, the first of each name
	argumentsHash                                      uint64       // see hashValue
}

type resultLayout struct {
	isError, kind, task, taskID, state, requests, meta rawjson.Span
	content, structured                                rawjson.Span // the first of each name, as gjson.Get finds it
	onlyText                                           bool
}

// scan reads the value that text starts with, and returns its length, or -1 if it is not JSON.
func (l *layout) scan(text string) int {
	*l = layout{}
	c := rawjson.New(text)
	if !c.Enter('{') {
		return rawjson.End(text, 0)
	}
	for name := ""; c.Member(&name); {
		start := c.Offset()
		switch name {
		case "params":
			l.params.scan(&c)
		case "result":
			l.result.scan(&c)
		default:
			c.Value()
		}
		l.envelope.Set(name, spanSince(start, &c), text)
	}
	if c.Failed() {
		return -1
	}
	return c.Offset()
}

func spanSince(start int, c *rawjson.Cursor) rawjson.Span {
	return rawjson.Span{From: int32(start), To: int32(c.Offset())}
}

func (l *paramsLayout) scan(c *rawjson.Cursor) {
	if *l = (paramsLayout{}); !c.Enter('{') {
		c.Value()
		return
	}
	for name := ""; c.Member(&name); {
		start := c.Offset()
		switch name {
		case "arguments":
			l.argumentsHash = hashValue(c, 0)
		case "_meta":
			l.scanMeta(c)
		default:
			c.Value()
		}
		switch value := spanSince(start, c); name {
		case "name":
			l.name = value
		case "uri":
			l.uri = value
		case "arguments":
			l.arguments = value
		case "_meta":
			l.meta = value
		case "taskId":
			l.task = value
		case "requestState":
			l.state = value
		case "inputResponses":
			l.responses = value
		}
	}
}

func (l *paramsLayout) scanMeta(c *rawjson.Cursor) {
	if l.token, l.version, l.capabilities = (rawjson.Span{}), (rawjson.Span{}), (rawjson.Span{}); !c.Enter('{') {
		c.Value()
		return
	}
	for name := ""; c.Member(&name); {
		start := c.Offset()
		c.Value()
		switch value := spanSince(start, c); name {
		case "progressToken":
			l.token = cmp.Or(l.token, value)
		case mcp.MetaVersion:
			l.version = cmp.Or(l.version, value)
		case mcp.MetaCapabilities:
			l.capabilities = cmp.Or(l.capabilities, value)
		}
	}
}

func (l *resultLayout) scan(c *rawjson.Cursor) {
	if *l = (resultLayout{}); !c.Enter('{') {
		c.Value()
		return
	}
	for name := ""; c.Member(&name); {
		start := c.Offset()
		if name == "content" && !l.content.Exists() {
			l.onlyText = scanContent(c)
			l.content = spanSince(start, c)
			continue
		}
		c.Value()
		switch value := spanSince(start, c); name {
		case "isError":
			l.isError = value
		case "resultType":
			l.kind = value
		case "task":
			l.task = value
		case "taskId":
			l.taskID = value
		case "requestState":
			l.state = value
		case "inputRequests":
			l.requests = value
		case "_meta":
			l.meta = value
		case "structuredContent":
			l.structured = cmp.Or(l.structured, value)
		}
	}
}

// scanContent reads a result's content, and reports whether it is a list of well-formed text blocks.
func scanContent(c *rawjson.Cursor) (onlyText bool) {
	if !c.Enter('[') {
		c.Value()
		return false
	}
	for onlyText = true; c.Element(); {
		if !c.Enter('{') {
			c.Value()
			onlyText = false
			continue
		}
		typed, hasText := false, false
		for name := ""; c.Member(&name); {
			switch value := c.Value(); name {
			case "type":
				typed, onlyText = true, onlyText && value == `"text"`
			case "text":
				hasText, onlyText = true, onlyText && value != "" && value[0] == '"'
			}
		}
		onlyText = onlyText && typed && hasText
	}
	return onlyText
}

var seed = maphash.MakeSeed()

// hashValue reads a value. Its hash ignores key order, spacing and escapes, and is 0 for an empty object, as for no arguments.
func hashValue(c *rawjson.Cursor, depth int) (sum uint64) {
	const deepest = 16
	switch {
	case c.Peek() == '"':
		return maphash.String(seed, c.Text()) + 1
	case depth < deepest && c.Enter('['):
		for sum = 1; c.Element(); {
			sum = mix(sum, hashValue(c, depth+1))
		}
	case depth < deepest && c.Enter('{'):
		for name := ""; c.Member(&name); {
			sum += mix(maphash.String(seed, name), hashValue(c, depth+1))
		}
	default:
		return maphash.String(seed, c.Value())
	}
	return sum
}

// mix combines two hashes in order, as wyhash does.
func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0xa0761d6478bd642f, b^0xe7037ed1a0b428db)
	return high ^ low
}
