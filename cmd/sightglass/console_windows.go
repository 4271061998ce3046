package main

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// A client that does not ask to hide it gives each server a console window, which would stay
// open for the whole session. From Windows 11 24H2 the manifest in build/windows prevents
// that. Earlier systems open it before any code runs, so there it is closed at once.
func init() {
	var mode uint32
	if windows.GetConsoleMode(windows.Stdin, &mode) == nil || windows.GetConsoleMode(windows.Stdout, &mode) == nil {
		return // a person is using it
	}
	kernel := windows.NewLazySystemDLL("kernel32.dll")
	if window, _, _ := kernel.NewProc("GetConsoleWindow").Call(); window == 0 {
		return
	}
	// A console that is shared is a terminal's, and its Ctrl+C must still arrive.
	var first uint32
	if users, _, _ := kernel.NewProc("GetConsoleProcessList").Call(uintptr(unsafe.Pointer(&first)), 1); users == 1 {
		_, _, _ = kernel.NewProc("FreeConsole").Call()
	}
}
