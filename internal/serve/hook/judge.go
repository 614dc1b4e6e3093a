package hook

import (
	"slices"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/gate"
	"github.com/astgate/astgate/internal/gate/audit"
	"github.com/astgate/astgate/internal/input/batch"
	"github.com/astgate/astgate/internal/input/edit"
	"github.com/astgate/astgate/internal/rules"
)

// Judge decides on calls, for any agent.
type Judge struct {
	Gate *gate.Gate
	// Protected are the files that hold the gate's policy and its log.
	Protected []string
	// MaxSize is the largest file that is read.
	MaxSize int
	// Assumed says that nobody chose the profile.
	Assumed bool
}

// ruling is one file or command to decide on.
type ruling struct {
	snippet batch.Snippet
	// earlier is the Python that a step starts from, and existed says that the call started from some too.
	earlier astgate.Source
	existed bool

	// isFallback marks a file as a step leaves it if the earlier steps are skipped. It counts only if it alone is refused.
	isFallback bool
}

// decide first gathers all that the call would write or run, since those parts may import each other.
func (j *Judge) decide(c *call) (opinion, error) {
	rulings, err := j.gather(c)
	if err != nil {
		return opinion{}, err
	}
	files := astgate.Texts{}
	for _, r := range rulings {
		if len(rulings) > 1 && !r.isFallback && edit.IsPython(r.snippet.Path) {
			files[r.snippet.ID] = r.snippet.Text
		}
	}
	var found reasons
	for _, r := range rulings {
		if r.isFallback && found.faults.Len() > 0 {
			break
		}
		r.snippet.Beside = &files
		result, old := j.Gate.JudgeChange(r.snippet, r.earlier)
		notes := j.setNotesApart(r, &result)
		if r.isFallback && result.Verdict == astgate.Valid {
			continue
		}
		found.add(&result, notes)
		result.Findings = slices.Concat(result.Findings, notes)
		if err := j.Gate.Record(j.Gate.Describe(audit.Hook, r.snippet, &result, old...)); err != nil {
			return opinion{}, err
		}
	}
	return j.opinionOf(&found), nil
}

func isDefect(id string) bool {
	return slices.ContainsFunc(rules.All(), func(rule *rules.Rule) bool { return rule.ID == id && rule.Group == "defect" })
}

// setNotesApart moves the warnings out of the verdict, and the defects of a file that existed:
// a rename takes several edits, and the file is broken between them.
func (j *Judge) setNotesApart(r *ruling, result *astgate.Result) (notes []astgate.Finding) {
	strict, existed := j.Gate.Policy.Strict, r.existed || r.isFallback
	result.Findings = slices.DeleteFunc(result.Findings, func(finding astgate.Finding) bool {
		isNote := finding.Severity == astgate.SeverityWarning && !strict || existed && isDefect(finding.Rule)
		if isNote {
			notes = append(notes, finding)
		}
		return isNote
	})
	result.Decide(strict)
	return notes
}

func refused(name string, err error) *ruling {
	return &ruling{snippet: batch.Snippet{Source: astgate.Source{ID: name}, Err: err}}
}
