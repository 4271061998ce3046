package redact

import "bytes"

// The bounds on a table's rows.
const (
	longestRow = 4096
	mostCells  = 128
)

const htmlCell = "</t"

// A table is rows of cells in text: CSV, Markdown, HTML, a database's output or the values of an INSERT.
type table struct {
	text      []byte
	separator string // two spaces stand for any more, and "</t" for the end of a cell in HTML
	tuples    bool   // rows are in parentheses
	dump      bool   // the heading is in parentheses, and rows are divided by tabs, as COPY has them
	cells     []value
}

// table removes the values in the secret columns if the name is in a table's heading.
// It returns where the heading ends, which is 0 if nothing was removed, and where the table does.
func (m *mention) table() (headingEnd, end int) {
	t, start := m.heading()
	if t.separator == "" {
		return 0, 0
	}
	headingEnd = t.row(start)
	var columns []column
	for n, cell := range t.cells {
		name := bytes.Trim(m.text[cell.start:cell.end], "*")
		missing := len(name) == 0 && !t.hasBorders() && n > 0
		if missing || len(name) > longestName || bytes.ContainsAny(name, "=:;{}[]<>&/") || isChosen(name) && !isVariable(name) {
			return 0, 0
		}
		if m.r.secrecyOf(name) > doubtful {
			columns = append(columns, column{n, name})
		}
	}
	width := len(t.cells)
	if width < 2 || len(columns) == 0 {
		return 0, 0
	}
	found, ruled := false, t.dump || t.separator == htmlCell
	if t.dump {
		t, headingEnd = table{text: m.text, separator: "\t"}, lineEnd(m.text, headingEnd, sample)
	}
	for end = headingEnd; ; {
		next := t.nextRow(end)
		if next < 0 {
			break
		}
		rowEnd := t.row(next)
		if isRule := len(bytes.Trim(m.text[next:rowEnd], "-+=|: \r─━═│┃├┼┤┡╇┩╞╪╡")) == 0; isRule && rowEnd > next {
			end, ruled = rowEnd, true
			continue
		}
		if len(t.cells) != width {
			break
		}
		// Lists in code and lines of prose fall into columns too, so words count only in a table that is plainly one.
		certain := ruled || t.tuples || t.separator != "  " && !t.hasBorders() && !bytes.Contains(m.text[start:headingEnd], []byte(", "))
		for _, c := range columns {
			cell := t.cells[c.index]
			if word := m.text[cell.start:cell.end]; t.holdsSecret(cell, word, certain && m.r.secrecyOf(c.name) >= secret, c.name) {
				m.r.addNamed(m.base+cell.start, m.base+cell.end, c.name)
				found = true
			}
		}
		end = rowEnd
	}
	if !found {
		return 0, end // each row may be a name with its value
	}
	return headingEnd, end
}

func (t *table) holdsSecret(cell value, word []byte, certain bool, name []byte) bool {
	switch l := lookOf(word); {
	case t.tuples && !cell.quoted, l == blank, !certain && isVariable(word):
		return false
	case l == wordy:
		return certain && !isLabel(name, word) && (!allCommon(word) || stockPasswords.has(word))
	case l == chosen:
		return certain || len(word) >= shortestSeen && !isExpression(word) && !bytes.ContainsAny(word, "=:;") && !inCode(t.text, cell.start)
	}
	return true
}

// heading returns the table whose heading the name would be a cell of, and where that row starts.
func (m *mention) heading() (t table, start int) {
	text := m.text
	after := m.end
	for after-m.end < 3 && isAny(byteAt(text, after), "\"`*") {
		after++
	}
	next := skipBlanks(text[:min(len(text), after+longestName)], after)
	c := byteAt(text, next)
	const longestHeading = 512
	if hasPrefix(text[next:], "</th>") {
		from := max(m.start-longestHeading, 0)
		if row := bytes.LastIndex(text[from:m.start], []byte("<tr")); row >= 0 {
			return table{text: text, separator: htmlCell}, from + row
		}
	}
	if !isAny(c, ",;|)\r\n") && c != "│"[0] && next-after < 2 && byteAt(text, after) != '\t' {
		return t, 0
	}
	if closing := bytes.IndexByte(text[m.end:min(len(text), m.end+longestHeading)], ')'); closing >= 0 && isAny(c, ",)\r\n") {
		keyword := skipSpace(text[:min(len(text), m.end+closing+sample)], m.end+closing+1)
		from := max(m.start-longestHeading, 0)
		inserts, dump := hasSuffixFold(text[keyword:min(len(text), keyword+len("values"))], "values"), hasPrefix(text[keyword:], "FROM stdin")
		if (inserts || dump) && bytes.IndexByte(text[from:m.start], '(') >= 0 {
			return table{text: text, separator: ",", tuples: true, dump: dump}, from + bytes.LastIndexByte(text[from:m.start], '(') + 1
		}
	}
	if c == ')' {
		return t, 0
	}
	start, end := lineStart(text, m.start, longestHeading), lineEnd(text, m.end, longestHeading)
	line := bytes.TrimSpace(text[start:end])
	if byteAt(text, start-1) != '\n' || !isAny(byteAt(text, end), "\r\n") || bytes.ContainsAny(line, "=({") {
		return t, 0
	}
	for _, separator := range []string{"|", "│", "┃", "\t", ",", ";", "  "} {
		if bytes.Contains(line, []byte(separator)) {
			return table{text: text, separator: separator}, start
		}
	}
	return t, 0
}

// nextRow returns where the row after the one that ends at i starts, or -1.
func (t *table) nextRow(i int) int {
	if t.separator == htmlCell {
		if gap := bytes.Index(t.text[i:min(len(t.text), i+sample)], []byte("<tr")); gap >= 0 && !bytes.Contains(t.text[i:i+gap], []byte("</table")) {
			return i + gap
		}
		return -1
	}
	if !t.tuples {
		if i < len(t.text) && t.text[i] == '\r' {
			i++
		}
		if i+1 >= len(t.text) || t.text[i] != '\n' {
			return -1
		}
		return i + 1
	}
	gap := t.text[i:min(len(t.text), i+longestName)]
	opening := bytes.IndexByte(gap, '(')
	if opening < 0 || !hasPrefix(gap, ")") {
		return -1
	}
	if between := bytes.TrimSpace(gap[1:opening]); string(between) != "," && !wordList(" values ").has(between) {
		return -1
	}
	return i + opening + 1
}

// row reads the cells of the row that starts at i, and returns where it ends.
func (t *table) row(i int) int {
	text := t.text[:min(len(t.text), i+longestRow)]
	if t.separator == htmlCell {
		return t.htmlRow(text, i)
	}
	if !t.tuples {
		text = text[:lineEnd(text, i, longestRow)]
	}
	for t.cells = t.cells[:0]; len(t.cells) < mostCells; i += len(t.separator) {
		for i < len(text) && is(text[i], spaceByte) && (text[i] != '\t' || t.separator != "\t") {
			i++
		}
		cell, quoted := quotedAt(text, i)
		start := i
		if quoted {
			i = cell.next
		}
		for depth := 0; i < len(text) && (depth > 0 || !t.divides(text, i)); i++ {
			if t.tuples && text[i] == '(' {
				depth++
			} else if t.tuples && text[i] == ')' {
				depth--
			}
		}
		if !quoted {
			cell = value{start: start, end: start + len(bytes.TrimSpace(text[start:i]))}
		}
		if t.cells = append(t.cells, cell); i == len(text) || t.tuples && text[i] == ')' {
			break
		}
	}
	return min(i, len(text))
}

// htmlRow is row for the <tr> at i.
func (t *table) htmlRow(text []byte, i int) int {
	t.cells = t.cells[:0]
	if i = nextByte(text, i, '>'); i < 0 {
		return len(text)
	}
	for i = skipSpace(text, i+1); len(t.cells) < mostCells && (hasPrefix(text[i:], "<td") || hasPrefix(text[i:], "<th")); {
		size := bytes.Index(text[i:], []byte(htmlCell))
		if size < 0 {
			break
		}
		start := afterTags(text[:i+size], i)
		t.cells = append(t.cells, value{start: start, end: start + len(bytes.TrimSpace(upTo(text[start:i+size], "<")))})
		i = skipSpace(text, min(i+size+len("</td>"), len(text)))
	}
	return i
}

// hasBorders reports whether lines are drawn between the cells. A terminal's may be heavier in the heading.
func (t *table) hasBorders() bool {
	return t.separator == "|" || t.separator == "│" || t.separator == "┃"
}

func (t *table) divides(text []byte, i int) bool {
	return hasPrefix(text[i:], t.separator) || t.separator == "┃" && hasPrefix(text[i:], "│") || t.tuples && text[i] == ')'
}
