package session

import (
	"sightglass/internal/base/rawjson"
	"sightglass/internal/protocol/jsonrpc"
)

// A reader that keeps many calls can drop their texts, and get them again from
// the messages with these.

// ArgumentsOf returns Call.Arguments, given the call's request.
func ArgumentsOf(request jsonrpc.Message) string {
	var params paramsLayout
	c := rawjson.New(request.Params.Raw)
	params.scan(&c)
	return keep(params.arguments.Of(request.Params.Raw), maxArguments)
}

// ErrorOf returns Call.Error, given the response that failed a call with no task.
func ErrorOf(response jsonrpc.Message) string {
	if response.Error.Exists() {
		return keep(errorText(response.Error), maxError)
	}
	return keep(toolErrorText(response.Result), maxError)
}
