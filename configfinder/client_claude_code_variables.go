package configfinder

import (
	"strings"

	"sightglass/internal/process/launch"
	"sightglass/internal/redact"
)

// Claude Code publishes only examples of the variables that it withholds. These were found by trying
// some 1,500 names in a header. Its own families are taken whole, since they grow with each release.

const (
	claudeCodeDropped = `CLAUDE_CODE_OAUTH_TOKEN CLAUDE_TRUSTED_DEVICE_TOKEN OTEL_.*`

	claudeCodeOwn = claudeCodeDropped + `
		(CLAUDE_(CODE|BRIDGE|SESSION)|CCR|AGENT_PROXY)_.*(TOKEN|CREDS|DESCRIPTOR).* CLAUDE_BG_.* SELF_HOSTED_RUNNER_.* ENVIRONMENT_SERVICE_KEY
		CLAUDE_CODE_(SUBSCRIPTION_TYPE|RATE_LIMIT_TIER|RESUME_.*|SESSION_(KIND|NAME|BEGAN_AS_COPY)) MCP_(XAA_IDP_)?CLIENT_SECRET`

	claudeCodeCredentials = `
		ANTHROPIC_((AWS|FOUNDRY)_)?(API_KEY|AUTH_TOKEN) ANTHROPIC_(CUSTOM_HEADERS|IDENTITY_TOKEN.*) CLAUDE_CODE_CLIENT_(CERT|KEY.*)
		AWS_(SECRET_ACCESS_KEY|SESSION_TOKEN|BEARER_TOKEN_BEDROCK|WEB_IDENTITY_TOKEN_FILE|CONTAINER_(CREDENTIALS|AUTHORIZATION)_.*)
		GOOGLE_(APPLICATION_CREDENTIALS|GHA_CREDS_PATH|OAUTH_ACCESS_TOKEN) CLOUDSDK_AUTH_.*TOKEN.*
		AZURE_(CLIENT_SECRET|CLIENT_CERTIFICATE_.*|PASSWORD|FEDERATED_TOKEN_FILE|AUTH_LOCATION) IDENTITY_HEADER MSI_SECRET
		(HTTPS?|ALL)_PROXY GOPROXY GOAUTH (PIP|UV)_(EXTRA_)?INDEX_URL UV_(DEFAULT_)?INDEX GIT_CONFIG_(PARAMETERS|(KEY|VALUE)_\d+)
		NPM_TOKEN (NODE|NUGET|CODEARTIFACT)_AUTH_TOKEN CARGO_REGISTR(Y|IES_.*)_TOKEN PYPI_(API_)?TOKEN GEM_HOST_API_KEY COMPOSER_AUTH
		(TWINE|FLIT|MATURIN|UV_PUBLISH)_(USERNAME|PASSWORD) (MATURIN_PYPI|UV_PUBLISH)_TOKEN HATCH_INDEX_(AUTH|USER) (ANACONDA|BINSTAR)_API_TOKEN
		CONAN_(LOGIN_USERNAME|PASSWORD).* POETRY_(PYPI_TOKEN|HTTP_BASIC)_.* BUNDLE_.+__.+ ORG_GRADLE_PROJECT_.*(USER|PASS|TOKEN|SECRET|KEY).*
		(VSS_NUGET|ARTIFACTS_CREDENTIALPROVIDER)_(ACCESSTOKEN|EXTERNAL_FEED_ENDPOINTS)
		VAULT_((AUTH_)?TOKEN|(ROLE|SECRET)_ID) CONSUL_HTTP_(TOKEN|AUTH) NOMAD_(TOKEN|HTTP_AUTH) SSH_SIGNING_KEY
		ACTIONS_(ID_TOKEN_REQUEST|RUNTIME)_(TOKEN|URL) ALL_INPUTS (OVERRIDE_GITHUB|DEFAULT_WORKFLOW)_TOKEN (CI_REGISTRY|CI_DEPLOY|JF)_USER
		FASTLANE_SESSION MATCH_GIT_BASIC_AUTHORIZATION SONAR_TOKEN SONARQUBE_SCANNER_PARAMS SONAR_SCANNER_JSON_PARAMS
		(SLACK|DISCORD)_WEBHOOK(_URL)? TEAMS_WEBHOOK_URL MS_TEAMS_WEBHOOK_URI`
)

var (
	claudeCodeDrops     = launch.Named(claudeCodeDropped)
	claudeCodeWithholds = launch.Named(claudeCodeOwn)
	claudeCodeSecrets   = launch.Named(claudeCodeOwn + claudeCodeCredentials)
	claudeCodeAddresses = launch.Named(`(ANTHROPIC|CLAUDE_CODE)_.*BASE_URL`)
)

// claudeCodeWithholdsRemote also knows a name as the input of a GitHub action, and a provider's address that holds a credential.
func claudeCodeWithholdsRemote(name, value string) bool {
	name = strings.TrimPrefix(strings.ToUpper(name), "INPUT_")
	return claudeCodeSecrets(name, value) || claudeCodeAddresses(name, value) && holdsCredential(value)
}

// holdsCredential reports whether a value has a token in a known shape, or a URL with a password.
func holdsCredential(value string) bool { return redact.New(redact.Rules{}).String(value) != value }
