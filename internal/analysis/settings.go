package analysis

import (
	"slices"

	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/policy/allowlist"
	"github.com/astgate/astgate/internal/policy/profile"
	"github.com/astgate/astgate/internal/python/sema"
)

// Settings is a policy as the rules see it. Passes on many goroutines share it.
type Settings struct {
	// Rules are the selected ones.
	Rules     []*Rule
	Allowlist *allowlist.List
	// ExtraForbidden holds the paths of further forbidden functions.
	ExtraForbidden sema.Table
	// AllowedHosts is nil until the policy sets it.
	AllowedHosts []string
	SQLReadOnly  bool
	// ModelSources are the full names of further functions that return a model's output.
	ModelSources []string
	Codebase     *Codebase
	// Profile is default, everyday or sealed. Empty means default.
	Profile string
	// FoundEnvironment says that the installed packages are those of the environment that the profile finds.
	FoundEnvironment bool
	// Deny holds the kinds of effect that are refused, with "all" spelt out.
	Deny []string
	// Globals are the names that whatever runs the code provides.
	Globals dotted.Names
	// SQLDialect is "" if SQL must only read in any dialect.
	SQLDialect string
}

// Selected returns the rule with that id if it is selected, or nil.
func (s *Settings) Selected(id string) *Rule {
	if i := slices.IndexFunc(s.Rules, func(rule *Rule) bool { return rule.ID == id }); i >= 0 {
		return s.Rules[i]
	}
	return nil
}

// Raises reports whether the profile makes errors of the rules that are [Rule.Raised].
func (s *Settings) Raises() bool { return s.Profile == profile.Everyday || s.Profile == profile.Sealed }

// AllowsInstalls reports whether a magic that installs plain package names is only an install, and no call of system.
func (s *Settings) AllowsInstalls() bool { return s.Profile == profile.Everyday }

// IsSealed reports whether what is not vetted is refused.
func (s *Settings) IsSealed() bool { return s.Profile == profile.Sealed }
