package jsonrpc

import "github.com/tidwall/gjson"

// Replaced returns a message with new JSON at a gjson path, if it has a value there. No other byte changes.
func Replaced(message, path, value string) string {
	old := gjson.Get(message, path)
	if !old.Exists() || old.Index == 0 {
		return message
	}
	return message[:old.Index] + value + message[old.Index+len(old.Raw):]
}
