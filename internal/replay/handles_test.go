package replay

import (
	"strings"
	"testing"
)

func TestHandlesAreRemappedAndNamesAreNot(t *testing.T) {
	ids := strings.NewReplacer(
		"$A", "aaaaaaaa-1111-4111-8111-111111111111", "$B", "bbbbbbbb-2222-4222-8222-222222222222",
		"$C", "cccccccc-3333-4333-8333-333333333333", "$D", "dddddddd-4444-4444-8444-444444444444")
	for _, c := range []struct{ name, recorded, live, params, want string }{
		{"a UUID anywhere", `{"r":{"x":"$A"}}`, `{"r":{"x":"$B"}}`, `{"uri":"notes://$A/body"}`, `{"uri":"notes://$B/body"}`},
		{"an id in prose", `{"text":"Opened ticket 17."}`, `{"text":"Opened ticket 42."}`, `{"ticketId":17,"limit":17}`, `{"ticketId":42,"limit":17}`},
		{"a cursor in JSON text", `{"text":"{\"nextCursor\":\"b2s=\"}"}`, `{"text":"{\"nextCursor\":\"eHk=\"}"}`, `{"cursor":"b2s="}`, `{"cursor":"eHk="}`},
		{"a short word under an id's key", `{"handle":"h1"}`, `{"handle":"h7"}`, `{"handle":"h1","tag":"h1"}`, `{"handle":"h7","tag":"h1"}`},
		{"a key", `{"by":{"$A":{"n":1},"$B":{"n":2}}}`, `{"by":{"$D":{"n":2},"$C":{"n":1}}}`, `{"id":"$A"}`, `{"id":"$C"}`},
		{"a list in another order", `{"r":{"l":[{"id":1,"n":"a"},{"id":2,"n":"b"}]}}`, `{"r":{"l":[{"n":"b","id":8},{"n":"a","id":9}]}}`, `{"id":1}`, `{"id":9}`},
		{"not another thing in its place", `{"r":{"l":[{"id":"$A","n":"a"},{"id":"$B","n":"b"}]}}`, `{"r":{"l":[{"id":"$C","n":"z"},{"id":"$D","n":"b"}]}}`, `{"id":"$A"}`, `{"id":"$A"}`},
		{"nor on another line", `{"text":"$A milk\n$B eggs"}`, `{"text":"$C taxes\n$D eggs"}`, `{"a":"$A","b":"$B"}`, `{"a":"$A","b":"$D"}`},
		{"not one that has only moved", `{"l":["$A","$B"]}`, `{"l":["$B","$A"]}`, `{"id":"$A"}`, `{"id":"$A"}`},
		{"never a name", `{"files":["a.txt"]}`, `{"files":["b.txt"]}`, `{"path":"a.txt"}`, `{"path":"a.txt"}`},
	} {
		h := newHandles(nil)
		h.learn(ids.Replace(c.recorded), ids.Replace(c.live))
		if got := h.remap(ids.Replace(c.params)); got != ids.Replace(c.want) {
			t.Errorf("%s: got %s", c.name, got)
		}
	}
}
