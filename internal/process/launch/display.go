package launch

// HasDisplay reports whether a window can be opened.
func (s System) HasDisplay() bool {
	return s.Windows() || s.OS == "darwin" || s.Get("DISPLAY") != "" || s.Get("WAYLAND_DISPLAY") != ""
}
