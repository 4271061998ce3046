// Goapi lists the user's MCP servers, and wraps or unwraps one, through Sightglass's Go API.
//
//	goapi
//	goapi wrap ID PATH-OF-SIGHTGLASS
//	goapi unwrap ID
package main

import (
	"errors"
	"fmt"
	"log"
	"os"

	"sightglass/configfinder"
)

func main() {
	var args [3]string
	copy(args[:], os.Args[1:])
	if err := run(args[0], args[1], args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(verb, id, proxy string) error {
	finder, err := configfinder.New(proxy)
	if err != nil {
		return err
	}
	plan := map[string]func(...*configfinder.Server) ([]*configfinder.Edit, error){"wrap": finder.Wrap, "unwrap": finder.Unwrap}[verb]
	files, _ := finder.Find()
	for _, file := range files {
		for _, server := range file.Servers {
			if plan == nil {
				fmt.Println(server.ID(), server.Name, file.Path, server.Wrapped)
			} else if server.ID() == id {
				edits, err := plan(server)
				return errors.Join(err, apply(finder, edits))
			}
		}
	}
	if plan != nil {
		return fmt.Errorf("no entry has the id %q", id)
	}
	return nil
}

// apply shows each edit, and writes it. A plan alone changes nothing.
func apply(finder *configfinder.Finder, edits []*configfinder.Edit) error {
	for _, edit := range edits {
		fmt.Print(edit.Diff())
		if err := finder.Apply(edit); err != nil {
			return err
		}
	}
	return nil
}
