package doctor

import (
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/analysis/known"
	"sightglass/internal/base/lazy"
	"sightglass/internal/process/launch"
	"sightglass/internal/redact"
)

// A mover makes the repairs for an edit of the catalogue's that depends on the entry, or on what is installed.
type mover func(*attempt, known.Match) []repair

// move returns the mover with that name, or nil.
func move(name string) mover {
	return map[string]mover{
		"newer-runtime": newerRuntime, "other-runtime": otherRuntime, "own-environment": ownEnvironment, "dotnet-root": dotnetRoot,
		"latest": latestVersion, "reinstall": reinstall, "from-package": fromPackage, "npx": withNpx,
		"built-file": builtFile, "real-file": realFile, "as-module": asModule, "bash": useBash,
		"own-folder": inOwnFolder, "home-folder": inHomeFolder,
		stdioMode: stdioFlags, "mend-argument": mendArgument, "new-argument": newArgument, "new-key": newKey,
		"free-port": freePort, "time-zone": timeZone, "certificates": systemCertificates, "node-proxy": nodeProxy, "other-endpoint": otherEndpoint,
		"unnamed-container": unnamedContainer, "host-from-container": hostFromContainer,
	}[name]
}

// safeUntried are the moves that are offered for a failure in a recorded call, which the doctor cannot repeat.
var safeUntried = []string{"newer-runtime", "new-key", "host-from-container", "own-folder"}

func builtFile(x *attempt, _ known.Match) []repair {
	l := x.launcher()
	if l.kind != "node" || l.target == 0 {
		return nil
	}
	var repairs []repair
	for _, file := range builtFiles(x.system.Abs(x.argv[l.target])) {
		repairs = append(repairs, x.setWord("Start the built file, "+file+".", l.target, file).asking("Start "+file+" in place of "+x.argv[l.target]+"?"))
	}
	return repairs
}

// asModule starts a file of a Python package with -m, and the folder above the package on PYTHONPATH.
func asModule(x *attempt, _ known.Match) []repair {
	l := x.launcher()
	at := slices.IndexFunc(x.argv, func(word string) bool { return strings.HasSuffix(word, ".py") })
	if at < 0 || l.kind != "python" && l.kind != "uv" || at > l.target+1 {
		return nil
	}
	script := x.system.Abs(x.argv[at])
	above := filepath.Dir(filepath.Dir(script))
	for exists(filepath.Join(above, "__init__.py")) && above != filepath.Dir(above) {
		above = filepath.Dir(above)
	}
	module := strings.ReplaceAll(strings.TrimSuffix(strings.TrimLeft(script[len(above):], `/\`), ".py"), string(filepath.Separator), ".")
	path := x.system.JoinPath(launch.Union([]string{above}, x.system.SplitPath(x.variables(&x.entry).Get("PYTHONPATH"))))
	return []repair{x.rewrite("Start it with -m "+module+", and put "+above+" on PYTHONPATH.", func(argv []string) []string {
		return slices.Replace(argv, at, at+1, "-m", module)
	}).and(x.setVariable("PYTHONPATH", path))}
}

func useBash(x *attempt, _ known.Match) []repair {
	bash, err := x.system.Find("bash")
	switch {
	case err != nil:
	case x.name() == "sh" || x.name() == "dash":
		return []repair{x.setWord("Use "+bash+" in place of "+x.name()+".", 0, bash)}
	case launch.Name(launch.Interpreter(x.program)) == "sh":
		return []repair{x.runWith(bash)}
	}
	return nil
}

func inOwnFolder(x *attempt, _ known.Match) []repair {
	var repairs []repair
	for _, folder := range x.ownFolders() {
		repairs = append(repairs, x.inFolder(folder))
	}
	return repairs
}

func inHomeFolder(x *attempt, _ known.Match) []repair {
	if x.system.Dir == x.Finder.UserHome {
		return nil
	}
	return []repair{x.inFolder(x.Finder.UserHome).asking("Start " + x.server.Name + " in your home folder? It may write its files there.")}
}

// newKey asks for the entry's secrets again.
func newKey(x *attempt, _ known.Match) []repair {
	keys := slices.DeleteFunc(x.slots(), func(s slot) bool {
		return !redact.SecretName(strings.TrimLeft(s.name, "-")) && !urlWithPassword.Get().MatchString(s.value) && bearer.Get().FindString(s.value) == ""
	})
	if len(keys) == 0 {
		return nil
	}
	return []repair{askFor(keys...)}
}

var urlWithPassword = lazy.Regexp(`://[^/:@]*:[^/]+@`)

// freePort changes the port where the entry names it, or else in PORT.
func freePort(x *attempt, m known.Match) []repair {
	if x.quiet {
		return nil
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil
	}
	defer listener.Close()
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	question := "Give " + x.server.Name + " the free port " + port + "? Whatever connects to its usual port will not find it there."
	for _, s := range x.slots()[1:] {
		if s.value == m.Group("port") && s.value != "" {
			return []repair{s.write("Write "+port+" for the port.", port).asking(question)}
		}
	}
	return []repair{x.withVariable("PORT", port)[0].asking(question)}
}

func timeZone(x *attempt, _ known.Match) []repair {
	link, _ := os.Readlink("/etc/localtime")
	if _, zone, named := strings.Cut(link, "zoneinfo/"); named && x.system.Get("TZ") == "" {
		return append(x.withVariable("TZ", zone), x.addArguments("--local-timezone="+zone))
	}
	return nil
}

// systemCertificates has the server trust what the system does, or else a file that the user names. It never turns verification off.
func systemCertificates(x *attempt, _ known.Match) []repair {
	trust := func(e *configfinder.Entry, file string) {
		x.setVariable("NODE_EXTRA_CA_CERTS", file)(e)
		if kind := x.launcher().kind; kind != "node" && kind != "npx" {
			x.setVariable("SSL_CERT_FILE", file)(e)
			x.setVariable("REQUESTS_CA_BUNDLE", file)(e)
		}
	}
	repairs := x.withVariable("NODE_USE_SYSTEM_CA", "1")
	for _, file := range []string{"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"} {
		if exists(file) {
			repairs = append(repairs, repair{step: "Trust the system's certificates, in " + file + ".", edit: func(e *configfinder.Entry) { trust(e, file) }})
			break
		}
	}
	return append(repairs, askFor(slot{id: "certificates", label: "The file of certificates to trust", value: "/certificates.pem", index: -1, set: trust}))
}

func nodeProxy(x *attempt, _ known.Match) []repair {
	if x.system.Get("HTTPS_PROXY")+x.system.Get("https_proxy") == "" {
		return nil
	}
	return x.withVariable("NODE_USE_ENV_PROXY", "1")
}
