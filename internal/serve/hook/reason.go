package hook

import (
	"slices"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/policy/profile"
	"github.com/astgate/astgate/internal/report/brief"
	"github.com/astgate/astgate/validator"
)

func failure(err error) opinion {
	const longest = 600
	return opinion{refusal: "astgate refused this call because it could not be checked: " + brief.Clip(err.Error(), longest) +
		"\nIf the cause is astgate's policy or set-up, tell the user."}
}

// reasons words the findings of a call as they come, so that no result is held. Only faults refuse it.
type reasons struct {
	faults, notes   brief.List
	refusesAnImport bool
}

func (r *reasons) add(result *astgate.Result, notes []astgate.Finding) {
	r.faults.AddAll(result)
	for i := range notes {
		r.notes.Add(result, &notes[i])
	}
	r.refusesAnImport = r.refusesAnImport ||
		slices.ContainsFunc(result.Findings, func(f astgate.Finding) bool { return f.Rule == validator.RuleImportAllowlist })
}

// opinionOf gives only what must be mended if anything is refused.
func (j *Judge) opinionOf(r *reasons) opinion {
	policy := brief.PolicyNote(j.Gate.Policy, j.Assumed)
	if j.Gate.Policy.Profile == profile.Everyday && r.refusesAnImport {
		policy = "If a module is to be the project's own, write its file first.\n" + policy
	}
	switch {
	case r.faults.Len() > 0:
		return opinion{refusal: "astgate refused this call, and none of it was done.\n" + r.faults.String() + policy}
	case r.notes.Len() > 0:
		return opinion{note: "astgate does not stop this call, but notes:\n" + r.notes.String() + policy}
	}
	return opinion{}
}
