package cli

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"
)

func (in *invocation) canAsk() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && in.log.isTerminal()
}

// confirm asks only on a terminal. --yes answers for the user, and with neither the answer is no.
func (in *invocation) confirm(yes bool, question string) bool {
	if yes {
		return true
	}
	if !in.canAsk() {
		in.note("%s There is no terminal to ask in, so the answer is no. Add --yes to agree.", question)
		return false
	}
	_ = in.out.flush() // Main reports a failure
	fmt.Fprint(in.log.w, visible(question), " [y/N] ")
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
