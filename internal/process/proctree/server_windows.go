package proctree

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Windows does not say who holds a pipe. The server is the job: what was started
// before its first message. The system ends that when this process dies.
type serverPlatform struct{ shared bool }

func (s *Server) start(c Command) (err error) {
	s.shared = c.shared && hasConsole()
	s.first, err = Start(c)
	return err
}

// Mark returns what finds the server's first process.
func (s *Server) Mark() Mark {
	first, _ := Lookup(s.PID())
	return Mark{First: Process{PID: s.PID(), Started: first.Started}}
}

// Watch does nothing: the job already ends with this process.
func (s *Server) Watch(string) error { return nil }

func (s *Server) settle() {
	s.first.limit(windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK)
}

// Signal ends the server, unless the signal is an event of a console that it shares and so has had.
func (s *Server) Signal(sig os.Signal) {
	if !s.shared || sig == os.Kill {
		s.first.Terminate()
	}
}

// Interrupted returns nil: a console tells this process as soon as it tells the server.
func (s *Server) Interrupted() os.Signal { return nil }

// Serving reports whether the job still has a process, once the first has ended.
func (s *Server) Serving() bool { return s.Running() }

// Running reports whether any process of the server is left.
func (s *Server) Running() bool {
	var accounts struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		_      [4]int64
		_      [2]uint32
		active uint32
		_      uint32
	}
	err := windows.QueryInformationJobObject(s.first.job, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&accounts)), uint32(unsafe.Sizeof(accounts)), nil)
	return s.first.job != 0 && err == nil && accounts.active > 0
}

// Terminate does nothing: Windows has no polite way.
func (s *Server) Terminate() {}

// KillUnwilling ends what is left of the server.
func (s *Server) KillUnwilling() { s.first.Terminate() }

// Release gives the server up, and leaves running whatever is.
func (s *Server) Release() {
	s.answered.Do(func() {}) // settle must not meet a closed handle
	s.first.Release()
}

func hasConsole() bool {
	page, err := windows.GetConsoleCP()
	return err == nil && page != 0
}

func (m Mark) candidates(table []Process) []Process { return table }
func pipesOf(int) []string                          { return nil }
func underNohup(Process) bool                       { return false }
func userSignal(os.Signal) bool                     { return false }

func neverWrote(int) bool { return false }
