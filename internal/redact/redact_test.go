package redact

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// Fake secrets are joined from parts, so that scanners leave this file alone.
const (
	noise   = "q7Zk2Lm9Xw4Rt6Yb1Nc8Vd3Fg5Hj0PsA"
	keyLine = "MIIEvQ" + noise + "IBADANBgkqhkiG9w0BAQEFAASC"
	begin   = "-----BEGIN RSA " + "PRIVATE KEY-----"
	finish  = "-----END RSA " + "PRIVATE KEY-----"
)

var shaped = map[string]string{
	"OpenAI":         "sk-" + "proj-" + noise + "_" + noise,
	"Anthropic":      "sk-" + "ant-api03-" + noise + "-" + noise,
	"Stripe":         "sk_" + "live_" + noise,
	"ElevenLabs":     "sk_" + noise + noise,
	"Google":         "AI" + "za" + noise + "x-_",
	"Hugging Face":   "hf" + "_" + noise + "ab",
	"GitHub":         "gh" + "p_" + noise + "abcd",
	"GitHub app":     "gh" + "s_" + noise + "abcd",
	"GitHub fine":    "github" + "_pat_11ABC_" + noise,
	"GitLab":         "gl" + "pat-" + noise,
	"Slack":          "xo" + "xb-1234567890-1234567890-" + noise,
	"Slack rotating": "xo" + "xe.xo" + "xp-1-" + noise,
	"AWS":            "AK" + "IA" + "Q7ZK2LM9XW4RT6YB",
	"AWS session":    "AS" + "IA" + "Q7ZK2LM9XW4RT6YB",
	"JWT":            "ey" + "JhbGciOiJIUzI1NiJ9.ey" + "JzdWIiOiIxIn0." + noise,
	"PEM":            begin + "\n" + keyLine + "\n" + finish,
}

func quote(s string) string {
	raw, _ := json.Marshal(s)
	return string(raw)
}

func redactJSON(t failer, r *Redactor, src string) string {
	out, _, err := r.JSON([]byte(src))
	if err != nil || !json.Valid(out) {
		t.Fatalf("%s became %s, %v", src, out, err)
	}
	return string(out)
}

// split reads a case in which «…» marks what must be redacted.
func split(marked string) (in, want string) {
	return strings.NewReplacer("«", "", "»", "").Replace(marked), regexp.MustCompile(`(?s)«.*?»`).ReplaceAllString(marked, Marker)
}

// checkText tries each case as a line of text, and as a string in JSON.
func checkText(t *testing.T, r *Redactor, cases ...string) {
	t.Helper()
	for _, marked := range cases {
		in, want := split(marked)
		r.known.forget(r.known.seen) // each case stands alone
		if got := r.String(in); got != want {
			t.Errorf("text\n  in %q\n got %q\nwant %q", in, got, want)
		} else if got := redactJSON(t, r, `{"text":`+quote(in)+`}`); got != `{"text":`+quote(want)+`}` {
			t.Errorf("in JSON\n got %s\nwant %s", got, quote(want))
		}
	}
}

// checkJSON tries each case as JSON, and as JSON carried in a text block.
func checkJSON(t *testing.T, r *Redactor, cases ...string) {
	t.Helper()
	for _, marked := range cases {
		in, want := split(marked)
		r.known.forget(r.known.seen)
		if got := redactJSON(t, r, in); got != want {
			t.Errorf("JSON\n got %s\nwant %s", got, want)
		}
	}
	checkText(t, r, cases...)
}

func TestSecretKeysInAnyCaseAndJoiningStyle(t *testing.T) {
	for key := range strings.FieldsSeq(`password PASSWORD PaSsWoRd db_password newPassword password2 passwd pwd PGPASSWORD
		api_key apiKey API-KEY APIKey x-api-key api.key apikey client_secret secretKey SECRET_KEY_BASE aws_secret_access_key
		token Token accessToken refresh-token GITHUB_TOKEN authtoken backend_token Authorization Proxy-Authorization AuTh
		Set-Cookie private_key privateKeyPem passphrase credentials STRIPE_KEY authorization_code DB_PASS`) {
		checkJSON(t, New(Rules{}), `{"a":{"`+key+`":"«open sesame»","b":1}}`)
	}
}

func TestLookAlikeKeysStay(t *testing.T) {
	for key := range strings.FieldsSeq(`max_tokens maxTokens MAX_TOKENS progressToken PROGRESS_TOKEN nextPageToken next_page_token
		NextToken nextForwardToken continuationToken $skiptoken syncToken cursor nextCursor tokenizer token_type tokens key
		sortKey cache_key idempotencyKey publicKey keyboard monkey author bypass compass secretary secretName token_id
		token_address has_password passwordless private_key_id sha`) {
		checkJSON(t, New(Rules{}), `{"a":{"`+key+`":"`+noise+`"}}`)
	}
}

func TestDoubtfulKeysHideOnlyGeneratedValues(t *testing.T) {
	for key := range strings.FieldsSeq(`stripeKey openai_key TOKEN_GITHUB api_key_work password_policy token_endpoint`) {
		checkJSON(t, New(Rules{}),
			`{"`+key+`":"«`+noise+`»"}`,
			`{"`+key+`":"https://example.com/`+noise+`"}`,
			`{"`+key+`":"123e4567-e89b-12d3-a456-426614174000"}`,
			`{"`+key+`":"strict"}`)
	}
}

func TestValuesInJSON(t *testing.T) {
	checkJSON(t, New(Rules{}),
		`{"credentials":{"user":"«sam»","keys":["«a»","«b»"],"ok":true}}`,
		`{"secret":{"description":"«db»","data":"«abc»"}}`,
		`{"pass\u0077ord":"«a\"b\\»"}`,
		`{"headers":[{"name":"X-Api-Key","value":"«abc»"},{"value":"json","name":"Accept"}]}`,
		`{"token":{"value":"«abc»","expires":"soon"},"auth":{"type":"basic","key":"«abc»"}}`,
		`{"headers":[["X-Api-Key","«abc»"]],"allow":["X-Api-Key","X-Id"],"required":["password","user"]}`,
		`{"args":["--token","«abc»","--port","80"]}`,
		`{"«`+shaped["GitHub"]+`»":1}`,
		`{"token":"","apiKey":"${API_KEY}","password":null,"Authorization":"Bearer undefined"}`,
		`{"max_tokens":100,"token":50256,"pwd":"/srv/app"}`,
	)
	got := redactJSON(t, New(Rules{}), `{"password":123,"otp":123456,"token":12345678901}`)
	if want := `{"password":"[REDACTED]","otp":"[REDACTED]","token":"[REDACTED]"}`; got != want {
		t.Errorf("numbers: got %s", got)
	}
}

func TestSchemasStay(t *testing.T) {
	checkJSON(t, New(Rules{}),
		`{"inputSchema":{"properties":{"password":{"type":"string","minLength":8,"description":"Your password"}},"required":["password"]}}`,
		`{"schema":{"properties":{"credentials":{"type":"object","properties":{"secret":{"type":"string"}}}}}}`,
		`{"parameters":{"password":{"type":"string","description":"Your password"}}}`,
		`{"inputRequests":{"password":{"method":"elicitation/create","params":{"message":"Sign in"}}}}`,
		`{"inputSchema":{"properties":{"api_key":{"type":"string","default":"«abc»"}}}}`,
		`{"properties":{"password":"«abc»"}}`,
	)
}

func TestImageDataStays(t *testing.T) {
	image := strings.Repeat("iVBORw0K", 16) + "/" + shaped["AWS"] + "+AI" + "za" + noise + "=="
	checkJSON(t, New(Rules{}), `{"type":"image","data":"`+image+`"}`, `{"blob":"`+image+`"}`, `{"src":"data:image/png;base64,`+image+`"}`)
}

func TestKnownShapesAnywhere(t *testing.T) {
	for name, secret := range shaped {
		t.Run(name, func(t *testing.T) {
			s := "«" + secret + "»"
			checkText(t, New(Rules{}), s, "use "+s+" here", "("+s+")", "x="+s+"&y=1", "é\n"+s+"\n", "\x1b[31m"+s+"\x1b[0m", "a%20"+s)
		})
	}
}

func TestSecretsInText(t *testing.T) {
	checkText(t, New(Rules{}),
		"Authorization: «Bearer abc.def»", "authorization: «Basic c2FtOnB3»\nAccept: */*", "sent Bearer «abc123def».",
		"sent bearer «12|"+noise+"»", "Cookie: «sid=abc; theme=dark»",
		"postgres://sam:«hunter2»@db/app", "redis://:«p@ss:w»@db:6379", "amqp://sam:«ab/cd+e»@mq/host", "https://«"+noise+"»@sentry.example/1",
		"https://x.example/?access_token=«abc123»&page=2", "https://x.example/?key=«"+noise+"»",
		"https://hooks.slack.com/services/«T000/B000/"+noise+"»",
		"DB_PASSWORD=«it's»\nPORT=80", `export API_KEY="«two words»"`, "Server=db;Password=«abc»;Database=app",
		"db:\n  password: «swordfish»\n  port: 5432", "logging in with password: «swordfish»", "API key: «abc123»",
		"{'password': '«abc»', 'user': 'sam'}", "{ token: '«abc»' }", "password=b'«abc»'", `Config { secret: Some("«abc»") }`,
		"\x1b[3mpassword\x1b[0m\x1b[2m=\x1b[0m«abc»\x1b[0m port=80", "<password>«abc»</password>",
		"a:\n  password: |-\n    «one\n    two»\n  port: 1", "{'secrets': ['«a»', '«b»'], 'n': 1}", "PASSWORD=«Summer(2024)»",
		"curl -u sam:«hunter2» https://x.example", "sent Basic «c2FtOmh1bnRlcjI=»", "with Bearer «mysecrettoken» now",
		"run --token «abc123» --verbose", "run --key=«abc123»", "TOKEN_GITHUB=«"+noise+"»",
		`got {"a":{"password":"«abc»"}} back`, `cut {"password":"«abc»`, `{\"password\":\"«abc»\"}`,
		"«"+begin+"\n"+keyLine+"»",
	)
}

func TestLookAlikesInTextStay(t *testing.T) {
	checkText(t, New(Rules{}),
		"task-1234567890123456789 risk-assessment-for-2024", "sk-learn-tutorial-2024-v2", "hf_hub_download npm_config_registry",
		"Use a Bearer token. Bearer authentication is bearer token-based.", `WWW-Authenticate: Bearer realm="api"`, "Bearer ${TOKEN}",
		"Basic usage and Basic Authentication", "password=argv[2]", "curl -u $USER:$PASS https://x.example",
		"Invalid password: try again", "Missing secret: DB_PASSWORD", "password: string;", "token = getToken()", "if password == other",
		"const apiKey = process.env.API_KEY", "{ password: password, a: 1 }", "Unexpected token: }", "max_tokens=4096 token: 12",
		"--- PASS: TestLogin (0.00s)", "http://auth:8080/login", "PWD=/srv/app", "surveyJsonSchema.properties.name",
		"http://localhost:3000/@scope/pkg", "http://host:80?to=sam@example.com", "http://[::1]:80?to=sam@example.com", "ssh://git@example.com:22/r",
		"file://C:/Users/sam@example.com", "postgres://sam:${PASSWORD}@db", "ASIAN MARKETS", "commit 3f786850e387550fdab836ed7e6dc881de23001b",
		"-----BEGIN PUBLIC KEY-----\n"+keyLine+"\n-----END PUBLIC KEY-----", "It starts with "+begin+" and so on",
	)
}

func TestEnvironmentValuesWhereverTheyTurnUp(t *testing.T) {
	r := New(Rules{Env: []string{
		"NOTES_TOKEN=plain words here", `DB_PASS=a"b/c&d1`, "PIN_SECRET=4821", "DATABASE_URL=postgres://sam:p%40ssw0rd@db",
		"HEADERS=Authorization: Bearer zebra123", "API_KEY_WORK=" + noise,
		"USE_AUTH=true", "LOG_LEVEL=verbose", "TOKEN_LIMIT=4096", "PWD=/srv/app", "EMPTY_TOKEN=", "GOOGLE_APPLICATION_CREDENTIALS=" + t.TempDir(),
	}})
	checkText(t, r, "x«plain words here»y", "q=«plain+words+here»", "/«plain%20words%20here»", `«a"b/c&d1»`, "pin «4821», not 148210",
		"refused «p@ssw0rd»", "«zebra123»", "«"+noise+"»", "true verbose 4096 /srv/app")
	checkJSON(t, r, `{"«zebra123»":1}`)
	if got := redactJSON(t, r, `{"id":4821,"result":{"n":4821}}`); got != `{"id":4821,"result":{"n":"[REDACTED]"}}` {
		t.Errorf("the id must stay, and the value go: %s", got)
	}
}

func TestArguments(t *testing.T) {
	var in, want []string
	for _, marked := range []string{
		"server", "--api-key", "«first one»", "--password=«two (words)»", "-e", "DB_PASSWORD=«a b,c=d»", "-e", "GITHUB_TOKEN",
		"--header", "Authorization: «Bearer abc123»", "postgres://sam:«hunter2»@db", "--max-tokens", "100", "--token", "${TOKEN}",
		"--disable-auth", "index.js", "--token-file", "/run/t", "--auth=false", "--password", "--verbose",
	} {
		a, b := split(marked)
		in, want = append(in, a), append(want, b)
	}
	r := New(Rules{})
	if got := r.Args(in); !slices.Equal(got, want) {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
	checkText(t, r, "later «first one», «two (words)» and «hunter2»")
}

func TestCustomFieldsAndPatterns(t *testing.T) {
	r := New(Rules{Fields: []string{"patient_id"}, Patterns: []*regexp.Regexp{regexp.MustCompile(`ACME-\d+`), regexp.MustCompile(`\d{16}|z*`)}})
	checkJSON(t, r, `{"PatientID":"«p1»","patient":"p1","note":"see «ACME-42»","«ACME-7»":1}`)
	checkText(t, r, "patient-id=«p1»")
	if got := redactJSON(t, r, `{"card":4000000000000002}`); got != `{"card":"[REDACTED]"}` {
		t.Errorf("a number that matches a pattern: %s", got)
	}
}

func TestHomePaths(t *testing.T) {
	for _, c := range []struct{ home, in, want string }{
		{"", "/home/sam/a", "/home/sam/a"},
		{"/", "/home/sam/a", "/home/sam/a"},
		{"/home/sam/", "/home/sam/a:/home/sam /home/samantha /mnt/home/sam", "~/a:~ /home/samantha /mnt/home/sam"},
		{"/home/sam", `{"/home/sam/a":"file:///home/sam/b"}`, `{"~/a":"file://~/b"}`},
		{`C:\Users\sam`, `C:\Users\sam\a C:/Users/sam/b 'C:\\Users\\sam\\c'`, `~\a ~/b '~\\c'`},
	} {
		if got := redactJSON(t, New(Rules{Home: c.home}), quote(c.in)); got != quote(c.want) {
			t.Errorf("home %q: got %s, want %q", c.home, got, c.want)
		}
	}
}

func TestPrivateKeyOverSeveralLines(t *testing.T) {
	for _, format := range []string{"%", "[db] %", `{"msg":"%"}`, `  '%\n' +`} {
		var lines Lines
		r, out := New(Rules{}), ""
		for _, line := range []string{begin, "Proc-Type: 4,ENCRYPTED", "", keyLine, keyLine, "Zk2Lm9Xw", finish, keyLine[:24]} {
			next, _ := lines.Next(r, []byte(strings.Replace(format, "%", line, 1)))
			out += string(next) + "\n"
		}
		if strings.Count(out, "Zk2Lm9Xw") != 1 || !strings.Contains(out, keyLine[:24]) || strings.Contains(out, noise) {
			t.Errorf("only the line after the key may stay:\n%s", out)
		}
	}
}

func TestRequestStateIsHashedSoThatRoundsStillLink(t *testing.T) {
	r := New(Rules{})
	state := func(member, value string) string {
		_, after, _ := strings.Cut(redactJSON(t, r, `{"`+member+`":{"requestState":"`+value+`"}}`), "requestState")
		return after
	}
	if a := state("result", "one"); a != state("params", "one") || a == state("params", "two") || strings.Contains(a, "one") {
		t.Errorf("state became %s", a)
	}
	if got := r.String(`{"params":{"requestState":"opaque","cut`); strings.Contains(got, "opaque") {
		t.Errorf("in a message that is cut short: %s", got)
	}
}

func TestKindsAreNamed(t *testing.T) {
	_, kinds, _ := New(Rules{}).JSON([]byte(`{"password":"abc","b":"` + shaped["AWS"] + `","token":"def"}`))
	if !slices.Equal(kinds, []string{KindField, "aws-key"}) {
		t.Errorf("kinds = %q", kinds)
	}
}

// hostile are near misses which, repeated, would make a careless search quadratic.
var hostile = []string{
	"TOKEN_X=", "TOKEN_X=" + noise, "token=", "token:['", "token: a(", "a://b:c/", `{"a":`, "</password>", "eyJ", "sk-", "curl -u ",
	`\`, `"`, `token=\"`, `--token '`, "-", "ghp_", "xoxb-", "ghs_.", "Bearer a|", "Basic A", begin, "\x1b[0m", "token: |\n", `{"secret":{`, `{"a":"{\"`, "Cookie: a(=",
	"secrets:\n", " secrets:\n  - a\n", "<tr><th>password</th>", "password<b>", "name=password (", "fill('password", "login a password ", "│ password ",
}

func TestRepetitiveTextIsNotReadAgainAndAgain(t *testing.T) {
	for _, unit := range hostile {
		done := make(chan struct{})
		go func() {
			defer close(done)
			New(Rules{}).String(strings.Repeat(unit, 1<<20/len(unit)) + "!")
		}()
		select {
		case <-done:
		case <-time.After(30 * time.Second):
			t.Fatalf("%q, repeated, hangs", unit)
		}
	}
}

func TestNestingIsBounded(t *testing.T) {
	for depth, want := range map[int]error{MaxDepth: nil, MaxDepth + 1: ErrDepth} {
		if _, _, err := New(Rules{}).JSON([]byte(strings.Repeat("[", depth) + strings.Repeat("]", depth))); !errors.Is(err, want) {
			t.Errorf("depth %d: %v", depth, err)
		}
	}
}
