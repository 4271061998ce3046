package redact

import (
	"slices"
	"strings"
	"testing"
)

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
	": 1700000000:0;mysql -uroot -p«hunter22»",
	"curl -fsSu sam:«hunter22» https://example.invalid",
	"db:\n  password: &main «hunter22»\n  secret: !!str «zebra123»",
	"A temporary password is generated for root@localhost: «hunter22»",
	`$p = ConvertTo-SecureString "«hunter22»" -AsPlainText`,
	`val dbPassword: String by lazy { "«hunter22»" }`,
	`ENV.fetch("REDIS_PASSWORD") { "«hunter22»" }`,
	`$cfg['controlpass'] = '«hunter22»';`,
	"username sam secret 0 «hunter22»",
	"cannot reach sam/«hunter22»@db:1521/orcl",
	"stats auth admin:«hunter22»",
	`DriverManager.getConnection(url(1, 2), user, "«hunter22»");`,
	`new PDO('mysql:host=db', 'shop', '«hunter22»');`,
	`jwt.sign({ id: 1, name: "a,b" }, '«hunter22»')`,
	"Driver={x};Uid=sa;Pwd={«Elk;4}}pond»};",

	`{"dependencies":{"cookie":"1","js-tokens":"next"},"scripts":{"test:auth":"vitest auth2"}}`,
	`'password' => 'required|min:8',`,
	`password = getSecret("database2")`,
	"Authorization: granted", `{"authorization":"revoked"}`,
	`Challenge with Bearer realm=\"api\".`,
	"secrets:\n  - db_password2\n  - tls_key",
	"https://example.invalid/tools/tree/3f786850e387550fdab836ed7e6dc881de23001b/mcp",
	`<a accesskey="n" href="x">`,
	"SECStatus PK11_CheckSSOPassword(PK11SlotInfo *slot, char *ssopw);",
	"int xmlSecAppAdoptKey(xmlSecKeysMngrPtr mngr,",
	`def sign(private_key: "_DSAPrivateKey", data):`,
	`id_token["nonce"] = nonce`,
	`x in ('authorization_code', 'openid')`,
	`Token: "#d8dee9",`,
	"pwd: 2.7-",
	`ROLE_PASSWORD_TEXT:'password text',`,
	`f"Uid={user};Pwd={password};"`,
	`socket.connect(host, port, "utf8")`,
	`password = form["login-field-two"]`,
	"the password is case-sensitive", "a password is cryptographically", `bypass = "cache2024"`,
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

func TestAPassphraseBesideAnExplicitName(t *testing.T) {
	for _, notation := range []string{
		`define( 'DB_PASSWORD', '@@' );`, `ALTER ROLE app WITH LOGIN ENCRYPTED PASSWORD '@@';`, "- name: DB_PASSWORD\n  value: @@\n",
		`os.getenv("DB_PASSWORD", "@@")`, `#define WIFI_PASS "@@"`, `storePassword '@@'`, "requirepass @@", "keytool -storepass @@",
		`<property name="hibernate.connection.password">@@</property>`, `let password = String::from("@@");`,
		`smtp.login("bot@example.invalid", "@@")`, `get(url, auth=("admin", "@@"))`, `command: ["redis-server", "--requirepass", "@@"]`,
		"CREATE USER sam IDENTIFIED BY @@;", "Config{User:app Password:@@ Host:db}", `$cfg['controlpass'] = '@@';`, "passwords:\n  - @@",
	} {
		for _, phrase := range []string{"«cedar-heron-plum»", "«cedarheronplum»", "«correct-horse-battery-staple»"} {
			checkText(t, New(Rules{}), strings.Replace(notation, "@@", phrase, 1))
		}
	}
}

func TestAServersOwnArguments(t *testing.T) {
	for _, marked := range []string{
		"notes -p «sunflower»", "notes -p «correct-horse-battery»", "notes -p«Orchid3lake»", "npx -y notes -p «sunflower»",
		"cargo run --bin a -p mcp_server2 -- -p «sunflower»", "docker compose -f a.yml -p myapp2 run notes", "npx -p notes2024 notes",
		"docker run -i --rm notes -p «sunflower»", "notes -p production -port8080 -profile=a1b2c3 -p stdio",
		"notes sam/«Lynx6ridge»@db:1521/orcl", "notes owner/name@1.2.3 owner/image@sha256:0123456789",
	} {
		in, want := split(marked)
		if got := New(Rules{}).Args(strings.Fields(in)); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestASecretInAVariableGoesWhenItIsEchoed(t *testing.T) {
	for _, marked := range []string{
		"sam/«Lynx6ridge»@db:9/orcl", "https://example.invalid/hooks/catch/123456/«c4wn8rt»/", "Uid=sa;Pwd={«Elk;4pond»};",
	} {
		value, _ := split(marked)
		checkText(t, New(Rules{Env: []string{"TARGET=" + value}}), "cannot reach "+marked)
	}
}

func TestOnlyACertainSecretIsRemembered(t *testing.T) {
	for _, c := range [][2]string{
		{`await page.getByLabel('Password').fill('Ab1!x');`, "/in?p=«Ab1%21x»&q=«Ab1!x»"},
		{`{"element":"Password field","ref":"e7","text":"Ab1!x"}`, "/in?p=«Ab1%21x»"},
		{`password = "it's 4 *me*~"`, "«it%27s+4+*me*%7E» «it's%204%20*me*~»"},
		{`def f(secret: "VaultLeaseHandle"):`, "class VaultLeaseHandle:"},
	} {
		r := New(Rules{})
		r.String(c[0])
		if in, want := split(c[1]); r.String(in) != want {
			t.Errorf("after %s\n got %s\nwant %s", c[0], r.String(in), want)
		}
	}
}
