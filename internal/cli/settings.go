package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"sightglass/internal/base/home"
	"sightglass/internal/formats/settings"
)

func settingsCommand(in *invocation) *cobra.Command {
	var reset bool
	cmd := &cobra.Command{
		Use:     "settings [KEY [VALUE...]]",
		Short:   "List, read and change settings",
		Long:    "List the settings, print one, or change one in settings.yaml. The rest of the file is kept, with its comments.",
		Example: "  sightglass settings slow 500ms\n  sightglass settings redact.fields ssn iban\n  sightglass settings slow --reset",
		RunE: func(_ *cobra.Command, args []string) error {
			dir, err := home.Find(in.home)
			if err != nil {
				return err
			}
			switch {
			case reset && len(args) != 1:
				return errors.New("--reset takes one key and no value, as in `sightglass settings slow --reset`")
			case len(args) == 0:
				return in.listSettings(dir.Settings())
			}
			key, err := settings.Find(args[0])
			if err != nil {
				return err
			}
			changing := reset || len(args) > 1
			if changing {
				if err := settings.Set(dir.Settings(), key.Name, args[1:]...); err != nil {
					return err
				}
			}
			s, err := in.loadSettings(dir.Settings())
			if err != nil && !changing {
				return err
			} else if err != nil {
				in.warn("%v", err)
			}
			switch {
			case in.json:
				return in.out.json(key.Value(s))
			case changing:
				in.out.line(plain(key.Name + ": " + settingText(key.Value(s), ", ")))
			default:
				in.out.lines(settingText(key.Value(s), "\n"))
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&reset, "reset", false, "put KEY back to its default")
	return in.reports(cmd)
}

func (in *invocation) loadSettings(path string) (settings.Settings, error) {
	s, err := settings.Load(path)
	for _, problem := range append(s.Faults, s.Unknown...) {
		in.warn("%s: %s", path, problem)
	}
	return s, err
}

func (in *invocation) listSettings(path string) error {
	s, err := in.loadSettings(path)
	if err != nil {
		return err
	}
	values, rows := map[string]any{}, [][]span{}
	for _, key := range settings.Keys {
		values[key.Name] = key.Value(s)
		rows = append(rows, []span{paint(bold, key.Name), plain(settingText(key.Value(s), ", ")), paint(dim, key.About)})
	}
	if in.json {
		return in.out.json(values)
	}
	in.out.table([]string{"KEY", "VALUE", "MEANING"}, rows)
	return nil
}

func settingText(value any, separator string) string {
	if list, ok := value.([]string); ok {
		return strings.Join(list, separator)
	}
	return fmt.Sprint(value)
}
