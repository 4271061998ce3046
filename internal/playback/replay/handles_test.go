package replay

import (
	"strings"
	"testing"

	"sightglass/internal/analysis/diff"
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
		{"a counter that was just created", `{"text":"Created note 17."}`, `{"text":"Created note 42."}`, `{"id":17}`, `{"id":42}`},
		{"not a count", `{"text":"Added 3 notes."}`, `{"text":"Added 4 notes."}`, `{"id":3}`, `{"id":3}`},
		{"a short random word", `{"text":"Got eb89dc"}`, `{"text":"Got fadece"}`, `{"id":"eb89dc"}`, `{"id":"fadece"}`},
		{"the end of a URI", `{"u":"n://a/vovzxds3x"}`, `{"u":"n://a/5m10rczy2"}`, `{"uri":"n://a/vovzxds3x"}`, `{"uri":"n://a/5m10rczy2"}`},
		{"base64", `{"text":"Next is xP/hB/cuszgh4mQ=."}`, `{"text":"Next is +GYpxpudbufI2bw=."}`, `{"cursor":"xP/hB/cuszgh4mQ="}`, `{"cursor":"+GYpxpudbufI2bw="}`},
		{"not a slug", `{"best":"blue-shoes"}`, `{"best":"pink-shoes"}`, `{"id":"blue-shoes"}`, `{"id":"blue-shoes"}`},
		{"never a name", `{"files":["a.txt"]}`, `{"files":["b.txt"]}`, `{"path":"a.txt"}`, `{"path":"a.txt"}`},
	} {
		h := newHandles(Blank().With(&Step{Params: ids.Replace(c.params)}))
		h.learn(ids.Replace(c.recorded), ids.Replace(c.live), [2]diff.Clock{})
		if got := h.remap(ids.Replace(c.params)); got != ids.Replace(c.want) {
			t.Errorf("%s: got %s", c.name, got)
		}
	}
}
