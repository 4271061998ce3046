// Package readable takes a payload apart into the pieces that a person wants
// to see: text, JSON that was carried as text, images, audio and resources.
package readable

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/phrase"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// Kind is how a block is shown.
type Kind string

// The kinds of block.
const (
	Text  Kind = "text"
	JSON  Kind = "json"
	Image Kind = "image"
	Audio Kind = "audio"
	Note  Kind = "note" // our own words, about content that cannot be shown
)

// A Block is one piece of a payload.
type Block struct {
	Kind  Kind   `json:"kind"`
	Label string `json:"label"` // may be empty
	Text  string `json:"text"`  // base64 for images and audio
	Media string `json:"media"` // the media type of images and audio
}

// playable lists the media types that are only ever pixels or sound. SVG can
// hold links and scripts, so it is shown as its text.
var playable = map[string]Kind{
	"image/png": Image, "image/jpeg": Image, "image/jpg": Image, "image/gif": Image, "image/webp": Image, "image/bmp": Image, "image/avif": Image,
	"audio/wav": Audio, "audio/x-wav": Audio, "audio/wave": Audio, "audio/mpeg": Audio, "audio/mp3": Audio, "audio/ogg": Audio,
	"audio/webm": Audio, "audio/mp4": Audio, "audio/aac": Audio, "audio/flac": Audio,
}

// Arguments returns what a request asked for. Each argument that is a long
// text, such as a file's contents, gets a block of its own.
func Arguments(request jsonrpc.Message) []Block {
	params := request.Params
	if mcp.HasArguments(request.Method) {
		params = params.Get("arguments")
	}
	if !params.IsObject() {
		return value("", params)
	}
	var short []string
	var long []Block
	for name, v := range params.All() {
		if v.Type == gjson.String && (strings.Contains(v.Str, "\n") || len(v.Str) > 200) {
			long = append(long, text(name.Str, v.Str))
		} else if name.Str != "_meta" {
			short = append(short, name.Raw+":"+v.Raw)
		}
	}
	if len(short) == 0 {
		return long
	}
	return append([]Block{{Kind: JSON, Text: Indent("{" + strings.Join(short, ",") + "}")}}, long...)
}

// Result returns what a response, or a task's last status, gave back.
func Result(m jsonrpc.Message) []Block {
	result := m.Result
	if m.Kind == jsonrpc.Notification {
		result = m.Params
	}
	if result.Get("taskId").Exists() && result.Get("result").Exists() {
		result = result.Get("result")
	}
	if m.Error.Exists() {
		return value("", m.Error)
	}
	var blocks []Block
	for _, item := range result.Get("content").Array() {
		blocks = append(blocks, content("", item))
	}
	for _, item := range result.Get("contents").Array() {
		blocks = append(blocks, resource(item))
	}
	for _, message := range result.Get("messages").Array() {
		for _, item := range message.Get("content").Array() {
			blocks = append(blocks, content(message.Get("role").Str, item))
		}
	}
	if len(blocks) == 0 {
		return value("", result)
	}
	// Servers are told to repeat structured content as text, and once is enough.
	if structured := result.Get("structuredContent"); structured.Exists() && (blocks[0].Kind != JSON || blocks[0].Text != Indent(structured.Raw)) {
		blocks = append(blocks, value("Structured content", structured)...)
	}
	return blocks
}

func value(label string, v gjson.Result) []Block {
	if !v.Exists() {
		return nil
	}
	return []Block{{Kind: JSON, Label: label, Text: Indent(v.Raw)}}
}

func text(label, s string) Block {
	if trimmed := strings.TrimSpace(s); trimmed != "" && strings.ContainsAny(trimmed[:1], "{[") && json.Valid([]byte(trimmed)) {
		return Block{Kind: JSON, Label: cmp.Or(label, "JSON in a text block"), Text: Indent(trimmed)}
	}
	return Block{Kind: Text, Label: label, Text: s}
}

func content(label string, item gjson.Result) Block {
	switch kind := item.Get("type").Str; {
	case kind == "text" && item.Get("text").Type == gjson.String:
		return text(label, item.Get("text").Str)
	case (kind == "image" || kind == "audio") && item.Get("data").Exists():
		return binary(label, item.Get("mimeType").Str, item.Get("data").Str)
	case kind == "resource" && item.Get("resource").IsObject():
		return resource(item.Get("resource"))
	case kind == "resource_link":
		return Block{Kind: Text, Label: strings.TrimSpace("Link to " + item.Get("name").Str), Text: item.Get("uri").Str}
	}
	return value(label, item)[0]
}

func resource(item gjson.Result) Block {
	uri := item.Get("uri").Str
	if blob := item.Get("blob"); blob.Exists() {
		return binary(uri, item.Get("mimeType").Str, blob.Str)
	} else if body := item.Get("text"); body.Exists() {
		return text(uri, body.String())
	}
	return value(uri, item)[0]
}

func binary(label, media, encoded string) Block {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return Block{Kind: Note, Label: label, Text: "This " + cmp.Or(media, "binary") + " content is not valid base64."}
	}
	label = strings.TrimPrefix(label+", "+cmp.Or(media, "binary")+", "+phrase.Size(int64(len(data))), ", ")
	media, _, _ = strings.Cut(strings.ToLower(media), ";")
	switch kind := playable[media]; {
	case kind != "":
		return Block{Kind: kind, Label: label, Text: encoded, Media: media}
	case strings.HasPrefix(media, "text/") || strings.HasSuffix(media, "json") || strings.HasSuffix(media, "xml"):
		return text(label, string(data))
	}
	return Block{Kind: Note, Label: label, Text: "Binary content. The JSON view has it as base64."}
}

// Step describes, in a line, a message that comes between a call's request and its outcome.
func Step(m jsonrpc.Message) string {
	body := m.Params
	if m.Kind == jsonrpc.Response {
		body = m.Result
	}
	if task := body.Get("task"); task.Get("status").Exists() {
		body = task
	}
	var text string
	switch {
	case m.Method == mcp.Progress:
		text = "progress " + strings.TrimSuffix(body.Get("progress").Raw+" of "+body.Get("total").Raw, " of ") + " " + body.Get("message").String()
	case m.Method == mcp.Cancelled:
		text = "cancelled " + body.Get("reason").String()
	case m.Error.Exists():
		text = "error: " + m.Error.Get("message").String()
	case body.Get("resultType").Str == "input_required":
		text = "the server asked for input"
	case body.Get("inputResponses").Exists():
		text = "the client gave input"
	case body.Get("status").Exists():
		text = "task " + body.Get("status").String() + " " + body.Get("statusMessage").String()
	default:
		text = cmp.Or(m.Method, "answer")
	}
	return jsonrpc.Clip(strings.TrimSpace(text), 200)
}
