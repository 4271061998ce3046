package wrapped

import "slices"

// A Mock is what stands before "run" in an entry that a recording answers for:
//
//	sightglass mock FILE [--timing] [--was-unwrapped] -- run --name notes -- npx notes-server
//
// The rest is a wrapped entry, word for word, which is not started.
type Mock struct {
	Recording string // the file's path; empty if the entry has no mock
	Timing    bool
	// WasUnwrapped says that the proxy came with the mock, and goes with it.
	WasUnwrapped bool
}

// Args returns the arguments that go before "run".
func (m Mock) Args() []string {
	return slices.Concat([]string{"mock", m.Recording}, toggle("--timing", m.Timing).words, toggle("--was-unwrapped", m.WasUnwrapped).words, []string{"--"})
}

// ParseMock recognises a mocked entry, and returns the index in args of "run". That is 0 for any other entry.
func ParseMock(command string, args []string) (m Mock, at int) {
	at = slices.Index(args, "--") + 1
	if !IsProxy(command) || at < 3 || at == len(args) || args[0] != "mock" || args[at] != "run" {
		return m, 0
	}
	flags := args[2:at]
	return Mock{args[1], slices.Contains(flags, "--timing"), slices.Contains(flags, "--was-unwrapped")}, at
}

// MockSuffix follows a server's name in the sessions in which a mock answered for it.
const MockSuffix = " (mock)"
