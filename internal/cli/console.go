package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-colorable"
	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

// A colour is the parameter of an SGR escape.
type colour string

const (
	bold   colour = "1"
	dim    colour = "2"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
	cyan   colour = "36"
)

// A span is text in one colour. Consoles print nothing else, so no text from a
// user, a server or a trace can reach the terminal as a control sequence.
type span struct {
	colour colour
	text   string
}

func plain(text string) span           { return span{text: text} }
func paint(c colour, text string) span { return span{c, text} }

// A console is standard output or standard error.
type console struct {
	file    *os.File
	w       io.Writer
	checked bool
	colours bool
}

func newConsole(f *os.File) *console { return &console{file: f, w: f} }

func (c *console) isTerminal() bool { return term.IsTerminal(int(c.file.Fd())) }

// width returns the terminal's columns, or 0 if there is no terminal.
func (c *console) width() int {
	columns, _, _ := term.GetSize(int(c.file.Fd()))
	return max(columns, 0)
}

// coloured asks only on first use: the proxy must leave its streams as it found them.
func (c *console) coloured() bool {
	if !c.checked {
		c.checked = true
		if c.colours = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && c.isTerminal(); c.colours {
			colorable.EnableColorsStdout(nil) // Windows consoles must be asked
		}
	}
	return c.colours
}

func (c *console) line(spans ...span) {
	var line strings.Builder
	for _, s := range spans {
		if s.colour != "" && s.text != "" && c.coloured() {
			line.WriteString("\x1b[" + string(s.colour) + "m" + visible(s.text) + "\x1b[0m")
		} else {
			line.WriteString(visible(s.text))
		}
	}
	fmt.Fprintln(c.w, strings.TrimRight(line.String(), " "))
}

// lines prints text that has line breaks of its own.
func (c *console) lines(text string) { c.indented("", "", text) }

func (c *console) indented(indent string, tint colour, text string) {
	for line := range strings.Lines(text) {
		c.line(plain(indent), paint(tint, strings.TrimRight(line, "\r\n")))
	}
}

// diff prints a unified diff.
func (c *console) diff(indent, text string) {
	for line := range strings.Lines(text) {
		tint := map[byte]colour{'+': green, '-': red, '@': cyan}[line[0]]
		if strings.HasPrefix(line, "+++ ") || strings.HasPrefix(line, "--- ") {
			tint = bold
		}
		c.indented(indent, tint, line)
	}
}

// table prints rows in aligned columns, under a heading unless that is nil.
func (c *console) table(heading []string, rows [][]span) {
	if heading != nil {
		var row []span
		for _, text := range heading {
			row = append(row, paint(dim, text))
		}
		rows = append([][]span{row}, rows...)
	}
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], columns(cell.text))
		}
	}
	for _, row := range rows {
		var line []span
		for i, cell := range row {
			line = append(line, cell, plain(strings.Repeat(" ", widths[i]-columns(cell.text)+2)))
		}
		c.line(line...)
	}
}

func (c *console) flush() error {
	if buffer, ok := c.w.(*bufio.Writer); ok {
		return buffer.Flush()
	}
	return nil
}

// visible spells out every character that a terminal would act on and not show.
func visible(text string) string {
	return escape(text, func(c rune) string {
		switch {
		case c == '\t':
			return "  "
		case c == '\n':
			return `\n`
		case c == '\r':
			return `\r`
		case c <= 0xFF:
			return fmt.Sprintf(`\x%02x`, c)
		}
		return fmt.Sprintf(`\u%04x`, c)
	})
}

func escape(text string, spell func(rune) string) string {
	acts := func(c rune) bool { return unicode.IsControl(c) || c >= 0x202A && unicode.Is(unicode.Bidi_Control, c) }
	if !strings.ContainsFunc(text, acts) && utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	for _, c := range text {
		if acts(c) {
			out.WriteString(spell(c))
		} else {
			out.WriteRune(c)
		}
	}
	return out.String()
}

// columns returns how wide text is once it is printed.
func columns(text string) int { return uniseg.StringWidth(visible(text)) }

func padRight(text string, width int) string {
	return text + strings.Repeat(" ", max(width-columns(text), 0))
}

// captured returns what print writes, without colour.
func captured(print func(*console)) string { return (&console{checked: true}).rehearsed(print) }

// rehearsed returns what print would write to c, with its colours and at its width.
func (c *console) rehearsed(print func(*console)) string {
	var text strings.Builder
	print(&console{file: c.file, w: &text, checked: true, colours: c.coloured()})
	return text.String()
}
