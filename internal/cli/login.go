package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sightglass/configfinder"
	"sightglass/internal/actions"
	"sightglass/internal/process/launch"
	"sightglass/internal/relay/auth"
)

// An account is the argument and flags that say which server to sign in to, or out of.
type account struct {
	question string // to ask before the server is contacted, if a project's file names it
	options  auth.Options
	system   launch.System
}

// A signIn is the JSON of login and logout.
type signIn struct {
	Name   string     `json:"name"`
	Status auth.State `json:"status"`
	Where  string     `json:"where,omitempty"`
}

func (a *account) bind(in *invocation, cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.options.URL, "url", "", "the server's `URL`, in place of the one in a config")
	in.bindSelection(cmd.Flags())
	a.options.Bind(cmd.Flags())
	// Signing in sends no token, and never takes OpenCode's.
	cmd.Flags().Lookup("bearer-env").Hidden, cmd.Flags().Lookup("no-auto-auth").Hidden = true, true
}

func (a *account) resolve(in *invocation, args []string) error {
	w, err := in.workspace()
	if err != nil {
		return err
	}
	o := &a.options
	a.system, o.Home, o.Warn = w.System, w.Home, func(text string) { in.warn("%s", text) }
	switch {
	case len(args) == 0 && o.URL == "":
		return errors.New("give a remote server's name or URL: `sightglass servers` lists them")
	case len(args) == 0:
		return nil
	case strings.Contains(args[0], "://") && o.URL != "":
		return errors.New("give the URL only once")
	case strings.Contains(args[0], "://"):
		o.URL = args[0]
		return nil
	}
	if o.Name = args[0]; o.URL != "" {
		return nil
	}
	return a.lookUp(in)
}

// lookUp takes the URL and headers from the configs. Several clients may have the name, if they agree on the URL.
func (a *account) lookUp(in *invocation) error {
	c, err := in.readConfigs()
	if err != nil {
		return err
	}
	o, named := &a.options, false
	for _, s := range c.Servers {
		if !strings.EqualFold(s.Name, o.Name) {
			continue
		}
		named = true
		if s.Transport == configfinder.Stdio {
			continue
		}
		switch entry, system := c.Doctor(nil).Connection(s); {
		case entry.URL == o.URL:
		case o.URL != "":
			return fmt.Errorf("servers named %q have different URLs: choose one with --client, --config or --url", o.Name)
		default:
			a.question = actions.MayStart(c.Finder, s)
			o.URL, a.system = entry.URL, system
			o.Headers, o.HeaderEnv = append(o.Headers, entry.Headers...), append(o.HeaderEnv, entry.HeaderEnv...)
		}
	}
	if !named {
		return actions.NoSuchServer(o.Name)
	}
	if o.URL == "" {
		return fmt.Errorf("%s is a local server, and you can sign in only to a remote one", o.Name)
	}
	return nil
}

func loginCommand(in *invocation) *cobra.Command {
	var a account
	var noOpen, yes bool
	var limit time.Duration
	cmd := &cobra.Command{
		Use:   "login NAME|URL",
		Short: "Sign in to a remote server",
		Long: "Sign in with OAuth. It prints an address for the browser, and opens it on a terminal or with $BROWSER.\n" +
			"Running proxies use the sign-in from their next request.",
		Example: "  sightglass login docs\n  sightglass login https://mcp.example.com/mcp --no-open",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.resolve(in, args); err != nil {
				return err
			}
			if a.question != "" && !in.confirm(yes, a.question) {
				return errors.New("nothing was contacted or changed")
			}
			ctx, stop := interruptible(cmd.Context())
			defer stop()
			ctx, cancel := context.WithTimeout(ctx, limit)
			defer cancel()
			receipt, err := auth.Login(ctx, a.options, a.system, func(address string) {
				in.showSignIn(a.options.Label(), address)
				if !noOpen {
					in.browse(a.system, address)
				}
			})
			switch {
			case errors.Is(err, context.Canceled):
				return errors.New("the sign-in was interrupted, and nothing was changed")
			case err != nil && ctx.Err() != nil && !errors.Is(err, auth.ErrLoginTimeout):
				return fmt.Errorf("timed out after %s: %w", limit, err)
			case err != nil:
				return err
			}
			if in.json {
				return in.out.json(signIn{a.options.Label(), auth.SignedIn, receipt.Where})
			}
			in.out.line(plain("Signed in to " + a.options.Label() + "."))
			in.out.line(plain(receipt.String()))
			return nil
		},
	}
	a.bind(in, cmd)
	flags := cmd.Flags()
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "contact a server from a project's config without asking")
	flags.BoolVar(&noOpen, "no-open", false, "only print the address")
	flags.DurationVar(&limit, "timeout", auth.LoginLimit, "how long to wait for the browser")
	flags.StringVar(&a.options.ClientID, "client-id", "", "the `id` of an OAuth client that you have registered")
	flags.StringVar(&a.options.ClientSecretEnv, "client-secret-env", "", "the `variable` that holds that client's secret")
	flags.IntVar(&a.options.RedirectPort, "redirect-port", 0, "the `port` in http://127.0.0.1:PORT/callback (default: a free one)")
	flags.Func("scope", "ask for these `scopes`, with spaces between (default: those that the server names)", func(scopes string) error {
		a.options.Scopes = append(a.options.Scopes, strings.Fields(scopes)...)
		return nil
	})
	return in.reports(cmd)
}

func logoutCommand(in *invocation) *cobra.Command {
	var a account
	cmd := &cobra.Command{
		Use:     "logout NAME|URL",
		Short:   "Sign out of a remote server",
		Long:    "Forget a sign-in, and revoke it where the server can. OpenCode's own sign-in is left as it is.",
		Example: "  sightglass logout docs",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.resolve(in, args); err != nil {
				return err
			}
			own := a.options
			own.NoAutoAuth = true
			had := auth.Status(own, a.system) != auth.None
			if err := auth.Logout(cmd.Context(), own, a.system); errors.Is(err, auth.ErrNotRevoked) {
				in.warn("%v", err)
			} else if err != nil {
				return err
			}
			now := auth.Status(a.options, a.system)
			if in.json {
				return in.out.json(signIn{Name: own.Label(), Status: now})
			}
			if had {
				in.out.line(plain("Signed out of " + own.Label() + "."))
			} else {
				in.out.line(plain("Sightglass was not signed in to " + own.Label() + "."))
			}
			if now == auth.Borrowed {
				in.note("OpenCode is still signed in to this server, and proxies use that token unless they have --no-auto-auth.")
			}
			return nil
		},
	}
	a.bind(in, cmd)
	return in.reports(cmd)
}
