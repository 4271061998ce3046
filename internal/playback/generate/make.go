package generate

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/lazy"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/playback/golden"
	"sightglass/internal/playback/replay"
	"sightglass/internal/protocol/mcp"
)

// Make makes some of the plan's calls. One that crashes or hangs is left out. The rest then
// go on in a fresh start, and are at last made again together, as verify will make them.
func (p *Plan) Make(ctx context.Context, calls []*Call, progress func(*Call)) error {
	calls = slices.Clone(calls)
	for from := 0; len(calls) > 0; {
		lost, err := p.attempt(ctx, calls[from:], progress)
		if err != nil || lost < 0 && from == 0 {
			return err
		} else if lost < 0 {
			from = 0
			continue
		}
		from += lost
		// A server can die just after an answer. If the call that met its end works alone, the one before did it.
		if c, crash := calls[from], *calls[from]; lost > 0 && c.Status == Crashed {
			if again, err := p.attempt(ctx, []*Call{c}, progress); err != nil {
				return err
			} else if again < 0 {
				from--
				calls[from].Status, calls[from].Problem, calls[from].Stderr = Crashed, "After this call: "+crash.Problem, crash.Stderr
			}
		}
		if calls = slices.Delete(calls, from, from+1); from == len(calls) {
			from = 0
		}
	}
	return nil
}

// needsAClient reports whether a call's outcome says more of our missing answer than of the server.
func needsAClient(c snapshot.Call) bool {
	code := gjson.Get(c.Error, "code").Int()
	asked := slices.ContainsFunc(c.Asks, func(a snapshot.Answer) bool { return a.Method != mcp.ListRoots && a.Method != mcp.Ping })
	said := gjson.Get(c.Error, "message").Str + gjson.Get(c.Result, "content.#.text").Raw
	return asked || code == mcp.CodeCapabilityMissing || code == mcp.CodeURLRequired || golden.IsError(c) && clientFeature.Get().MatchString(said)
}

// clientFeature matches an error that names one of the protocol's client capabilities.
// Sampling and roots are everyday words too, so they count only beside the client or a capability.
var clientFeature = lazy.Regexp(`(?is)elicit|(?:client|capabilit).{0,60}\b(?:sampling|roots)\b|\b(?:sampling|roots)\b.{0,60}(?:client|capabilit)`)

// attempt makes calls in one start of the server, and returns the place of the one that ended it, or -1.
// It plays them from a snapshot, so that an argument named like a secret is saved as it was made up.
func (p *Plan) attempt(ctx context.Context, calls []*Call, progress func(*Call)) (lost int, err error) {
	want, path := p.file, filepath.Join(p.options.Dir, "plan.yaml")
	for _, c := range calls {
		want.Calls = append(want.Calls, c.unanswered())
	}
	if err := os.WriteFile(path, want.Bytes(), 0o600); err != nil {
		return 0, err
	}
	script, err := replay.Load(path)
	if err != nil {
		return 0, err
	} else if err := script.Fill(golden.Lookup(p.options.System)); err != nil {
		return 0, err
	}
	lost, options := -1, p.nextRun()
	options.Progress = func(done, total int) {
		if lost = done - (total - len(calls)); lost >= 0 { // the lists come first
			progress(calls[lost])
		}
	}
	outcome, err := replay.Run(ctx, script, p.target, options)
	switch {
	case err != nil:
		return 0, err
	case outcome.Failure != "" && lost < 0:
		return 0, &replay.HandshakeError{Outcome: outcome}
	case outcome.Failure != "":
		c := calls[lost]
		c.Status, c.Problem, c.Stderr = Crashed, outcome.Failure, outcome.Stderr
		if outcome.Hung {
			c.Status = Hung
		}
		return lost, nil
	}
	got, err := golden.Replayed(&want, script, outcome, p.options.Rules)
	if err != nil {
		return 0, err
	}
	for i, c := range calls {
		c.saved, c.Status, c.Problem, c.Stderr = got.Calls[i], Answered, "", nil
		if result := gjson.Parse(c.saved.Result); needsAClient(c.saved) {
			c.Status, c.Problem = Planned, "It needs an answer from the client. Record it with a real one, and use `sightglass snapshot`."
		} else if golden.IsError(c.saved) {
			c.Status, c.Problem = Refused, cmp.Or(gjson.Get(c.saved.Error, "message").Str, result.Get("content.0.text").Str)
		} else if !result.Exists() {
			return 0, errors.New("the answer to " + c.Step.Name + " was not recorded")
		}
	}
	return -1, nil
}
