# Java, .NET, Go and Rust, and the system's loader.

- id: old-runtime
  title: The server needs a newer Java
  match: ['has been compiled by a more recent version of the Java Runtime', 'Unsupported major\.minor version']
  texts:
    - 'java.lang.UnsupportedClassVersionError: Notes has been compiled by a more recent version of the Java Runtime (class file version 65.0)'
    - 'java.lang.UnsupportedClassVersionError: Notes : Unsupported major.minor version 52.0'
  miss: 'java.lang.ClassFormatError: Truncated class file'
  seen: bhauman/clojure-mcp#83, quarkiverse/quarkus-mcp-servers#27
  says: The server was compiled for a newer Java than the one that runs it. Class file version 61 is Java 17, and 65 is Java 21.
  fix: Install that Java, and write the full path of its java in the entry.
  try: [do: other-runtime]

- id: not-installed
  title: There is no Java
  match: ['Unable to locate a Java Runtime', 'JAVA_HOME is (?:not set|set to an invalid directory)']
  texts:
    - 'The operation couldn’t be completed. Unable to locate a Java Runtime.'
    - "ERROR: JAVA_HOME is not set and no 'java' command could be found in your PATH."
  miss: 'Picked up JAVA_TOOL_OPTIONS: -Xmx1g'
  seen: the launchers of macOS and Gradle
  says: The server's launcher cannot find Java.
  fix: Install Java, and set JAVA_HOME in the entry's "env".
  try: [pass: [JAVA_HOME], do: other-runtime]

- id: java-class
  title: Java does not find the server's class
  match:
    - 'no main manifest attribute'
    - 'Could not find or load main class'
    - 'java\.lang\.NoClassDefFoundError: (?:[a-z]\w*/)+\w+'
    - 'Invalid or corrupt jarfile'
  texts:
    - 'no main manifest attribute, in notes.jar'
    - 'Error: Could not find or load main class Notes'
    - 'Exception in thread "main" java.lang.NoClassDefFoundError: io/modelcontextprotocol/server/McpServer'
    - 'Error: Invalid or corrupt jarfile notes.jar'
  miss: 'java.lang.NoClassDefFoundError: Could not initialize class Notes'
  seen: Java
  says: The jar or class path in the entry does not hold the whole server.
  fix: Name the runnable jar that includes its dependencies, or correct the class path. A path must follow -jar.

- id: spring-web
  title: A Spring server also starts a web server
  match: ['Web server failed to start\. Port (?P<port>\d+) was already in use']
  texts: ['Web server failed to start. Port 8080 was already in use.']
  miss: 'Tomcat started on port 8080'
  seen: spring-projects/spring-ai#3472
  says: The server also starts a web server, and port {port} is in use by another program.
  fix: Add -Dspring.main.web-application-type=none before -jar.
  try: [{for: java, flags: [-Dspring.main.web-application-type=none]}, env: SPRING_MAIN_WEB_APPLICATION_TYPE=none]

- id: sdk-version
  title: An old Java SDK refuses what newer clients declare
  match: ['Unrecognized field \\?"\w+\\?" \(class io\.modelcontextprotocol']
  texts: ['Unrecognized field "form" (class io.modelcontextprotocol.spec.McpSchema$ClientCapabilities$Elicitation), not marked as ignorable']
  miss: 'Unrecognized field "title" (class notes.Note), not marked as ignorable'
  seen: modelcontextprotocol/java-sdk#724, Graylog2/graylog2-server#25322
  says: The server's version of the Java SDK refuses a field that newer clients send.
  fix: Update the server to one that is built on version 0.17.1 of the SDK or newer.
  calls: true

- id: dotnet-runtime
  title: The version of .NET that the server needs is not installed
  match: ['You must install or update \.NET to run this application', 'A compatible \.NET SDK was not found', 'error NETSDK1045']
  texts:
    - "You must install or update .NET to run this application.\n\nFramework: 'Microsoft.NETCore.App', version '8.0.0' (x64)"
    - 'A compatible .NET SDK was not found.'
    - 'error NETSDK1045: The current .NET SDK does not support targeting .NET 10.0.'
  miss: 'You must install .NET to run this application.'
  seen: the .NET host
  says: The server needs a version of .NET that is not installed.
  fix: Install the version that its message names. If you have a newer one, set DOTNET_ROLL_FORWARD=Major in the entry.
  try: [env: DOTNET_ROLL_FORWARD=Major, pass: [DOTNET_ROOT]]

- id: dotnet-runtime
  title: .NET is not found
  match: ['You must install \.NET to run this application', 'libhostfxr\.\w+\]? (?:\[not found|could not be found)']
  texts: ['You must install .NET to run this application.', 'The required library libhostfxr.so could not be found.']
  miss: 'You must install or update .NET to run this application.'
  seen: the .NET host
  says: The server cannot find .NET.
  fix: Install .NET, or set DOTNET_ROOT in the entry to the folder that it is in.
  try: [pass: [DOTNET_ROOT], do: dotnet-root]

- id: system-library
  title: .NET does not find ICU
  match: ['Couldn''t find a valid ICU package']
  texts: ["Process terminated. Couldn't find a valid ICU package installed on the system."]
  miss: 'Using ICU 72'
  seen: the .NET runtime
  says: .NET needs the ICU library, which is not installed.
  fix: Install libicu, or set DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 in the entry.
  try: [env: DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1]

- id: build-failed
  title: The server's code does not compile
  match:
    - 'The build failed\. Fix the build errors'
    - '^\S+\.go:\d+:\d+: (?:undefined|syntax error)'
    - '^error: could not compile'
    - 'TSError: . Unable to compile TypeScript'
    - 'error TS\d{4}:'
  texts:
    - 'The build failed. Fix the build errors and run again.'
    - './main.go:9:2: undefined: serve'
    - 'error: could not compile `notes` (bin "notes") due to 1 previous error'
    - 'TSError: ⨯ Unable to compile TypeScript:'
    - "src/index.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'."
  miss: 'Build succeeded.'
  seen: Go, and dotnet, cargo and tsc
  says: The entry builds the server at each start, and its code does not compile.
  fix: Build it in a terminal, correct the errors, and name the built program in the entry.

- id: system-library
  title: The program needs a newer C library
  match: ['version .(?P<version>(?:GLIBC|GLIBCXX|CXXABI)_[\d.]+). not found']
  texts: ["notes: /lib/x86_64-linux-gnu/libc.so.6: version `GLIBC_2.39' not found (required by notes)"]
  miss: 'ldd (Debian GLIBC 2.36) 2.36'
  seen: t8y2/dbx#4473, DeusData/codebase-memory-mcp#182
  says: The program was built for a newer system than this one. It needs {version}.
  fix: Use a static or musl build of the server, its container image, or build it here.

- id: system-library
  title: A shared library is missing
  match:
    - '(?P<library>lib[\w.+-]+): cannot open shared object file'
    - 'Library not loaded: (?P<library>\S+)'
    - 'DLL load failed while importing (?P<library>\w+)'
  texts:
    - 'ImportError: libodbc.so.2: cannot open shared object file: No such file or directory'
    - 'dyld[812]: Library not loaded: /opt/homebrew/opt/icu4c/lib/libicui18n.74.dylib'
    - 'ImportError: DLL load failed while importing onnxruntime_pybind11_state: The specified module could not be found.'
  miss: 'notes.db: cannot open file'
  seen: the loaders of Linux, macOS and Windows
  says: The system cannot load {library}, which the server needs.
  fix: Install that library, or install the program that needs it again.
  try: [pass: [LD_LIBRARY_PATH, DYLD_LIBRARY_PATH]]

- id: wrong-processor
  title: The program is built for another processor or system
  match:
    - '(?i)exec format error|cannot execute binary file'
    - 'Bad CPU type in executable'
    - 'is an incompatible architecture'
    - 'invalid ELF header'
    - 'not a valid Win32 application'
  texts:
    - 'exec /app/notes: exec format error'
    - 'Bad CPU type in executable (os error 86)'
    - "(mach-o file, but is an incompatible architecture (have 'x86_64', need 'arm64'))"
    - 'Error: /home/sam/notes/node_modules/sqlite3/build/node_sqlite3.node: invalid ELF header'
    - '%1 is not a valid Win32 application.'
  miss: 'date format error'
  seen: grafana/mcp-grafana#1070, janhq/jan#6957
  says: The program, or a library of it, was built for another processor or another operating system.
  fix: Download the build for this machine, or install the server again on it.
  try: [do: other-runtime]

- id: sdk-version
  title: The server exits on a request that comes before its handshake
  match: ['ExpectedInitializeRequest\(Some', 'expect initialized? (?:request|notification), but received: (?:Some|Request)']
  texts:
    - 'Error: ExpectedInitializeRequest(Some(Request(JsonRpcRequest { method: "server/discover"'
    - 'Error: MCP serve error: expect initialized notification, but received: Some(Request('
  miss: 'Error: ExpectedInitializeRequest(None)'
  seen: modelcontextprotocol/rust-sdk#704, dmtrKovalenko/fff#798
  says: The server exits when the client sends another request before the handshake is over, as newer clients do.
  fix: Update the server to one that is built on a current Rust SDK.
