package cli

import (
	"io"
	"os"
	"os/exec"
	"strings"

	opener "github.com/pkg/browser"

	"sightglass/internal/process/launch"
)

func (in *invocation) showSignIn(name, address string) {
	in.note("To sign in to %s, open this address in a browser on this machine:", name)
	in.note("%s", address)
}

// browse does not wait, since a browser may run until it is closed.
func (in *invocation) browse(system launch.System, address string) {
	browser, _, _ := strings.Cut(system.Get("BROWSER"), string(os.PathListSeparator))
	if words, _ := system.Words(browser); browser != "" && len(words) > 0 {
		if !strings.Contains(browser, "%s") {
			words = append(words, "%s")
		}
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], "%s", address)
		}
		if err := exec.Command(words[0], words[1:]...).Start(); err != nil {
			in.warn("cannot start $BROWSER: %v", err)
		}
	} else if in.log.isTerminal() && system.HasDisplay() {
		openInBrowser(address)
	}
}

// openInBrowser says nothing of a failure, since the address is printed anyway.
func openInBrowser(address string) {
	opener.Stdout, opener.Stderr = io.Discard, io.Discard
	go func() { _ = opener.OpenURL(address) }()
}
