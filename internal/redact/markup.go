package redact

import "bytes"

// element reads the text of an XML element, whose opening tag ends here.
func (g *reading) element() bool {
	start, stop := g.i+1, "<"
	if hasPrefix(g.text[start:], "<![CDATA[") {
		start, stop = start+len("<![CDATA["), "]]>"
	}
	size := bytes.Index(g.text[start:min(len(g.text), start+longestSeen)], []byte(stop))
	if size < 0 || stop == "<" && byteAt(g.text, start+size+1) != '/' {
		return false
	}
	content := bytes.TrimSpace(g.text[start : start+size])
	start = skipSpace(g.text, start)
	// Only a tag's own name makes its text a value. An attribute's is as often a heading's or a link's.
	if g.link == apart && is(g.text[g.i-1], alnumByte) {
		g.link = assigned
	}
	g.offer(value{start: start, end: start + len(content), quoted: true})
	return false
}

// layoutTags are the HTML elements that set a label apart from its value.
const layoutTags wordList = " td th dt dd b strong em i span div p code pre kbd samp tt label "

// afterTags steps over the layout tags at i and the space around them.
func afterTags(text []byte, i int) int {
	text = text[:min(len(text), i+furthestStep)]
	for byteAt(text, i) == '<' {
		name := i + 1
		if byteAt(text, name) == '/' {
			name++
		}
		end, closing := runOf(text, name, alnumByte), nextByte(text, i, '>')
		if closing < 0 || !layoutTags.has(text[name:end]) || !isAny(text[end], " >") {
			break
		}
		i = skipSpace(text, closing+1)
	}
	return i
}

// pageText reads the text that follows a label on a page. It has no quotes, and is as often a hint as a value.
func (g *reading) pageText(start int) bool {
	content := bytes.TrimSpace(upTo(g.text[start:lineEnd(g.text, start, sample)], "<"))
	if g.link = listed; len(content) > 0 && !isExpression(content) {
		g.offer(value{start: start, end: start + len(content), next: start + len(content), quoted: true})
	}
	return false
}
