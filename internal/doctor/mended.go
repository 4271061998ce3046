package doctor

import (
	"context"
	"slices"

	"sightglass/configfinder"
)

// checkMended is Check for a subject whose config is not as it was meant. It checks the server of the mended
// copy. The mend stands on its own merits: it is offered even if that server then fails for another reason.
func (d *Doctor) checkMended(ctx context.Context, p Subject, repair bool) Report {
	own := p.fileProblems()
	if p.Server == nil {
		r := Report{Subject: p, Status: Broken, Problems: own}
		if repair && p.mended != nil {
			r.Cure = &Cure{Steps: fixesOf(own), Proof: p.Client().Name + " can read the file.", partial: true}
		}
		return r
	}
	r := d.Check(ctx, Subject{Server: p.Server, File: p.Server.File, asMeant: true}, repair)
	if r.Subject = p; ctx.Err() != nil {
		return r
	}
	own, r.Problems = p.withTestedType(own, r.Problems)
	cure := &Cure{Proof: r.Note, from: p.Server, to: p.Server}
	switch {
	case r.Cure != nil:
		cure = r.Cure
	case r.Status == Broken && len(r.Problems) > 0:
		cure.Proof, cure.partial, cure.left = "The config is repaired, but there is another problem.", true, r.Problems
	case r.Status != OK:
		cure.Proof, cure.partial = "The config is repaired. "+r.Note, true
	}
	r.Status, r.Note, r.Problems, r.Cure = Broken, "", slices.Concat(own, r.Problems), nil
	// Only a URL that answers is bridged, since the entry may be meant for another place.
	if p.needsBridge() {
		if bridged, err := d.Finder.Bridged(cure.to); err == nil && len(cure.left) == 0 {
			cure.to = bridged
		} else {
			own, cure.left = own[:len(own)-1], slices.Concat(own[len(own)-1:], cure.left)
			cure.Proof, cure.partial = "The config is repaired, but there is another problem.", true
		}
	}
	if repair && len(own) > 0 {
		cure.Steps, r.Cure = slices.Compact(slices.Concat(fixesOf(own), cure.Steps)), cure
	}
	return r
}

// withTestedType puts the type that a server was found to speak in the place of the one that mending guessed.
func (p Subject) withTestedType(own, found []Problem) (_, _ []Problem) {
	tested := slices.IndexFunc(found, func(p Problem) bool { return p.Cause == remoteTransport.ID && p.Repairable })
	isGuess := func(slip configfinder.Slip) bool { return slip.Kind == configfinder.WrongType && slip.Name == p.Name() }
	if tested < 0 || !slices.ContainsFunc(p.Server.File.Mends(), isGuess) {
		return own, found
	}
	if guess := slices.IndexFunc(own, func(p Problem) bool { return p.Cause == entryType.ID }); guess >= 0 {
		own[guess].Fix = found[tested].Fix
	}
	return own, slices.Delete(found, tested, tested+1)
}

func fixesOf(problems []Problem) (steps []string) {
	for _, p := range problems {
		steps = append(steps, p.Fix)
	}
	return steps
}

// Prove starts a server that is in no config yet, as its client would, and looks for a cure if it fails.
// It returns the server as it should be written, or nil if it does not start.
func (d *Doctor) Prove(ctx context.Context, s *configfinder.Server) (*configfinder.Server, Report) {
	r := d.Check(ctx, Subject{Server: s, File: s.File}, true)
	switch {
	case r.Cure != nil && len(r.Cure.left) > 0:
		r.Problems = r.Cure.left
		return nil, r
	case r.Cure != nil:
		r.Note = r.Cure.Proof
		return r.Cure.to, r
	case r.Status == Broken || ctx.Err() != nil:
		return nil, r
	}
	return s, r
}
