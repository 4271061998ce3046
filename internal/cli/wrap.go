package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"sightglass/configfinder"
	"sightglass/internal/doctor"
)

func wrapCommand(in *invocation) *cobra.Command {
	e := &editCommand{invocation: in}
	return e.command(e.wrap, &cobra.Command{
		Use:   "wrap NAME... | --all",
		Short: "Put the recording proxy in front of servers",
		Long: "Edit each server's entry so that its client starts it through the proxy. The file is backed up first.\n" +
			"A remote server is tested first, and signed in to if it asks; if that fails, nothing is changed.\n" +
			"--all leaves out remote servers, and project files, which teammates may share.",
		Example: "  sightglass wrap notes --client cursor\n  sightglass wrap --all --dry-run",
	})
}

func unwrapCommand(in *invocation) *cobra.Command {
	e := &editCommand{invocation: in}
	return e.command(e.unwrap, &cobra.Command{
		Use:     "unwrap NAME... | --all",
		Short:   "Take the proxy out again",
		Example: "  sightglass unwrap --all",
	})
}

func (e *editCommand) wrap(c *configs, servers []*configfinder.Server) error {
	// A name can stand for a local entry in one scope and a remote one in another.
	someLocal := func(name string) bool {
		return slices.ContainsFunc(servers, func(s *configfinder.Server) bool { return s.Name == name && s.Wrappable() == nil })
	}
	var chosen []*configfinder.Server
	for _, s := range servers {
		switch err := s.Wrappable(); {
		case s.MockedBy() != "":
			e.note("Skipped %s in %s: a mock answers in its place. Put it back first, with `sightglass unmock`.", s.Name, s.File.Client.Name)
		case s.Wrapped:
			e.note("%s in %s is already wrapped.", s.Name, s.File.Client.Name)
		case e.all && s.Transport != configfinder.Stdio:
			e.note("Skipped %s in %s: it is a remote server. Wrap it by name, which tests the connection first.", s.Name, s.File.Client.Name)
		case err != nil && (e.all || someLocal(s.Name)):
			e.note("Skipped %s in %s: %v.", s.Name, s.File.Client.Name, err)
		case e.all && s.Scope == configfinder.ScopeProject && e.where.config == "":
			e.note("Skipped %s in %s: teammates may share that file. Wrap it by name if they do not.", s.Name, s.File.Path)
		default:
			chosen = append(chosen, s)
		}
	}
	edits, err := c.Wrap(chosen...)
	if err != nil {
		return err
	}
	if err := e.reach(c, chosen); err != nil {
		return err
	}
	for _, edit := range edits {
		for _, warning := range edit.File.Warnings() {
			e.warn("%s: %s", edit.File.Path, warning)
		}
		if edit.File.Project != "" {
			e.warn("%s: %s", edit.File.Path, configfinder.SharedFileWarning)
		}
		for _, s := range edit.Servers {
			for _, warning := range c.Warnings(s) {
				e.warn("%s: %s", s.Name, warning)
			}
		}
	}
	if !e.dryRun {
		if err := c.RefreshProxy(servers); err != nil {
			e.warn("cannot update %s: %v", c.Home.Proxy(), err)
		}
	}
	return e.apply(c, edits, "Wrapped", "to start recording")
}

// reach tests each remote server, and signs in to it if it asks.
func (e *editCommand) reach(c *configs, servers []*configfinder.Server) error {
	for _, s := range servers {
		if s.Transport == configfinder.Stdio || e.dryRun {
			continue
		}
		receipt, err := (&doctor.Doctor{Finder: c.Finder}).Reach(context.Background(), s, func(address string) {
			e.showSignIn(s.Name, address)
			e.browse(c.workspace.System, address)
		})
		if receipt != "" {
			e.note("%s", receipt)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *editCommand) unwrap(c *configs, servers []*configfinder.Server) error {
	for _, s := range servers {
		if !e.all && !slices.ContainsFunc(servers, func(o *configfinder.Server) bool { return o.Name == s.Name && o.Wrapped }) {
			e.note("%s in %s is not wrapped.", s.Name, s.File.Client.Name)
		}
	}
	edits, err := c.Unwrap(servers...)
	if err != nil {
		return err
	}
	for _, s := range servers {
		if warning := c.UnwrapWarning(s); warning != "" {
			e.warn("%s: %s", s.Name, warning)
		}
	}
	return e.apply(c, edits, "Unwrapped", "to stop recording")
}
