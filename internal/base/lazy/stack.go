package lazy

// GrowStack gives a new goroutine a stack that is large enough for a proxy's start. Growing it later, from deep
// in a call, reads the tables of every function on the stack, and each of those costs a page fault in the binary.
func GrowStack() { grow(0) }

//go:noinline
func grow(used int) byte {
	if used > 0 { // never, so the frame is reserved and not touched
		var frame [20 << 10]byte
		frame[used] = 1
		return frame[used/2]
	}
	return 0
}
