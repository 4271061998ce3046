package trace

// deleted is always false, since Windows refuses to delete a file that Create holds open.
func (file) deleted() bool { return false }
