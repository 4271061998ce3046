//go:build unix

package launch

// Spaceless returns path as it is: only Windows has short names.
func Spaceless(path string) string { return path }
