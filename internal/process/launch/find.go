package launch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Why a command cannot run. Find wraps them with the command's name.
var (
	ErrNotOnPath     = errors.New("was not found on PATH")
	ErrMissing       = errors.New("does not exist")
	ErrNotExecutable = errors.New("is not executable")
	ErrFolder        = errors.New("is a folder, not a program")
)

// IsPath reports whether a command names a file, so that PATH plays no part.
func (s System) IsPath(command string) bool {
	return strings.Contains(command, "/") || s.Windows() && strings.ContainsAny(command, `\:`)
}

// Abs returns path as an absolute one. It does not clean it, since ".." after
// a symbolic link does not mean the folder before.
func (s System) Abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	dir := s.Dir
	if dir == "" {
		dir, _ = os.Getwd()
	}
	if s.Windows() || !strings.Contains(path, "..") {
		return filepath.Join(dir, path)
	}
	return dir + "/" + path
}

// Find returns the absolute path of the program that a command means, by the
// rules that clients use. Unlike exec.LookPath it honours relative folders on
// PATH, since a server that was found in one must go on working. With
// ErrNotExecutable it also returns the file that lacks the permission.
func (s System) Find(command string) (string, error) {
	if s.IsPath(command) {
		path, err := s.program(s.Abs(command))
		if err != nil {
			err = fmt.Errorf("%s %w", command, err)
		}
		return path, err
	}
	folders := s.Path()
	if s.Windows() {
		folders = append([]string{"."}, folders...)
	}
	blocked := ""
	for _, folder := range folders {
		if s.Windows() {
			folder = strings.Trim(folder, `"`)
		}
		path, err := s.program(filepath.Join(s.Abs(folder), command))
		if err == nil {
			return path, nil
		}
		if errors.Is(err, ErrNotExecutable) && blocked == "" {
			blocked = path
		}
	}
	if blocked != "" {
		return blocked, fmt.Errorf("%s %w", blocked, ErrNotExecutable)
	}
	return "", fmt.Errorf("%s %w", command, ErrNotOnPath)
}

// windowsPrograms are the kinds of file that start without a shell's help, or with ours.
var windowsPrograms = []string{".com", ".exe", ".bat", ".cmd"}

func (s System) program(path string) (string, error) {
	if s.Windows() && !slices.Contains(windowsPrograms, strings.ToLower(filepath.Ext(path))) {
		// Node's folder holds npx, a Unix script, beside npx.cmd.
		for _, extension := range windowsPrograms {
			if found, err := s.program(path + extension); err == nil {
				return found, nil
			}
		}
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path, ErrNotExecutable
		}
		return "", ErrMissing
	}
	info, err := os.Stat(path)
	if err != nil && s.Windows() {
		info, err = os.Lstat(path) // the Store's python.exe is a link that cannot be followed
	}
	switch {
	case err != nil:
		return "", ErrMissing
	case info.IsDir():
		return "", ErrFolder
	case !s.Windows() && !mayExecute(path):
		return path, ErrNotExecutable
	}
	return path, nil
}

// IsBatch reports whether a program is a Windows batch file.
func IsBatch(program string) bool {
	extension := strings.ToLower(filepath.Ext(program))
	return extension == ".cmd" || extension == ".bat"
}
