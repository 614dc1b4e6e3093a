package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/input/batch"
	"github.com/astgate/astgate/internal/policy/allowlist"
	"github.com/astgate/astgate/internal/policy/profile"
	"github.com/astgate/astgate/validator"
)

// Summary counts a run's snippets by verdict, and their findings.
type Summary struct {
	Total   int `json:"total"`
	Valid   int `json:"valid"`
	Invalid int `json:"invalid"`
	Error   int `json:"error"`
	// Findings includes Warnings, but not Waived.
	Findings int           `json:"findings"`
	Warnings int           `json:"warnings"`
	Waived   int           `json:"waived"`
	LeftOut  batch.LeftOut `json:"left_out"`

	// ByEffect and ByRule count snippets, and RefusedImports does so for the modules most often refused.
	ByEffect       census `json:"by_effect,omitzero"`
	ByRule         census `json:"by_rule,omitzero"`
	RefusedImports census `json:"refused_imports,omitzero"`

	// refused counts snippets for each module that the allowlist refused.
	refused census
	// onlyImports counts the invalid snippets that nothing else is wrong with.
	onlyImports    int
	offersEveryday bool
	followsResults bool
	since          string
}

func newSummary(options *Options) Summary {
	policy := &options.Policy
	return Summary{
		ByEffect: census{}, ByRule: census{}, refused: census{}, since: options.Since,
		// A list of the user's own would win over the profile's.
		offersEveryday: isDefaultProfile(policy) && (policy.AllowedImports == nil || slices.Equal(policy.AllowedImports, []string{"@default"})),
	}
}

func isDefaultProfile(policy *astgate.Policy) bool {
	return cmp.Or(policy.Profile, profile.Default) == profile.Default
}

// census counts snippets by name.
type census map[string]int

// add counts a snippet once under each of its names. It keeps no more names than a person could use.
func (c census) add(names []string) {
	const mostNames = 10_000
	for _, name := range names {
		if len(c) < mostNames || c[name] > 0 {
			c[name]++
		}
	}
}

func (c census) commonest(most int) []string {
	names := slices.SortedFunc(maps.Keys(c), func(a, b string) int { return cmp.Or(c[b]-c[a], cmp.Compare(a, b)) })
	return names[:min(len(names), most)]
}

// Tally is what a summary needs of one result, which can then be let go.
type Tally struct {
	verdict                    astgate.Verdict
	findings, warnings, waived int
	onlyImports                bool
	// Each of these lists holds a name once.
	rules, effects, refused []string
}

func tallyOf(result *astgate.Result) Tally {
	tally := Tally{verdict: result.Verdict, findings: len(result.Findings), waived: len(result.Waived), effects: effectKinds(result)}
	importErrors := 0
	for i := range result.Findings {
		finding := &result.Findings[i]
		tally.rules = appendNew(tally.rules, finding.Rule)
		if finding.Severity == astgate.SeverityWarning {
			tally.warnings++
		} else if finding.Rule == validator.RuleImportAllowlist || finding.Rule == "indirect-import" {
			importErrors++
		}
		if module, refused := strings.CutPrefix(finding.Message, "Unauthorized import: "); refused && allowlist.Nameable(module) {
			tally.refused = append(tally.refused, module)
		}
	}
	slices.Sort(tally.refused)
	tally.refused = slices.Compact(tally.refused)
	tally.onlyImports = result.Verdict == astgate.Invalid && importErrors > 0 && importErrors == tally.findings-tally.warnings
	return tally
}

// effectKinds gives the kinds of a result's effects, with "uncatalogued" and "none" as two more.
func effectKinds(result *astgate.Result) (kinds []string) {
	for i := range result.Effects {
		kinds = appendNew(kinds, result.Effects[i].Kind)
	}
	if len(result.Uncatalogued) > 0 {
		kinds = append(kinds, "uncatalogued")
	}
	if kinds == nil && result.Effects != nil && result.Error == nil {
		return []string{"none"}
	}
	return kinds
}

func appendNew(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

func (s *Summary) add(tally Tally) {
	s.Total++
	switch tally.verdict {
	case astgate.Valid:
		s.Valid++
	case astgate.Invalid:
		s.Invalid++
	default:
		s.Error++
	}
	s.Findings += tally.findings
	s.Warnings += tally.warnings
	s.Waived += tally.waived
	if tally.onlyImports {
		s.onlyImports++
	}
	s.ByEffect.add(tally.effects)
	s.ByRule.add(tally.rules)
	s.refused.add(tally.refused)
}

func (s *Summary) verdict() astgate.Verdict {
	switch {
	case s.Error > 0, s.Total == 0 && s.since == "":
		return astgate.Unreadable
	case s.Invalid > 0:
		return astgate.Invalid
	}
	return astgate.Valid
}
