// Oauthserver runs an MCP server behind OAuth on loopback, for tests outside Go.
// It prints the MCP URL, and runs until stdin closes. Opening a sign-in's address
// is all that a browser need do. Each line of stdin is answered with one line:
//
//	expire   ends every access token; prints ok
//	revoke   ends every token; prints ok
//	secrets  prints every token so far, with spaces between
package main

import (
	"bufio"
	"flag"
	"fmt"
	"os"
	"strings"

	"sightglass/internal/testkit/oauthtest"
)

func main() {
	var o oauthtest.Options
	flag.DurationVar(&o.Lifetime, "lifetime", 0, "how long an access token lasts (default: an hour)")
	flag.StringVar(&o.Resource, "resource", "", "name this `URL` in the metadata, in place of the server's own")
	flag.Parse()
	s := oauthtest.New(o)
	defer s.Close()
	fmt.Println(s.URL)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		answer := "ok"
		switch strings.TrimSpace(lines.Text()) {
		case "expire":
			s.Expire()
		case "revoke":
			s.Revoke()
		case "secrets":
			answer = strings.Join(s.Secrets(), " ")
		default:
			answer = "unknown command"
		}
		fmt.Println(answer)
	}
}
