package app

// A CommandID names something that the page can be told to do.
type CommandID string

// A Command is one row of the table that drives the native menu, the palette and the key help.
type Command struct {
	ID    CommandID `json:"id"`
	Group string    `json:"group"` // the menu that it is in, unless that is Calls
	Title string    `json:"title"`
	// Keys are such as "Mod+K" or "j", where Mod is Cmd or Ctrl.
	Keys []string `json:"keys"`
}

// InMenu reports whether the native menu has the command. Those that act on the list of calls are the page's alone.
func (c Command) InMenu() bool { return c.Group != "Calls" }

// Commands is the table.
var Commands = []Command{
	{"open", "File", "Open a trace…", []string{"Mod+O"}},
	{"paste", "File", "Explain a log or an error…", nil},
	{"demo", "File", "Run the demo", nil},
	{"checkAll", "File", "Check all servers", nil},
	{"clear", "File", "Delete all sessions…", nil},
	{"settings", "File", "Settings", []string{"Mod+,"}},

	{"servers", "View", "Go to Servers", []string{"Mod+1"}},
	{"sessions", "View", "Go to Sessions", []string{"Mod+2"}},
	{"compare", "View", "Go to Compare", []string{"Mod+3"}},
	{"checks", "View", "Go to Checks", []string{"Mod+4"}},
	{"overview", "View", "Go to Overview", []string{"Mod+5"}},
	{"try", "View", "Go to Try", []string{"Mod+6"}},
	{"failures", "View", "Go to Failures", nil},
	{"newest", "View", "Go to the newest session, and follow", nil},
	{"goBack", "View", "Go back", []string{"Mod+["}},
	{"goForward", "View", "Go forward", []string{"Mod+]"}},
	{"sidebar", "View", "Show or hide the sidebar", []string{"Mod+B"}},
	{"rules", "View", "Blocked and hidden tools", nil},
	{"theme", "View", "Switch between light and dark", nil},

	{"palette", "Help", "Commands", []string{"Mod+K"}},
	{"keys", "Help", "Keyboard shortcuts", []string{"?"}},

	{"down", "Calls", "Next row", []string{"ArrowDown", "j"}},
	{"up", "Calls", "Previous row", []string{"ArrowUp", "k"}},
	{"pageDown", "Calls", "Next page", []string{"PageDown"}},
	{"pageUp", "Calls", "Previous page", []string{"PageUp"}},
	{"first", "Calls", "First row", []string{"Home"}},
	{"last", "Calls", "Last row", []string{"End"}},
	{"nextProblem", "Calls", "Next problem or change", []string{"n"}},
	{"previousProblem", "Calls", "Previous problem or change", []string{"Shift+N"}},
	{"enter", "Calls", "Go to the details", []string{"Enter"}},
	{"back", "Calls", "Back to the list", []string{"Escape"}},
	{"filter", "Calls", "Filter calls or servers", []string{"/"}},
	{"find", "Calls", "Find in the payload", []string{"Mod+F"}},
	{"copy", "Calls", "Copy the selection", []string{"Mod+C"}},
	{"resend", "Calls", "Resend this call", []string{"Shift+R"}},
	{"editResend", "Calls", "Edit and resend this call…", []string{"e"}},
	{"send", "Calls", "Send the call", []string{"Mod+Enter"}},
	{"cancelCall", "Calls", "Cancel the call", []string{"Mod+."}},
	{"reconnect", "Calls", "Restart the server that is being tried", nil},
	{"disconnect", "Calls", "Disconnect from the server that is being tried", nil},
	{"replay", "Calls", "Replay this session…", nil},
	{"copyReplay", "Calls", "Copy this session's replay command", nil},
	{"copyResend", "Calls", "Copy this call's replay command", nil},
	{"mock", "Calls", "Mock this session…", nil},
	{"snapshot", "Calls", "Save this session as a snapshot…", nil},
	{"export", "Calls", "Export this session, or copy a bug report…", nil},
	{"follow", "Calls", "Follow new calls", []string{"f"}},
	{"raw", "Calls", "Show every raw message", []string{"r"}},
	{"merge", "Calls", "Merge the client's servers", []string{"m"}},
	{"zoomIn", "Calls", "Zoom the timeline in", []string{"+", "="}},
	{"zoomOut", "Calls", "Zoom the timeline out", []string{"-"}},
}

// An order is a command that the native window passes to the page.
type order struct {
	ID   CommandID `json:"id"`
	Path string    `json:"path"` // for open: the file, so that there is no dialog; for failures: the key of one
}

// Order has the page carry out a command, as for a menu item or a dropped file.
func (ui *shell) Order(id CommandID, path string) {
	ui.mu.Lock()
	ui.orders = append(ui.orders, order{id, path})
	ui.mu.Unlock()
	ui.changes.bump(&ui.changes.now.Orders)
}

type orderList struct {
	Orders []order `json:"orders"`
}

func (ui *shell) takeOrders(none) (orderList, error) {
	ui.mu.Lock()
	defer ui.mu.Unlock()
	list := orderList{ui.orders}
	ui.orders = nil
	return list, nil
}
