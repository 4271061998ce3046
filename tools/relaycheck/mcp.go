//go:build unix

package main

import (
	"bufio"
	"bytes"
	"io"
	"strconv"
	"strings"
	"sync"
)

// A call is one kind of request with its fixed answer. Messages are built by
// concatenation so that the harness costs little beside the proxy.
type call struct {
	request  string // what follows the id
	response string
}

const (
	idPrefix        = `{"jsonrpc":"2.0","id":`
	initializedLine = `{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n"
)

var (
	initializeCall = call{
		`,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"relaycheck","version":"1"}}}` + "\n",
		`,"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"relaycheck","version":"1"}}}` + "\n",
	}
	listCall = call{
		`,"method":"tools/list"}` + "\n",
		`,"result":{"tools":[{"name":"search","description":"Search the notes.","inputSchema":{"type":"object"}},{"name":"read","description":"Read a note.","inputSchema":{"type":"object"}}]}}` + "\n",
	}
	smallCall = call{
		`,"method":"tools/call","params":{"name":"search","arguments":{"query":"how is the release checklist ordered, and who signs it off","folder":"notes/engineering","limit":10}}}` + "\n",
		textResult(`notes/engineering/release.md: freeze, test, tag, publish. The maintainer on duty signs off each of the steps.`),
	}
	// largeCall answers with 1 MiB of text that has the escapes of source code.
	// It is built on first use to keep the server's start-up short.
	largeCall = sync.OnceValue(func() call {
		const line = `\tif err := load(\"notes/engineering/release.md\"); err != nil { return err }\n`
		return call{
			`,"method":"tools/call","params":{"name":"read","arguments":{"path":"notes/all.txt"}}}` + "\n",
			textResult(strings.Repeat(line, 1<<20/len(line)+1)),
		}
	})
)

func textResult(text string) string {
	return `,"result":{"content":[{"type":"text","text":"` + text + `"}],"isError":false}}` + "\n"
}

func appendMessage(dst []byte, id int, rest string) []byte {
	dst = append(dst, idPrefix...)
	dst = strconv.AppendInt(dst, int64(id), 10)
	return append(dst, rest...)
}

// serveMCP answers the calls above until EOF. It flushes whenever it has no
// more requests in hand.
func serveMCP(stdin io.Reader, stdout io.Writer) error {
	in, out := bufio.NewReaderSize(stdin, 64<<10), bufio.NewWriterSize(stdout, 64<<10)
	var reply []byte
	for {
		line, err := in.ReadSlice('\n')
		if err == io.EOF {
			return out.Flush()
		}
		if err != nil {
			return err
		}
		if rest, ok := bytes.CutPrefix(line, []byte(idPrefix)); ok {
			request := bytes.TrimLeft(rest, "0123456789")
			reply = append(reply[:0], line[:len(line)-len(request)]...)
			reply = append(reply, responseTo(request)...)
			if _, err := out.Write(reply); err != nil {
				return err
			}
		}
		if in.Buffered() == 0 {
			if err := out.Flush(); err != nil {
				return err
			}
		}
	}
}

func responseTo(request []byte) string {
	switch string(request) {
	case smallCall.request:
		return smallCall.response
	case initializeCall.request:
		return initializeCall.response
	case listCall.request:
		return listCall.response
	case largeCall().request:
		return largeCall().response
	}
	return `,"error":{"code":-32600,"message":"the request was altered on its way"}}` + "\n"
}
