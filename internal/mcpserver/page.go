package mcpserver

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"sightglass/internal/protocol/jsonrpc"
)

// Bounds on a reply. Sizes are bytes of JSON.
const (
	usualItems = 20
	mostItems  = 100
	pageSize   = 20_000 // of a page's items together
	maxName    = 200
	maxText    = 700
)

// paging is the part of every tool's input that picks a page.
type paging struct {
	Limit  int    `json:"limit,omitempty" jsonschema:"How many items at most: 20 by default, up to 100. A page of large items has fewer."`
	Cursor string `json:"cursor,omitempty" jsonschema:"next_cursor from the last reply, with the other arguments unchanged."`
}

// A cursor says where a page starts, in terms that newer sessions and calls do not shift.
type cursor struct {
	Tool    string `json:"t"`
	Session string `json:"s,omitempty"` // the file's name
	Index   int    `json:"i,omitempty"`
	// Time and Key are those of the first item, in a list that has the newest first.
	Time time.Time `json:"w,omitzero"`
	Key  string    `json:"k,omitempty"`
}

func (c cursor) String() string { return base64.RawURLEncoding.EncodeToString(jsonrpc.Encode(c)) }

// A page collects items until it has as many, or as much, as a reply may hold.
type page struct {
	from  cursor
	items []json.RawMessage
	next  string // the cursor of the first item that did not fit

	limit, size int
}

func (p paging) open(tool string) (*page, error) {
	if p.Limit < 0 {
		return nil, fmt.Errorf("limit must be from 1 to %d", mostItems)
	}
	opened := &page{from: cursor{Tool: tool}, items: []json.RawMessage{}, limit: min(cmp.Or(p.Limit, usualItems), mostItems)}
	if p.Cursor == "" {
		return opened, nil
	}
	text, err := base64.RawURLEncoding.DecodeString(p.Cursor)
	var c cursor
	if err != nil || json.Unmarshal(text, &c) != nil || c.Tool != tool || c.Index < 0 {
		return nil, errors.New("that is not a cursor from " + tool + ": pass its next_cursor unchanged, or none for the first page")
	}
	opened.from = c
	return opened, nil
}

// add reports whether the item fitted. The first always does.
func (p *page) add(item any, at cursor) bool {
	text := jsonrpc.Encode(item)
	if p.size += len(text); len(p.items) == p.limit || len(p.items) > 0 && p.size > pageSize {
		at.Tool, at.Session = p.from.Tool, p.from.Session
		p.next = at.String()
		return false
	}
	p.items = append(p.items, text)
	return true
}

// prefix returns as much of text as takes at most size bytes in JSON, escapes included.
func prefix(text string, size int) string {
	for text = jsonrpc.Prefix(text, size); len(jsonrpc.Encode(text)) > size+len(`""`); {
		text = jsonrpc.Prefix(text, len(text)*9/10)
	}
	return text
}

// clip is prefix, with an ellipsis if it cuts.
func clip(text string, size int) string {
	if start := prefix(text, size); len(start) < len(text) {
		return start + "…"
	}
	return text
}

// rowOrNil leaves out the row of something that is in none.
func rowOrNil(row int) *int {
	if row < 0 {
		return nil
	}
	return &row
}
