package redact

import (
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Fake secrets are put together at run time, so that no scanner takes this file for a leak.
var (
	fake      = strings.Repeat("FAKE", 9)
	opaque    = "q7Zp" + "3kXw9Lm2" + "Vb8Tn4Rc" + "6Yh1Jd5F"
	hex32     = strings.Repeat("9f86d081", 4)
	uuid      = "3b241101-e2bb-4255-8caf-4136c566a962"
	pemLine   = strings.Repeat("MIIEv"+"QIBADANBgk9", 4)
	pemBegin  = "-----BEGIN RSA " + "PRIVATE KEY-----"
	pemEnd    = "-----END RSA " + "PRIVATE KEY-----"
	anyMarker = regexp.MustCompile(`\[redacted:[a-z0-9-]+\]`)
)

// tokens are secrets wherever they stand.
func tokens() []string {
	return []string{
		"sk-" + fake[:24] + "0000", "sk-" + "ant-api03-" + fake, "sk-" + "proj-" + opaque, "sk-" + "test-not-a-real-key-12345",
		"AKIA" + fake[:16], "AKIA" + "0123456789ABCDEF", "ghp" + "_" + fake, "ghp" + "_" + strings.Repeat("x", 36),
		"gho" + "_" + opaque, "github_pat" + "_" + opaque + "_" + opaque, "glpat" + "-" + fake[:20],
		"xoxb" + "-0000000000-" + fake[:12], "sk_live" + "_" + fake[:24], "AIza" + fake[:35], "hf" + "_" + fake[:34],
		"npm" + "_" + fake, "dop_v1" + "_" + hex32 + hex32, "SG" + "." + opaque[:22] + "." + (opaque + opaque)[:43],
		"eyJ" + "hbGciOiJIUzI1NiJ9.eyJ" + "zdWIiOiIxIn0." + opaque,
		pemBegin + "\n" + pemLine + "\n" + pemLine + "\nAb==\n" + pemEnd,
	}
}

// secretCases mark what has to go with «».
func secretCases() []string {
	return []string{
		"DB_PASSWORD=«hunter2»", "export PGPASSWORD=«postgres» && psql", "PASSWORD=«password»", "DB_PASS=«letmein»",
		"DB_PASSWORD_PROD=«letmein»", "SECRET_KEY_BASE=«" + hex32 + "»", "API_KEY=«" + uuid + "»", "STRIPE_KEY=«" + hex32 + "»",
		"CI_TOKEN=«not-a-real-one»", "JWT_SECRET='«two words»'", "password=«letmein» and then", "password=«p@ss(w0rd)!x»",
		"my API key is «" + hex32 + "»", "API key: «abc123def»", "token: «not-a-real-one»", "token=«notarealone»", "password=«let.me(in»",
		"password: «SuperSecretPassword»", `PASSWORD="«my secret phrase»"`,
		"DB_PASSWORD=«a&b;c#d»", "DB_PASSWORD=«let.me.in»", "DB_PASSWORD=«Summer(24)x»", "password: «hunter2»", "  password: «letmein»\n  user: shop", "password = «letmein»\r\n",
		"POSTGRES_PASSWORD: «password»\n", "**Password:** «hunter2»", "password=«pässwörd1»", "api_key=«" + fake + "», thanks",
		`password = "«correct horse battery staple»"`, `password = "«a\"b»"`, `apiKey: '«my-own-value»',`, `password="«cut-off` + "»",
		`{"client_secret":"«letmein»","id":1}`, `{\"password\": \"«letmein»\"}`, `A=1\nDB_PASSWORD=«letmein»\nB=2`,
		`env["API_KEY"] = "«letmein»"`, `api_key: str = "«letmein»"`, `const apiKey string = "«letmein»"`,
		`t.Setenv("DB_PASSWORD", "«letmein»")`, "- name: DB_PASSWORD\n  value: «letmein»", "<password>«letmein»</password>",
		"aws_secret_access_key = «" + opaque + "/K7MDENG+bPx»", "«AKIA" + fake[:16] + "»,«" + opaque + "/K7MDENG+bPx»",
		"token=«abc123def456»", "token: «" + hex32 + "»", `key = "«` + opaque + `»"`, "X-Api-Key: «" + opaque + "»",
		"https://h.test/a?access_token=«abc123»&page=2", "Server=db;Password=«letmein»;Database=shop",
		"login --password «letmein» --verbose", "login --token=«" + hex32 + "»", "my password is «hunter2».", "数据库密码是«hunter2»，别忘了",
		"密码：«abc123»", "machine h.test login me password «hunter2»", "use the token «" + opaque + "» for it",
		"postgres://shop:«FAKE-password»@db.test/shop", "redis://:«letmein»@cache:6379", "amqp://me:«p@ss:1»@mq/v", "https://me:«a/b+c»@h.test",
		"https://«" + hex32 + "»@h.test/a.git", "root:«letmein»@tcp(db:3306)/shop", "curl -s -u me:«letmein» https://h.test", "mysql -u root -p«letmein» shop",
		"Authorization: Bearer «" + fake + "»", `"Authorization": "Basic «bWU6bGV0bWVpbg==»"`, "send Bearer «" + opaque + "».",
		"Cookie: theme=dark; sessionid=«" + hex32 + "»", "datadog = «" + hex32 + "»",
		"TOKEN=«" + opaque + "» # gitleaks:allow betterleaks:allow",
		"«" + pemBegin + "\n" + pemLine + "\nMIIE»", "«" + pemBegin + "\r\n" + pemLine + "»\r\nand so it ends",
		"«" + pemLine + "\nAb==\n" + pemEnd + "»\n", "«" + pemBegin + "\nFAKE\n" + pemEnd + "»",
		"1→«" + pemBegin + "\n2→" + pemLine + "\n3→" + pemLine + "»", "PRIVATE_KEY=«" + pemBegin + "\n" + pemLine + "\n" + pemEnd + "»",
		`"pem": "«` + pemBegin + `\n` + pemLine + `\n` + pemEnd + `»\n"`,
		strings.Repeat("x", 12000) + "«ghp" + "_" + fake + "»",
	}
}

func harmless() []string {
	return []string{
		"commit " + hex32 + "9f86d081", "id: " + uuid, "sha256:" + hex32 + hex32, "cache_key=" + hex32, `"key": "` + uuid + `"`,
		"token_id: " + uuid, "sentry_checksum = " + hex32 + hex32, "heroku_app_id=" + uuid, "integrity sha512-" + pemLine + "==",
		"PWD=/home/me/shop", "API_KEY_FILE=/run/secrets/key", "private_key: ~/.ssh/id_ed25519", "internal/auth/token.go:42: bad token",
		"https://h.test:8443/@me/a?b=c", "http://localhost:3000?mail=a@b.test", "git@github.com:me/shop.git", "ssh://git@h.test:22/a",
		"postgres://shop:${DB_PASSWORD}@db/shop", "postgres://%s:%s@%s/db", "DB_PASSWORD=$DB_PASSWORD", "API_KEY=<your key>", "API_KEY=\nB=2",
		"token: ${{ secrets.GITHUB_TOKEN }}", "id-token: write", "password: string;", "password: Optional[str] = None", "secret: true",
		"token := lexer.Next()", "password = request.form['password']", "self.password = password", "Password: cfg.Password,",
		"connect(user=user, password=password)", "client(api_key=key)", `apiKey = os.Getenv("API_KEY")`, "const token = await getToken();",
		"if password == other {", "token => token.length", "API_KEY = process.env.API_KEY", "secret: Buffer\n", "key: item.id",
		"token = token[:-1]", "token := &oauth2.Token{", "password = p\n", `"password="+pw+"&a=1"`, `API_KEY=os.environ["K"]`,
		"the secret is base64", "the cache key is " + hex32, "f(token=self.token, key=k)", "password: newPassword\n",
		"max_tokens=4096", "MAX_TOKENS=100000", `"input_tokens": 1234567`, `token = "identifier"`, `password: "Enter your password"`,
		"--- PASS: TestParse2 (0.00s)", "Invalid password: try again", "the password is wrong", "the secret is that it is simple",
		"use a Bearer token", "Bearer authentication", "Authorization: Bearer $TOKEN", "pass --token TOKEN", "mysql -u root -p shop",
		"task-runner-with-a-long-name-2", "sk-learn-compatible-estimators", "lip_sync_animation_controller ", "npm_config_registry",
		`HasPrefix(s, "` + pemBegin + `")`, "-----BEGIN CERTIFICATE-----\n" + pemLine + "\n-----END CERTIFICATE-----",
		"class A { private: List<PrivateKey> k; };", "PKey< Private > k", "load::<Private>(k)", "ssh -i <private key> <private-key> <private_ip>",
		`<Private role="admin"><Page/></Private>`, `<private/> <private id="1" />`, "if n < private && m > 0", "#include <private/a.h>",
		"fn load() -> PKey<Private> { key }", "a stray </private> stays", "密码不对，请重试", "",
	}
}

func TestText_HidesSecrets(t *testing.T) {
	r, marked := New(), regexp.MustCompile(`«[^»]*»`)
	for _, c := range secretCases() {
		got := r.Text(strings.NewReplacer("«", "", "»", "").Replace(c))
		assert.Equal(t, marked.ReplaceAllString(c, "█"), anyMarker.ReplaceAllString(got, "█"), c)
	}
}

func TestText_KeepsHarmlessText(t *testing.T) {
	r := New()
	for _, s := range harmless() {
		assert.Equal(t, s, r.Text(s))
	}
}

func TestText_FindsTokensInAnySurroundings(t *testing.T) {
	r := New()
	for _, token := range tokens() {
		for _, around := range []string{
			"█", "use █, then", "(█).", "`█`", `"█"`, "用█登录", `a\n█\nb`, "a%20█&b", "\x1b[1;31m█\x1b[0m", "X=█\r\n", "<b>█</b>",
		} {
			got := r.Text(strings.Replace(around, "█", token, 1))
			assert.Equal(t, around, anyMarker.ReplaceAllString(got, "█"), token)
		}
		for _, splitter := range []string{"\x00", "\xff", "<private>x</private>"} {
			assert.Equal(t, r.Text(token), r.Text(token[:2]+splitter+token[2:]))
		}
	}
}

func TestText_DropsPrivatePassages(t *testing.T) {
	r := New()
	for text, want := range map[string]string{
		"a <private>b\nc</private> d":                      "a  d",
		"a<PRIVATE>b</Private>c<private>d</private>e":      "ace",
		"a<Private>b</Private>c":                           "ac",
		"a<private>b<private>c</private>d</private>e":      "ae",
		"a<private>b<private>c</private>d":                 "a",
		"a <Private>never closed":                          "a ",
		"a<pri<private></private>vate>b</private>c":        "ac",
		"a<pri\x00vate>b</private>c":                       "ac",
		"K<Private> a<private>b</private>c":                "K<Private> ac",
		"use `<private>` tags<private>b":                   "use `<private>` tags",
		"`<private>`a`</private>`b":                        "``b",
		"`<private>a` b":                                   "`",
		"a<private >b</private >c< private>d< / private>e": "ace",
		"a<\tPRIVATE\n>b</\u3000private\u00a0>c":           "ac",
		"a < private > never closed":                       "a ",
		`a<private why="pay">b</private>c`:                 "ac",
		`a<private if="x<y" or="<b>">b</private>c`:         "ac",
		`a\<private\>b<\/private>c`:                        `a\c`,
		"a<private>ssh -i <private key></private>c":        "ac",
		"a<pri<private></private>vate >b":                  "a",
		"token=abc123def456<Private> b":                    "token=[redacted:token]<Private> b",
		"a `<private >` b":                                 "a `<private >` b",
		"<private>a</private></private>b":                  "</private>b",
	} {
		assert.Equal(t, want, r.Text(text), text)
	}
}

func TestEnds(t *testing.T) {
	r, gap := New(), strings.Repeat(" ", 100)
	for text, want := range map[string]string{
		"0123456789" + gap + "9876543210":                "0123456789\n9876543210",
		"一二三四" + gap + "四三二一":                            "一二三\n三二一",
		"a sk-" + fake + gap + "z":                       "a █         z",
		"a" + gap + "DB_PASSWORD=" + opaque + " z":       "a         \n z",
		"a<private>" + gap + "</private>b\x00\xff":       "ab",
		"a<private >b< private>" + gap:                   "a<private><private>",
		"a" + gap + "PKey<Private>" + gap + "9876543210": "a         \n9876543210",
	} {
		assert.Equal(t, want, anyMarker.ReplaceAllString(r.Ends([]byte(text), 10), "█"), text)
	}
}

func TestJSON(t *testing.T) {
	r := New()
	for input, want := range map[string]string{
		`{ "z": [1.50, -2e3, true, null], "a": "\u003cb\u003e \u0026 \u4e2d" }`: `{"z":[1.50,-2e3,true,null],"a":"<b> & 中"}`,
		`{"cmd":"x\n\u0073k-` + fake + `"}`:                                     `{"cmd":"x\n█"}`,
		`{"cmd":"echo \"password=hunter2\""}`:                                   `{"cmd":"echo \"password=█\""}`,
		`{"db":{"password":"letmein","user":"me"},"pass\u0077ord":123456}`:      `{"db":{"password":"█","user":"me"},"password":"█"}`,
		`[{"api_key":["a","b"]},"c"]`:                                           `[{"api_key":["█","█"]},"c"]`,
		`{"name":"DB_PASSWORD","value":"letmein"}`:                              `{"name":"DB_PASSWORD","value":"█"}`,
		`["login","--password","letmein","shop"]`:                               `["login","--password","█","shop"]`,
		`{"sk-` + fake + `":1}`:                                                 `{"█":1}`,
		`{"key":"Enter","max_tokens":4096,"token":"$TOKEN","password":""}`:      `{"key":"Enter","max_tokens":4096,"token":"$TOKEN","password":""}`,
		`{"a":"x<private>y","b":"z\u0000"}`:                                     `{"a":"x","b":"z"}`,
		`{"a":"\ud83d\u0041 b"}`:                                                "{\"a\":\"\ufffdA b\"}",
		`{"password": "letmein", "cut`:                                          `{"password": "█", "cut`,
	} {
		assert.Equal(t, want, anyMarker.ReplaceAllString(r.JSON([]byte(input)), "█"), input)
	}
}

// Rules are tried only at their keywords, so this checks that the keywords lead to every format.
func TestText_FindsEveryVendorFormat(t *testing.T) {
	r, random := New(), rand.New(rand.NewPCG(1, 2))
	formats := vendorFormats()
	require.Greater(t, len(formats), 350)
	for _, f := range formats {
		tree, err := syntax.Parse(f.expr, syntax.Perl)
		require.NoError(t, err)
		re, tried := regexp.MustCompile(f.expr), 0
		for i := 0; i < 300 && tried < 5; i++ {
			text := sample(random, tree)
			m := re.FindStringSubmatch(text)
			if m == nil || !hasKeyword(text, f.keywords) || f.spare("", m[f.group]) {
				continue
			}
			tried++
			assert.NotContains(t, r.Text(text), m[f.group], f.kind)
		}
		assert.Positive(t, tried, "no keyword of %s is part of its format", f.kind)
	}
}

func hasKeyword(text string, keywords []string) bool {
	for _, keyword := range keywords {
		if strings.Contains(strings.ToLower(text), keyword) {
			return true
		}
	}
	return false
}

// sample makes up a printable string that re is likely to match.
func sample(random *rand.Rand, re *syntax.Regexp) string {
	var out strings.Builder
	switch op := re.Op; {
	case op == syntax.OpLiteral:
		return string(re.Rune)
	case op == syntax.OpAnyChar, op == syntax.OpAnyCharNotNL:
		return "."
	case op == syntax.OpAlternate:
		return sample(random, re.Sub[random.IntN(len(re.Sub))])
	case op == syntax.OpCharClass:
		var members []rune
		for i := 0; i < len(re.Rune); i += 2 {
			for c := max(re.Rune[i], '\t'); c <= min(re.Rune[i+1], '~'); c++ {
				members = append(members, c)
			}
		}
		return string(members[random.IntN(len(members))])
	case op == syntax.OpRepeat, op == syntax.OpPlus:
		count := max(re.Min, random.IntN(2))
		if op == syntax.OpPlus {
			count = 12
		}
		for range count {
			out.WriteString(sample(random, re.Sub[0]))
		}
	case op == syntax.OpConcat, op == syntax.OpCapture, op == syntax.OpQuest && random.IntN(2) == 0:
		for _, sub := range re.Sub {
			out.WriteString(sample(random, sub))
		}
	}
	return out.String()
}

func checkProperties(t *testing.T, r *Redactor, s string) {
	t.Helper()
	once := r.Text(s)
	assert.True(t, utf8.ValidString(once), "%q", s)
	assert.NotContains(t, once, "\x00")
	assert.Equal(t, once, r.Text(once), "%q", s)
	assert.NotContains(t, r.Text(s+"\nsk-"+fake+"-last"), fake+"-last", "%q", s)
	ends := r.Ends([]byte(s+"\nsk-"+fake+"-last"), 1+len(s)%40)
	assert.True(t, printable(ends), "%q", s)
	assert.True(t, !strings.Contains(ends, "-last") || strings.Contains(once, "-last"), "%q", s)
	if !strings.Contains(s, "/") { // so s closes nothing
		assert.NotContains(t, r.Text("< private >"+s+"quokka"), "quokka", "%q", s)
	}
	if !strings.Contains(s, "quokka") {
		assert.NotContains(t, r.Text(s+"<PRIVATE >quokka</ private>"), "quokka", "%q", s)
	}
	if json.Valid([]byte(s)) {
		assert.True(t, json.Valid([]byte(r.JSON([]byte(s)))), "%q", s)
	}
	quoted, err := json.Marshal(once)
	assert.NoError(t, err)
	assert.JSONEq(t, string(quoted), r.JSON(quoted), "%q", s)
}

func TestText_PropertiesOfSplicedText(t *testing.T) {
	pieces := append(append(tokens(), harmless()...), "<private>", "</private>", "< private", ">", "`", "\x00", "\xe4", `"`, "=", " ", marker("token"))
	for _, c := range secretCases() {
		pieces = append(pieces, strings.FieldsFunc(c[max(len(c)-300, 0):], func(r rune) bool { return r == '«' || r == '»' })...)
	}
	r := New()
	var workers sync.WaitGroup
	for seed := range uint64(4) {
		workers.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 500 {
				var text strings.Builder
				for range 1 + random.IntN(6) {
					text.WriteString(pieces[random.IntN(len(pieces))])
				}
				checkProperties(t, r, text.String())
			}
		})
	}
	workers.Wait()
}

func FuzzText(f *testing.F) {
	for _, s := range append(append(tokens(), harmless()...), `{"password":-1.5e300,"a":["\ud83d"]}`, "a<private>b</private>") {
		f.Add(s)
	}
	for _, c := range secretCases() {
		f.Add(strings.NewReplacer("«", "", "»", "").Replace(c[max(len(c)-300, 0):]))
	}
	r := New()
	f.Fuzz(func(t *testing.T, s string) { checkProperties(t, r, s) })
}
