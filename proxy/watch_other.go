//go:build !linux

package proxy

import "github.com/fsnotify/fsnotify"

// watchFolder calls changed when a file in dir changes, until stop is closed.
func watchFolder(dir string, stop <-chan struct{}, changed func()) error {
	w, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	if err := w.Add(dir); err != nil {
		_ = w.Close()
		return err
	}
	go func() {
		for {
			select {
			case event := <-w.Events:
				if event.Op == fsnotify.Chmod {
					continue // reading a file can cause this
				}
			case <-w.Errors:
			case <-stop:
				_ = w.Close()
				return
			}
			changed()
		}
	}()
	return nil
}
