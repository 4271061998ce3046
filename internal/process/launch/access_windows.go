package launch

// mayExecute is reached on Windows only when a test passes in another system.
func mayExecute(string) bool { return true }
