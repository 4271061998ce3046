package proxy

import (
	"os"
	"os/signal"

	"golang.org/x/sys/unix"
)

// The events of fcntl's F_NOTIFY: DN_MODIFY, DN_CREATE, DN_DELETE, DN_RENAME and DN_MULTISHOT.
const folderEvents = 0x2 | 0x4 | 0x8 | 0x10 | 0x80000000

// watchFolder calls changed when a file in dir changes, until stop is closed.
// It uses dnotify, since a user has only 128 inotify instances for all their programs.
func watchFolder(dir string, stop <-chan struct{}, changed func()) error {
	fd, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	events := make(chan os.Signal, 1)
	signal.Notify(events, unix.SIGIO)
	// The owner would otherwise be the calling thread.
	if _, err = unix.FcntlInt(uintptr(fd), unix.F_SETOWN, os.Getpid()); err == nil {
		mask := uint32(folderEvents)
		_, err = unix.FcntlInt(uintptr(fd), unix.F_NOTIFY, int(mask))
	}
	if err != nil {
		signal.Stop(events)
		_ = unix.Close(fd)
		return err
	}
	go func() {
		for {
			select {
			case <-events:
				changed()
			case <-stop:
				_ = unix.Close(fd)
				signal.Stop(events)
				return
			}
		}
	}()
	return nil
}
