package cli

import (
	"errors"
	"strconv"
	"time"

	"github.com/spf13/cobra"
)

// A threshold is a flag that takes 500 as milliseconds, or a time such as 2s. Zero is not given.
type threshold time.Duration

func (t *threshold) Type() string { return "time" }

func (t *threshold) String() string {
	if *t == 0 {
		return ""
	}
	return time.Duration(*t).String()
}

func (t *threshold) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "ms"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return errors.New("give milliseconds, such as 500, or a time, such as 2s")
	}
	*t = threshold(max(d, 1))
	return nil
}

func (t *threshold) register(cmd *cobra.Command) {
	cmd.Flags().Var(t, "latency-threshold", "a call that takes this long is slow: 500 (milliseconds) or 2s (default: the slow setting)")
}

// seconds is a time above zero, in which a bare number counts seconds.
type seconds time.Duration

func (s *seconds) Type() string { return "duration" }

func (s *seconds) String() string {
	if *s == 0 {
		return ""
	}
	return time.Duration(*s).String()
}

func (s *seconds) Set(text string) error {
	d, err := time.ParseDuration(text)
	if err != nil {
		d, err = time.ParseDuration(text + "s")
	}
	if *s = seconds(d); err != nil || d <= 0 {
		return errors.New("give a time above zero, such as 5s or 800ms")
	}
	return nil
}
