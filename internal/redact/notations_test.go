package redact

import "testing"

// notations are texts in which «…» marks what must go, and all else must stay.
var notations = []string{
	"passwords:\n  - «hunter22»\n  - «zebra123»\nports:\n  - port8080",
	"api_key:\n  secure: «" + noise + "»\nname: shop2024",
	"[secrets]\nstripe = «" + noise + "»\n[server]\nhost = db1234",
	`API_KEYS = {"prod": "«` + noise + `»"}`,
	"12\tpassword: «swordfish»\n13\tport: 5432",
	"conf.yml:12:password: «swordfish»",
	"+  - name: DB_PASSWORD\n+    value: «hunter22»",
	"DB_PASSWORD=«x(Q7,k;Z2@m»\nPORT=80",
	"ENV DB_PASSWORD «swordfish»",
	"machine example.invalid\n  login sam\n  password «garden»",
	"<dt>Password</dt><dd>«hunter22»</dd>",
	"<tr><th>user</th><th>password</th></tr>\n<tr><td>sam</td><td>«hunter22»</td></tr>",
	"┃ user ┃ password ┃\n┡━━━━━━╇━━━━━━━━━━┩\n│ sam  │ «hunter22» │",
	"COPY users (name, password) FROM stdin;\nsam\t«hunter22»\n\\.",
	"user,sam\npassword,«hunter22»",
	`Map("password" -> "«hunter22»")`,
	`public string Password { get; set; } = "«hunter22»";`,
	`let password = r#"«hunter22»"#;`,
	`await page.fill('input[name="password"]', '«swordfish»');`,
	`fill_in "Password", with: "«swordfish»"`,
	"Content-Disposition: form-data; name=\"password\"\r\n\r\n«hunter22»\r\n--boundary",
	"gh secret set API_KEY --body «hunter22»",
	"aws ssm put-parameter --name /prod/db/password --value «hunter22»",
	"openssl enc -aes-256-cbc -k «hunter22» -in a.txt",
	"lftp -u sam,«hunter22» example.invalid",
	"sqlplus sam/«hunter22»@orcl",
	"ALERT_WEBHOOK_URL=https://chat.example.invalid/in/«" + noise + "»",
	"https://api.example.invalid/apikey/«" + noise + "»/items",
	`{"args":["-u","root","-p","«Fludunepel_45z»"]}`,

	`{"dependencies":{"cookie":"1","js-tokens":"next"},"scripts":{"test:auth":"vitest auth2"}}`,
	`'password' => 'required|min:8',`,
	`password = getSecret("database2")`,
	"Authorization: granted", `{"authorization":"revoked"}`,
	`Challenge with Bearer realm=\"api\".`,
	"secrets:\n  - db_password2\n  - tls_key",
	"https://example.invalid/tools/tree/3f786850e387550fdab836ed7e6dc881de23001b/mcp",
}

func TestNotations(t *testing.T) { checkText(t, New(Rules{}), notations...) }

// A payload limit or a read can cut a text anywhere.
func TestNotationsCutAnywhere(t *testing.T) {
	r := New(Rules{})
	for _, marked := range notations {
		text, _ := split(marked)
		for i := range len(text) {
			r.String(text[:i])
			r.String(text[i:])
		}
	}
}

func TestAPasswordAfterAShortFlag(t *testing.T) {
	if got := New(Rules{}).Args([]string{"server", "-p", "Zebra-4821", "-p", "8080"}); got[2] != Marker || got[4] != "8080" {
		t.Errorf("got %q", got)
	}
}

func TestASecretSeenOnceGoesWhereverItTurnsUp(t *testing.T) {
	r := New(Rules{Key: PassingKey})
	var hashes []string
	for _, marked := range []string{
		`{"note":"try «zebra123»","password":"«zebra123»","old_password":"«postgres»"}`,
		`{"text":"«zebra123» was refused by postgres_query on postgres"}`,
	} {
		in, want := split(marked)
		if got := redactJSON(t, r, in); got != want {
			t.Fatalf("\n got %s\nwant %s", got, want)
		}
		for _, removal := range r.Removed() {
			hashes = append(hashes, removal.Hash)
		}
	}
	if hashes[0] != hashes[1] || hashes[0] != hashes[3] || hashes[0] == hashes[2] || !Comparable(hashes[0], hashes[2]) {
		t.Errorf("only equal secrets have equal hashes: %q", hashes)
	}
}

func TestTheReasonIsTheNameThatGaveAValueAway(t *testing.T) {
	r := New(Rules{})
	redactJSON(t, r, `{"name":"password","value":"zebra123"}`)
	if got := r.Removed(); len(got) != 1 || got[0].Kind != KindField || got[0].Name != "password" {
		t.Errorf("got %+v", got)
	}
}
