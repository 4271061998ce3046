package desktop

import (
	"strings"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"sightglass/app"
)

func (w *window) menu(system string) *menu.Menu {
	bar, groups := menu.NewMenu(), map[string]*menu.Menu{}
	if system == "darwin" {
		bar.Append(menu.AppMenu())
	}
	for _, c := range app.Commands {
		if !c.InMenu() {
			continue
		}
		if groups[c.Group] == nil {
			if system == "darwin" && c.Group == "Help" {
				bar.Append(menu.WindowMenu()) // without it, Cmd+M does nothing
			}
			if groups[c.Group] = bar.AddSubmenu(c.Group); system == "darwin" && c.Group == "File" {
				bar.Append(menu.EditMenu()) // without it, a Mac's text fields cannot copy or paste
			}
		}
		// A key without Mod stays the page's, which knows when the user is typing.
		var accelerator *keys.Accelerator
		if key, ok := strings.CutPrefix(strings.Join(c.Keys, ""), "Mod+"); ok {
			accelerator = keys.CmdOrCtrl(key)
		}
		groups[c.Group].AddText(c.Title, accelerator, func(*menu.CallbackData) { w.app.Order(c.ID, "") })
	}
	if system != "darwin" {
		groups["File"].AddSeparator()
		groups["File"].AddText("Quit", keys.CmdOrCtrl("q"), func(*menu.CallbackData) { runtime.Quit(w.context()) })
	}
	return bar
}
