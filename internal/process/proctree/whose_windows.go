package proctree

import "golang.org/x/sys/windows"

// Whose returns the program and home folder of one of this user's processes; ok is false
// for another user's. The home is "" if the process does not show it.
func Whose(pid int) (program, home string, ok bool) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return "", "", false
	}
	defer func() { _ = windows.CloseHandle(process) }()
	var token windows.Token
	if windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token) != nil {
		return "", "", false
	}
	defer token.Close()
	theirs, err := token.GetTokenUser()
	if err != nil {
		return "", "", false
	}
	ours, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil || !ours.User.Sid.Equals(theirs.User.Sid) {
		return "", "", false
	}
	name := make([]uint16, windows.MAX_LONG_PATH)
	size := uint32(len(name))
	if windows.QueryFullProcessImageName(process, 0, &name[0], &size) != nil {
		return "", "", false
	}
	home, _ = token.GetUserProfileDirectory()
	return windows.UTF16ToString(name[:size]), home, true
}
