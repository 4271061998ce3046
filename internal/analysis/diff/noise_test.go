package diff

import (
	"math/rand/v2"
	"testing"
)

// surroundings are where a value turns up: alone, in a sentence, on a line of its own, and in carried JSON.
var surroundings = map[string]func(string) string{
	"alone":    func(v string) string { return `{"note":` + quoted(v) + `}` },
	"sentence": func(v string) string { return `{"note":` + quoted("The report ("+v+") has 3 rows.") + `}` },
	"line":     func(v string) string { return `{"note":` + quoted("Report\n"+v+"\nEnd") + `}` },
	"carried":  func(v string) string { return `{"note":` + quoted(`{"rows":[{"n":1},{"v":`+quoted(v)+`}]}`) + `}` },
}

func TestNoiseInText(t *testing.T) {
	for _, pair := range [][2]string{
		{"0f8fad5b-d9cb-469f-a165-70867728950e", "7c9e6679-7425-40de-944b-e07fc1f90ae7"},
		{"req_0f8fad5b-d9cb-469f-a165-70867728950e", "req_7c9e6679-7425-40de-944b-e07fc1f90ae7"},
		{"next cursor: eyJvZmZzZXQiOjIwfQ==", "next cursor: eyJvZmZzZXQiOjEwMH0="},
		{"use the token a81f3c9d2e.", "use the token 77b0e1aa04."},
		{"https://x.test/?pageToken=CiAK%2Fx91&n=2", "https://x.test/?pageToken=Zm9v.77ab&n=2"},
		{"eyJhbGciOiJub25lIn0.eyJuIjoxfQ.c2ln", "eyJhbGciOiJub25lIn0.eyJuIjoyfQ.b3Ro"},
		{"/tmp/build-aZbYcX/out.txt", "/tmp/build-Q8wE1r/out.txt"},
		{"/tmp/tmpk3j_x9ab.csv", "/private/var/folders/zz/9x_1k2/T/tmpq0wmvnzz.csv"},
		{"file:///tmp/up-x7Kq2a/a.png", "file:///var/tmp/up-9fLm0z/a.png"},
		{"/tmp/uploadXk29Lq", "/tmp/upload7bRw0z"},
		{"/tmp/pytest-of-sam/pytest-12/out", "/tmp/pytest-of-kim/pytest-13/out"},
		{`C:\Users\sam\AppData\Local\Temp\tmp4F2A\a.txt`, `C:\Users\kim\AppData\Local\Temp\tmp91BC\a.txt`},
	} {
		for where, put := range surroundings {
			if got := values(Semantic, put(pair[0]), put(pair[1])); len(got.Changes) > 0 || len(got.Ignored) != 1 {
				t.Errorf("%s: %q and %q are not one ignored field: %q, %q", where, pair[0], pair[1], Scrub(pair[0]), Scrub(pair[1]))
			}
			if got := values(Strict, put(pair[0]), put(pair[1])); len(got.Changes) != 1 {
				t.Errorf("%s: strict mode finds %v between %q and %q", where, got.Changes, pair[0], pair[1])
			}
		}
	}
}

func TestBusinessValuesInText(t *testing.T) {
	for _, pair := range [][2]string{
		{"$10.00", "$9999.00"},
		{"order 1773478800", "order 1773478801"},
		{"ORD-2026-0314", "ORD-2026-0315"},
		{"invoice 20260314-001", "invoice 20260314-002"},
		{"cus_9f8a7b6c5d", "cus_1a2b3c4d5e"},
		{"507f1f77bcf86cd799439011", "507f1f77bcf86cd799439012"},
		{"2026-03-14", "2026-04-01"},
		{"due on 2026-03-14T17:00:00Z", "due on 2026-04-01T17:00:00Z"},
		{"The meeting is at 3/14/2026, 9:00 AM", "The meeting is at 3/14/2026, 10:00 AM"},
		{"retry in 11.5s", "retry in 12.5s"},
		{"retry in 1 s", "retry in 2 s"},
		{"ready in 30 seconds", "ready in 60 seconds"},
		{"it took 3 steps", "it took 4 steps"},
		{"timeout: 500ms", "timeout: 900ms"},
		{"v1.4.2", "v2.0.0"},
		{"token: USDC", "token: WETH"},
		{"token: 1000SHIB", "token: 1000PEPE"},
		{"token 0x6b175474e89094c44da9", "token 0xa0b86991c6218b36c1d1"},
		{"used tokens: 123456", "used tokens: 123457"},
		{"cursor: pointer", "cursor: default"},
		{"call us at 1415555012", "call us at 1415555013"},
		{"+1-415-555-0123", "+1-415-555-0124"},
		{"won 21:19", "won 21:17"},
		{"open 9:00 AM", "open 10:00 AM"},
		{"duration: 00:03:25", "duration: 00:04:10"},
		{"00:11:22:33:44:55", "00:11:22:33:44:56"},
		{"aa:bb:cc:10:20:30", "aa:bb:cc:10:20:31"},
		{"main.go:10:20:30", "main.go:10:20:31"},
		{"2026-03-14 09:00:00,199,EUR", "2026-03-14 09:00:00,299,EUR"},
		{"2026-03-14 09:00:00 -2500", "2026-03-14 09:00:00 -2600"},
		{"2026-03-14 09:00:00 2050 units", "2026-03-14 09:00:00 2051 units"},
		{"At 2026-03-14T09:00:00Z it cost 10", "At 2026-03-15T10:00:00Z it cost 11"},
		{"/tmp/build-aZbYcX/a.txt", "/tmp/build-Q8wE1r/b.txt"},
		{"/tmp/report.pdf", "/tmp/undefined"},
		{"/tmp/build-aZbYcX/a.txt", "/tmp/undefined/a.txt"},
		{"/tmp/up-1/a.png", "/tmp/up-2/a.png"},
		{"0f8fad5b-d9cb-469f-a165-70867728950e", "00000000-0000-0000-0000-000000000000"},
		{"0f8fad5b-d9cb-469f-a165-70867728950e", "01JP3MEKJB5F7S7102GKEGX9MY"},
		{"0f8fad5b-d9cb-469f-a165-70867728950e", "7C9E6679-7425-40DE-944B-E07FC1F90AE7"},
		{"0f8fad5b-d9cb-469f-a165-70867728950e", "12345678-1234-1234-1234-123456789012"},
		{"/srv/tmp/a1", "/srv/tmp/b2"},
		{"/home/sam/report-1.txt", "/home/sam/report-2.txt"},
	} {
		for where, put := range surroundings {
			if got := values(Semantic, put(pair[0]), put(pair[1])); len(got.Changes) != 1 {
				t.Errorf("%s: %q and %q are not one change: %q, %q", where, pair[0], pair[1], Scrub(pair[0]), Scrub(pair[1]))
			}
		}
	}
}

func TestWhatAKeySays(t *testing.T) {
	for _, c := range []struct {
		keys          []string
		before, after string
		noise         bool
	}{
		{[]string{"duration", "lapTime"}, `"00:03:25"`, `"00:04:10"`, false},
		{[]string{"cursor", "nextCursor", "next_page_token", "NextToken", "endCursor", "accessToken"}, `"b2Zmc2V0OjIw"`, `"c2Vlazo3NzEx"`, true},
		{[]string{"precursor", "token", "state", "nextCursor"}, `"abc"`, `"xyz"`, false},
		{[]string{"elapsed_ms", "latency"}, "12", "90000", false},
		{[]string{"token", "uploadToken", "csrftoken"}, `"a81f3c9d2e"`, `"77b0e1aa04"`, true},
		{[]string{"token", "baseToken"}, `"1000SHIB"`, `"1000PEPE"`, false},
		{[]string{"token", "maxTokens", "time"}, "100", "200", false},
		{[]string{"elapsed_ms", "took", "latencyMs", "executionTime"}, "12.5", "7", true},
		{[]string{"duration_ms", "timeoutMs", "responseCode"}, "200", "500", false},
		{[]string{"request_id", "traceId"}, `"af4a5734dac3699c"`, `"b98c7c24c4bd1ecf"`, true},
		{[]string{"request_id"}, `"REQ-1001"`, `"REQ-1002"`, false},
		{[]string{"id"}, `"01JG2JN2NB9H4FYPG2761BVMTN"`, `"01JP3MEKJB5F7S7102GKEGX9MY"`, true},
		{[]string{"text"}, `"3 rows in 6.4 ms (took 2s)"`, `"3 rows in 71 ms (took 1.25 seconds)"`, true},
		{[]string{"nextCursor"}, `"abc"`, "null", false},
	} {
		for _, key := range c.keys {
			got := values(Semantic, `{"`+key+`":`+c.before+`}`, `{"`+key+`":`+c.after+`}`)
			if len(got.Ignored) != btoi(c.noise) || len(got.Changes) != btoi(!c.noise) {
				t.Errorf("%s from %s to %s: %+v", key, c.before, c.after, got)
			}
		}
	}
}

func TestRandomDrawsAreSeldomTakenForChosenNames(t *testing.T) {
	const draws, lower = 5000, "abcdefghijklmnopqrstuvwxyz0123456789"
	lots := rand.New(rand.NewPCG(1, 2))
	for alphabet, size := range map[string]int{lower + "ABCDEFGHIJKLMNOPQRSTUVWXYZ": 6, lower + "_": 8, "0123456789abcdef": 8} {
		draw := func() string {
			name := []byte("/tmp/job-")
			for range size {
				name = append(name, alphabet[lots.IntN(len(alphabet))])
			}
			return string(name)
		}
		alike := 0
		for range draws {
			alike += btoi(!DrawnApart(draw(), draw()))
		}
		if t.Log(alike); alike > draws/500 {
			t.Errorf("%d of %d pairs of %d characters from %s seem chosen", alike, draws, size, alphabet)
		}
	}
}
