package doctor

import (
	"context"
	"fmt"
	"time"

	"sightglass/internal/process/launch"
)

// A Problem is one cause of failure. Its texts hold no secret.
type Problem struct {
	Cause   string `json:"cause"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Repairable is set if the doctor has something to try.
	Repairable bool `json:"repairable"`
	// Mends is set if the repair only corrects the config's form, and is written even if another problem is left.
	Mends bool `json:"mends"`
	// Assumed is set if the problem rests on an assumption about how the client behaves.
	Assumed bool `json:"assumed"`
	// Questions ask for the values that the doctor needs for a repair.
	Questions []Question `json:"questions,omitempty"`

	// brief is the message without the server's ending and stderr, if it quotes them.
	brief string
	// restsOn is the habit without which there would be no problem.
	restsOn launch.Facts
	// unlikely is set if most builds of the client are known not to have the problem.
	unlikely bool

	// hunch is set if the only evidence is that the launch failed. Such a problem
	// is reported only once its repair has helped.
	hunch   bool
	repairs []repair
	// proof is an experiment that can show a hunch to be right, but is no repair.
	proof func(ctx context.Context, limit time.Duration) bool
	// evidence is the text in the server's output that showed the problem. A
	// repair after which it is still there has not helped.
	evidence string
	// otherwise is what to report once every repair has been tried in vain. Its
	// zero value withdraws the problem, and nil keeps it.
	otherwise *Problem
}

// OfWholeFile reports whether the problem is that the client cannot read the config, which all its servers share.
func (p Problem) OfWholeFile() bool {
	return p.Cause == configSyntax.ID || p.Cause == configBOM.ID || p.Cause == configComments.ID
}

func problem(format string, args ...any) *Problem {
	return &Problem{Message: fmt.Sprintf(format, args...)}
}

// advise sets what the user should do, where that is not just the first repair.
func (p *Problem) advise(format string, args ...any) *Problem {
	p.Fix = fmt.Sprintf(format, args...)
	return p
}

func (p *Problem) try(repairs ...repair) *Problem {
	p.repairs = append(p.repairs, repairs...)
	return p
}

// unless makes the problem a hunch if there is no evidence for it.
func (p *Problem) unless(evidence bool) *Problem {
	p.hunch = !evidence
	return p
}

func (p *Problem) provenBy(experiment func(context.Context, time.Duration) bool) *Problem {
	p.hunch, p.proof = true, experiment
	return p
}

func (p *Problem) given(fact launch.Facts) *Problem {
	p.restsOn = fact
	return p
}

// shownBy notes the evidence for a problem, and what to report if it outlasts every repair.
func (p *Problem) shownBy(evidence string, otherwise *Problem) *Problem {
	p.evidence, p.otherwise = evidence, otherwise
	return p
}

// argument names a word of the command line for a person.
func argument(index int) string {
	if index == 0 {
		return "The command"
	}
	return fmt.Sprintf("Argument %d", index)
}
