# What a server meets on the network, what remote servers reply, and what mcp-remote and the SDKs say of that.

- id: certificates
  title: A certificate is not trusted
  match:
    - '(?i)self[\s-]signed certificate|unable to (?:get local issuer|verify the first) certificate'
    - 'SELF_SIGNED_CERT|UNABLE_TO_GET_ISSUER_CERT|UNABLE_TO_VERIFY_LEAF_SIGNATURE'
    - 'certificate signed by unknown authority'
    - 'PKIX path building failed'
  texts:
    - "TypeError: fetch failed\n  [cause]: Error: self-signed certificate in certificate chain"
    - 'httpx.ConnectError: [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: unable to get local issuer certificate (_ssl.c:1016)'
    - 'npm error code UNABLE_TO_GET_ISSUER_CERT_LOCALLY'
    - 'tls: failed to verify certificate: x509: certificate signed by unknown authority'
    - 'javax.net.ssl.SSLHandshakeException: PKIX path building failed'
  miss: 'Error: certificate has expired'
  seen: modelcontextprotocol/servers#1666, czlonkowski/n8n-mcp#440, awslabs/mcp#773
  says: The server does not trust a certificate that it was shown. It is self-signed, or a company's proxy signed it.
  fix: Set NODE_EXTRA_CA_CERTS for Node, or SSL_CERT_FILE for Python and Go, to a file with that certificate. Java needs it in its trust store.
  try: [pass: [NODE_EXTRA_CA_CERTS, SSL_CERT_FILE, REQUESTS_CA_BUNDLE], do: certificates]
  calls: true

- id: certificates
  title: A certificate has expired, or is for another host
  match: ['(?i)certificate has expired', 'ERR_TLS_CERT_ALTNAME_INVALID|Hostname mismatch|x509: certificate is valid for']
  texts: ['Error: certificate has expired', "Error [ERR_TLS_CERT_ALTNAME_INVALID]: Hostname/IP does not match certificate's altnames"]
  miss: 'the token has expired'
  seen: Node, Go
  says: The certificate of a host that the server connects to has expired, or is for another name.
  fix: Check the host's name in the entry and this machine's clock. Otherwise the host's operator must renew it.
  calls: true

- id: wrong-scheme
  title: An https:// address does not speak TLS
  match: ['(?i)wrong[\s_]version[\s_]number', 'server gave HTTP response to HTTPS client']
  texts: ['Error: write EPROTO error:0A00010B:SSL routines:ssl3_get_record:wrong version number', 'http: server gave HTTP response to HTTPS client']
  miss: 'wrong version of the schema'
  seen: Node, Go
  says: The server connects with TLS to a port that does not use TLS.
  fix: Check the port, and whether the address should start with http://.
  calls: true

- id: localhost-ipv6
  title: localhost is taken for the IPv6 address
  match: ['ECONNREFUSED ::1:(?P<port>\d+)']
  texts: ['Error: connect ECONNREFUSED ::1:8080']
  miss: 'Error: connect ECONNREFUSED 127.0.0.1:8080'
  seen: googleapis/mcp-toolbox#400, anyproto/anytype-mcp#4
  says: The server looks for localhost at its IPv6 address, and the service on port {port} listens only on IPv4.
  fix: Write 127.0.0.1 in place of localhost.
  try: [replace: [localhost, 127.0.0.1], env: NODE_OPTIONS=--dns-result-order=ipv4first]
  unsure: true

- id: backend-down
  title: A service that the server needs is not running
  match:
    - 'connect ECONNREFUSED (?P<address>[\w.:]+:\d+)'
    - 'dial tcp (?P<address>\S+:\d+): connect\w*: (?:connection refused|No connection could)'
    - 'connection to server at (?P<address>"[^"\n]+")[^\n]*failed: Connection refused'
    - '(?:Can''t connect to MySQL server on|Error \d+ connecting to) (?P<address>\S*[\w''])'
  texts:
    - 'Error: connect ECONNREFUSED 127.0.0.1:5432'
    - 'dial tcp 127.0.0.1:3306: connect: connection refused'
    - 'psycopg2.OperationalError: connection to server at "localhost" (127.0.0.1), port 5432 failed: Connection refused'
    - 'redis.exceptions.ConnectionError: Error 111 connecting to localhost:6379. Connection refused.'
  miss: 'npm error code ECONNREFUSED'
  seen: MariaDB/mcp#58, pab1it0/prometheus-mcp-server#41
  says: The server connects to {address}, and nothing is listening there.
  fix: Start that service, or correct its address in the entry. In a container, localhost is the container itself.
  try: [do: host-from-container]
  general: true
  calls: true

- id: backend-down
  title: A connection is refused, and the server does not say to where
  match:
    - 'ConnectionRefusedError'
    - 'ConnectError: (?:All connection attempts failed|\[Errno \d+\] Connection refused)'
    - 'ConnectException: Connection refused'
    - 'code: ''ECONNREFUSED'''
  texts:
    - 'ConnectionRefusedError: [Errno 111] Connection refused'
    - 'httpx.ConnectError: All connection attempts failed'
    - 'java.net.ConnectException: Connection refused'
    - "AggregateError\n  code: 'ECONNREFUSED'"
  miss: 'The connection was closed'
  seen: Python, Java, Node
  says: The server connects to a service or an application, and nothing is listening there.
  fix: Start what the server connects to, or correct its address in the entry. In a container, localhost is the container itself.
  try: [do: host-from-container]
  general: true

- id: backend-unknown
  title: A host that the server needs is not found
  match:
    - 'getaddrinfo (?:ENOTFOUND|EAI_AGAIN) (?P<host>[\w.-]+)'
    - 'lookup (?P<host>[\w.-]+)[^\n]*: no such host'
    - '(?:UnknownHostException: |could not translate host name "|Failed to resolve '')(?P<host>[\w.-]+)'
  texts:
    - "TypeError: fetch failed\n  [cause]: Error: getaddrinfo ENOTFOUND api.notes.example"
    - 'dial tcp: lookup db.notes.example on 127.0.0.53:53: no such host'
    - 'java.net.UnknownHostException: db.notes.example'
  miss: 'npm error code ENOTFOUND'
  seen: punkpeye/mcp-remote#124, UI5/webcomponents-mcp-server#18
  says: The server cannot find the host {host}.
  fix: Check that name, and your network or VPN. Behind a proxy the entry needs HTTPS_PROXY, and Node also needs NODE_USE_ENV_PROXY=1.
  try: [pass: [HTTPS_PROXY, HTTP_PROXY, NO_PROXY, https_proxy, http_proxy, no_proxy], do: node-proxy]
  general: true

- id: host-refused
  title: A remote server refuses the host name or the origin
  match: ['(?i)invalid (?:host|origin)(?: header|:)', 'Access is only allowed at \S+', '(?i)\b(?:host|origin) not allowed', '421 Misdirected Request']
  texts:
    - 'Invalid Host header'
    - 'Invalid Host: notes.example'
    - 'Access is only allowed at localhost:8931'
    - 'Forbidden: origin not allowed'
    - 'HTTP 421 Misdirected Request'
  miss: 'Invalid header: Authorization'
  seen: modelcontextprotocol/python-sdk#1798, punkpeye/mcp-remote#126, blockscout/mcp-server#333
  says: The remote server answers only to certain host names, to guard against DNS rebinding, and the one in the URL is not among them.
  fix: Use the name that it expects, which is often localhost, or add this one to the server's allowed hosts.
  try: [replace: [//127.0.0.1, //localhost], replace: [//localhost, //127.0.0.1], replace: [//0.0.0.0, //localhost]]
  calls: true

- id: session-lost
  title: A remote server has forgotten the session, and says so with 400
  match: ['(?i)no valid session id', 'session with \S+ had expired \(HTTP 400\)']
  texts: ['Bad Request: No valid session ID provided', 'Sightglass: The session with notes.example had expired (HTTP 400).']
  miss: 'Bad Request: Mcp-Session-Id header is required'
  seen: modelcontextprotocol/python-sdk#1004, samanhappy/mcphub#405
  says: The remote server has forgotten the session, as it does when it restarts. It answers 400, and clients start a new session only after 404.
  fix: Reconnect the server in the client. Its author should answer 404 for a session that it does not know.
  calls: true

- id: session-lost
  title: A remote server has forgotten the session
  match:
    - '\b(?:Session not found|Could not find session)\b'
    - 'session with \S+ had expired \(HTTP 404\)'
    - 'Received request before initialization was complete'
  texts:
    - 'HTTP 404: Session not found'
    - 'Sightglass: The session with notes.example had expired (HTTP 404).'
    - 'RuntimeError: Received request before initialization was complete'
  miss: 'Session started'
  seen: PrefectHQ/fastmcp#831, modelcontextprotocol/python-sdk#2411
  says: The server does not know the client's session. It has restarted, the session has expired, or the client reconnected without a handshake.
  fix: Reconnect the server in the client. Behind a load balancer, the server needs sticky sessions or stateless mode.
  calls: true

- id: server-bug
  title: A remote server has one transport for all its clients
  match: ['Already connected to a transport', 'Stateless transport cannot be reused', 'Invalid Request: Server already initialized']
  texts:
    - 'Already connected to a transport. Call close() before connecting to a new transport'
    - 'Stateless transport cannot be reused across requests. Create a new transport per request.'
    - 'Invalid Request: Server already initialized'
  miss: 'Already connected to the database'
  seen: hangwin/mcp-chrome#296, confluentinc/mcp-confluent#122
  says: The server has one transport for all its clients, so it serves only the first. That is a mistake in its code.
  fix: Restart the server and connect one client only, or update it. Its author must make a transport for each session.
  calls: true

- id: server-bug
  title: A Python server is mounted without its lifespan
  match: ['Task group is not initialized']
  texts: ['RuntimeError: Task group is not initialized. Make sure to use run().']
  miss: 'unhandled errors in a TaskGroup (1 sub-exception)'
  seen: PrefectHQ/fastmcp#518, modelcontextprotocol/python-sdk#838
  says: The server's session manager is not running. It is mounted in a web application without its lifespan, or an earlier request crashed it.
  fix: Restart the server. If that does not help, its author must pass the MCP application's lifespan to the outer one.
  calls: true

- id: accept-header
  title: A remote server refuses the Accept header
  match: ['Client must accept (?:both )?(?:application/json|text/event-stream)']
  texts: ['Not Acceptable: Client must accept both application/json and text/event-stream']
  miss: 'Client must accept the terms'
  seen: punkpeye/mcp-remote#215, f/mcptools#69
  says: The remote server did not get the Accept header that Streamable HTTP asks for.
  fix: Take any Accept header out of the entry, check that no gateway changes it, and update the client or bridge.
  calls: true

- id: protocol-version
  title: The two sides have no protocol version in common
  match: ['(?i)(?:unsupported|incompatible) protocol version', 'protocol version is not supported']
  texts: ['Bad Request: Unsupported protocol version (supported versions: 2025-06-18, 2025-03-26)', "Server's protocol version is not supported: 2025-03-26"]
  miss: 'so the server will suggest the 2024-11-05 version instead'
  seen: punkpeye/mcp-remote#66, vercel/ai#7594
  says: The client and the server do not agree on a version of the protocol.
  fix: Update the client or the server, whichever is older. If you wrote the server, make it answer with a version that it supports, in place of an error.
  try: [do: latest]
  calls: true

- id: wrong-transport
  title: A bridge uses the wrong transport or path
  match: ['SSE error: Non-200 status code \((?:400|404|405|410)\)', 'SSE transport has been removed', 'Error POSTing to endpoint \(HTTP 40[45]\)']
  texts:
    - 'Fatal error: SseError: SSE error: Non-200 status code (405)'
    - 'SSE transport has been removed'
    - 'Error: Error POSTing to endpoint (HTTP 404): Cannot POST /'
  miss: 'SSE error: Non-200 status code (401)'
  seen: github/github-mcp-server#531, cloudflare/ai#475
  says: The address in the entry is not an MCP endpoint for the transport that the bridge uses.
  fix: Take the URL from the server's instructions. Many have moved from /sse to /mcp.
  try: [do: other-endpoint]
  general: true

- id: unauthorized
  title: The Authorization header is empty or missing
  match: ['Authorization header is badly formatted', '(?i)missing (?:required )?Authorization header']
  texts: ['bad request: Authorization header is badly formatted', 'bad request: missing required Authorization header']
  miss: 'Authorization successful'
  seen: github/github-mcp-server#1790, google-gemini/gemini-cli#13840
  says: The remote server got no token, or one that is not in the form "Bearer TOKEN". This often happens when the header uses a variable that has no value.
  fix: Give the entry an Authorization header with the token.
  calls: true

- id: oauth-registration
  title: A remote server does not let a new client sign in
  match: ['does not support dynamic client registration', 'HTTP 40[34]: Invalid OAuth error response']
  texts:
    - 'Error: Incompatible auth server: does not support dynamic client registration'
    - "ServerError: HTTP 403: Invalid OAuth error response: SyntaxError: Unexpected token 'F'"
  miss: 'Registered the OAuth client'
  seen: punkpeye/mcp-remote#53, github/github-mcp-server#2532, punkpeye/mcp-remote#186
  says: The remote server wants credentials, and does not let this client register itself for a sign-in.
  fix: Give the entry a token in an Authorization header, or the id of a client that is registered there.
  calls: true

- id: oauth-stale
  title: A saved sign-in is no longer accepted
  match: ['\binvalid_grant\b', 'Token exchange failed', 'Invalid client_id']
  texts:
    - '{"error":"invalid_grant","error_description":"Refresh token has been revoked"}'
    - 'Error: Token exchange failed: HTTP 400'
    - 'Error: Invalid client_id'
  miss: 'Token exchange succeeded'
  seen: punkpeye/mcp-remote#74, punkpeye/mcp-remote#166
  says: The sign-in that the server or its bridge has saved is no longer accepted.
  fix: Delete the saved sign-in, and sign in again. mcp-remote keeps them in ~/.mcp-auth.
  calls: true

- id: resource-mismatch
  title: A remote server's sign-in address differs from its URL
  match: ['Protected resource (?P<resource>\S+) does not match expected (?P<url>\S+)']
  texts: ['Protected resource https://a.example/ does not match expected http://b.example:5050/mcp (or origin)']
  miss: 'Protected resource metadata found'
  seen: NapthaAI/http-oauth-mcp-server#2, sigbit/mcp-auth-proxy#123
  says: The remote server calls itself {resource}, and the entry has {url}.
  fix: Use the address that the server gives, or have its operator correct that.
  calls: true

- id: timed-out
  title: The client gave up waiting
  match: ['-32001: Request timed out']
  texts: ['McpError: MCP error -32001: Request timed out']
  miss: 'The query timed out'
  seen: xpzouying/xiaohongshu-mcp#120
  says: The server did not answer before the client's time was up.
  fix: If this happened while the server was starting, run `sightglass doctor`. If it happened in a call, make the call faster, or raise the client's time limit.
  general: true
