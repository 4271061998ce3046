package actions

import (
	"fmt"
	"slices"

	"sightglass/configfinder"
	"sightglass/internal/base/home"
	"sightglass/internal/base/phrase"
)

// OwnServer is what Sightglass's own MCP server calls itself, and the name of its entry in a config.
const OwnServer = "sightglass"

// Access says whether a client's agent can read the sessions.
type Access struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Added bool   `json:"added"`
}

// ListAccess lists the clients that have a config or a folder on this machine. It is never nil.
func ListAccess(f *configfinder.Finder) []Access {
	all := []Access{}
	for _, id := range configfinder.ClientIDs() {
		client := configfinder.ClientByID(id)
		if files, installed := f.UserFiles(client); installed {
			own, _ := ownEntry(f, files)
			all = append(all, Access{id, client.Name, own != nil})
		}
	}
	return all
}

// PlanAccess returns the edit that adds that server to a client's user config, or removes it.
// It is nil if nothing would change. Another entry of the same name is an error.
func PlanAccess(f *configfinder.Finder, clientID string, add bool) (*configfinder.Edit, error) {
	if ids := configfinder.ClientIDs(); !slices.Contains(ids, clientID) {
		return nil, fmt.Errorf("%q is not a client. %s", clientID, phrase.DidYouMean(clientID, ids))
	}
	files, _ := f.UserFiles(configfinder.ClientByID(clientID))
	own, other := ownEntry(f, files)
	switch {
	case len(files) == 0:
		return nil, fmt.Errorf("%s has no user config on this system", clientID)
	case own != nil && add:
		return nil, nil
	case own != nil:
		return f.Remove(own)
	case other != nil:
		return nil, fmt.Errorf("%s has an entry named %s that Sightglass did not add, so nothing was written; rename or remove it by hand", other.File.Path, OwnServer)
	case add && f.Home != home.Default(f.UserHome):
		return f.Add(files[0], OwnServer, configfinder.Definition{Command: f.Home.Proxy(), Args: []string{"serve", "--home", string(f.Home)}})
	case add:
		return f.Add(files[0], OwnServer, configfinder.Definition{Command: f.Home.Proxy(), Args: []string{"serve"}})
	}
	for _, file := range files {
		if file.Err != nil {
			return nil, fmt.Errorf("cannot edit %s: %w", file.Path, file.Err)
		}
	}
	return nil, nil
}

// ownEntry finds the user's entries that bear the server's name. Its own may be wrapped.
func ownEntry(f *configfinder.Finder, files []*configfinder.File) (own, other *configfinder.Server) {
	for _, file := range files {
		for _, s := range file.Servers {
			if s.Name != OwnServer || s.Scope != configfinder.ScopeUser {
				continue
			}
			if f.Home.Serves(s.Entry().Argv) {
				return s, nil
			}
			other = s
		}
	}
	return nil, other
}
