package astgate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/policy/allowlist"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/rules"
	"github.com/astgate/astgate/internal/sqlgate"
	"github.com/astgate/astgate/validator"
)

// Policy says what code may do. The zero Policy is the default one: every rule, the default
// allowlist and three levels of loops. docs/policy.md describes each setting.
type Policy struct {
	// AllowedImports is the whole allowlist: nil is the profile's, and an empty slice allows nothing.
	// An entry is a module, `a.*` (a and all below it), `*`, `@default`, `@stdlib`, `@known`, `@own` or `@declared`.
	AllowedImports []string
	// ExtendAllowedImports adds to the allowlist.
	ExtendAllowedImports []string
	// ExtendForbiddenCalls are forbidden besides eval, exec, system and spawn, by full name.
	ExtendForbiddenCalls []string
	// MaxLoopDepth is 1 to 100; 0 means the profile's, which is 3 by default.
	MaxLoopDepth int
	// Select and Ignore hold rule ids or group names. An empty Select means every rule. They must leave at least one.
	Select, Ignore []string
	// Strict makes warnings fail too.
	Strict bool
	// AllowedHosts may be called over the network; `*.example.com` covers subdomains.
	// Once it is not nil, a call to any other host is an error.
	AllowedHosts []string
	// SQLReadOnly refuses every query that is not certain to only read.
	SQLReadOnly bool
	// ModelSources are further functions, by full name, that return a model's output.
	ModelSources []string
	// Project and SitePackages are import roots of code that a snippet may use. They are parsed, never imported.
	Project, SitePackages []string
	// Layers place files in an architecture. Their paths are relative to Root.
	Layers []Layer
	// Root is the policy file's folder; empty means the working directory.
	Root string
	// Contract is the path of a .pyi stub that the code must meet.
	Contract string
	// MaxSize is the largest snippet read, in bytes; 0 means [DefaultMaxSize].
	MaxSize int

	// The audit log hashes a policy as JSON. A setting that is added takes omitzero, so that a policy
	// which does not use it keeps its hash.

	// Profile is a set of defaults for the other settings: default, everyday or sealed. Empty means default.
	Profile string `json:",omitzero"`
	// Isolated keeps the everyday profile from looking for a project and an environment.
	Isolated bool `json:",omitzero"`
	// Effects lists in each result what the code may do. OmitEffects keeps the profile from doing so.
	Effects, OmitEffects bool `json:",omitzero"`
	// Deny refuses effects of these kinds, and imports whose effects are not known. "all" is every kind.
	// Nil is the profile's list, and an empty slice denies nothing.
	Deny []string `json:",omitzero"`
	// Globals are names that whatever runs the code provides.
	Globals []string `json:",omitzero"`
	// SQLDialect is the engine whose rules SQL is read by. Empty means that SQL must only read in any.
	SQLDialect string `json:",omitzero"`
}

// DefaultMaxSize is the size limit of a policy that sets none.
const DefaultMaxSize = limit.DefaultSize

// Layer is one layer of an architecture.
type Layer struct {
	Name string
	// Paths are globs for the layer's files.
	Paths []string
	// MayImport is the layer's allowlist, written as [Policy.AllowedImports] is.
	MayImport []string
	// Pure says that the layer's methods return new values and change nothing.
	Pure bool
}

// New makes a Checker, or says what is wrong with the policy.
func New(policy Policy) (*Checker, error) {
	if err := policy.validate(); err != nil {
		return nil, err
	}
	foundEnvironment, err := policy.applyProfile()
	if err != nil {
		return nil, err
	}
	selected, err := rules.Select(policy.Select, policy.Ignore)
	if err != nil {
		return nil, err
	}
	if len(selected) == 0 {
		return nil, errors.New("every selected rule is ignored, so nothing would be checked")
	}
	allowed, err := allowlist.New(slices.Concat(policy.AllowedImports, policy.ExtendAllowedImports))
	if err != nil {
		return nil, fmt.Errorf("allowed imports: %w", err)
	}
	codebase, err := analysis.OpenCodebase(policy.codebase())
	if err != nil {
		return nil, err
	}
	return &Checker{
		settings: analysis.Settings{
			Rules: selected, Allowlist: allowed, ExtraForbidden: forbiddenPaths(policy.ExtendForbiddenCalls),
			AllowedHosts: slices.Clone(policy.AllowedHosts), SQLReadOnly: policy.SQLReadOnly,
			ModelSources: slices.Clone(policy.ModelSources), Codebase: codebase, FoundEnvironment: foundEnvironment,
			Profile: policy.Profile, Deny: policy.Deny, Globals: slices.Sorted(slices.Values(policy.Globals)), SQLDialect: policy.SQLDialect,
		},
		core:       validator.Policy{MaxLoopDepth: policy.MaxLoopDepth},
		isCoreOnly: !policy.Effects && len(policy.ExtendForbiddenCalls) == 0 && rules.AreCore(selected),
		strict:     policy.Strict,
		effects:    policy.Effects,
		project:    slices.Clone(policy.Project),
		maxSize:    cmp.Or(policy.MaxSize, DefaultMaxSize),
		provided:   slices.Concat(policy.Globals, policy.ExtendForbiddenCalls),
	}, nil
}

func (p *Policy) validate() error {
	var faults []error
	if p.MaxLoopDepth < 0 || p.MaxLoopDepth > limit.DeepestLoops {
		faults = append(faults, fmt.Errorf("the loop limit must be 1 to %d, not %d", limit.DeepestLoops, p.MaxLoopDepth))
	}
	if p.MaxSize < 0 || p.MaxSize > limit.LargestSize {
		faults = append(faults, fmt.Errorf("the size limit must be 1 byte to %d MiB, not %d bytes", limit.LargestSize>>20, p.MaxSize))
	}
	for _, name := range slices.Concat(p.ExtendForbiddenCalls, p.ModelSources) {
		if !allowlist.IsDottedName(name) {
			faults = append(faults, fmt.Errorf("%q is not the full name of a function, such as shutil.rmtree", name))
		}
	}
	for _, name := range p.Globals {
		if !allowlist.IsDottedName(name) || strings.Contains(name, ".") {
			faults = append(faults, fmt.Errorf("%q is not the name of a global, such as spark", name))
		}
	}
	if dialects := sqlgate.Dialects(); p.SQLDialect != "" && !slices.Contains(dialects, p.SQLDialect) {
		faults = append(faults, fmt.Errorf("unknown SQL dialect %q: choose from %s", p.SQLDialect, strings.Join(dialects, ", ")))
	}
	for _, host := range p.AllowedHosts {
		if name := strings.TrimPrefix(host, "*."); host != "*" && (name == "" || strings.ContainsAny(name, "/*@ ")) {
			faults = append(faults, fmt.Errorf("%q is not a host name, such as example.com or *.example.com", host))
		}
	}
	return errors.Join(faults...)
}

func (p *Policy) codebase() analysis.CodebaseOptions {
	options := analysis.CodebaseOptions{Project: p.Project, SitePackages: p.SitePackages, Root: p.Root, Contract: p.Contract}
	for _, layer := range p.Layers {
		options.Layers = append(options.Layers, analysis.Layer(layer))
	}
	return options
}

// forbiddenPaths spells each name both as a tree does and as the resolver does, which differ for builtins.
func forbiddenPaths(names []string) sema.Table {
	var paths sema.Table
	for _, name := range names {
		name = strings.TrimPrefix(name, "builtins.")
		if paths = append(paths, name); sema.IsBuiltin(name) {
			paths = append(paths, "builtins."+name)
		}
	}
	return paths
}
