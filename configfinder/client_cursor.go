package configfinder

var cursor = Client{
	ID:     "cursor",
	Name:   "Cursor",
	Reload: "Restart Cursor",
	files: []location{
		{base: inHome, path: ".cursor/mcp.json"},
		{base: inProject, path: ".cursor/mcp.json"},
	},
	splits: true,
}
