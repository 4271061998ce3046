package fuzz

import (
	"cmp"
	"errors"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"sightglass/internal/analysis/lint"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/schema"
	"sightglass/internal/relay/bridge"
)

// A Kind is a sort of finding.
type Kind string

// The kinds of finding.
const (
	Crash        Kind = "crash"
	Hang         Kind = "hang"
	InvalidReply Kind = "invalid-reply"
	Accepted     Kind = "accepted-invalid-input"
)

func (k Kind) fatal() bool { return k == Crash || k == Hang }

// rank orders kinds, from 0 for the worst.
func (k Kind) rank() int { return slices.Index([]Kind{Crash, Hang, InvalidReply, Accepted}, k) }

// A fault is what went wrong in one trial.
type fault struct {
	kind    Kind
	problem string // a sentence
	// topic is the same for two faults of one tool that have one cause. A crash or a hang has none.
	topic  string
	stderr []string
}

// A tool is what its definition says.
type tool struct {
	input, output *schema.Schema // either may be nil
	readOnly      bool
}

func toolOf(definition gjson.Result) tool {
	read := func(member string) *schema.Schema {
		if s := definition.Get(member); s.IsObject() {
			return schema.Read(s.Raw)
		}
		return nil
	}
	return tool{read("inputSchema"), read("outputSchema"), definition.Get("annotations.readOnlyHint").Type == gjson.True}
}

// mismatch returns how arguments certainly fail a schema, or nil. A variable could be anything.
func mismatch(s *schema.Schema, arguments string) *schema.Mismatch {
	if s == nil {
		return nil
	}
	m, _ := errors.AsType[*schema.Mismatch](s.Validate(cmp.Or(arguments, "{}"), "${"))
	return m
}

// cutOff reports whether a reply is the bridge's word that a remote server has gone.
func cutOff(reply jsonrpc.Message) bool {
	cause := bridge.Cause(reply.Error.Get("data.cause").Str)
	return cause == bridge.Cut || cause == bridge.Refused || cause == bridge.Unreachable
}

// judge returns what is wrong with the reply to a call. With strict, success is wrong if the arguments are invalid.
func (t tool) judge(c call, reply jsonrpc.Message, strict bool) (faults []fault) {
	if flaw := lint.ReplyFlaw(reply, c.method, t.output); flaw != "" {
		faults = append(faults, fault{kind: InvalidReply, problem: "The server sent " + flaw + ".", topic: flaw})
	}
	if data := reply.Error.Get("data"); bridge.Cause(data.Get("cause").Str) == bridge.BadStatus && data.Get("status").Int() >= http.StatusInternalServerError {
		faults = append(faults, fault{kind: InvalidReply, problem: reply.Error.Get("message").Str, topic: string(bridge.BadStatus)})
	}
	if strict && reply.Result.IsObject() && !reply.Error.Exists() && reply.Result.Get("isError").Type != gjson.True {
		if m := mismatch(t.input, c.arguments); m != nil {
			faults = append(faults, fault{kind: Accepted, problem: "The call succeeded, although " + m.Error() + ".", topic: m.Path})
		}
	}
	return faults
}
