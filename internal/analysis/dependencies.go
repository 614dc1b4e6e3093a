package analysis

import (
	"strings"

	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/base/tomltext"
	"github.com/astgate/astgate/internal/input/shell"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/policy/project"
)

// Dependencies lists the packages in the program's `# /// script` header (PEP 723), which uv and pipx install to run it.
func (p *Pass) Dependencies() []shell.Install { return Shared(p, readDependencies) }

type dependencies []shell.Install

// headerStart finds the end of the first line that is just `# /// script`. As for the tools, it may stand in a string.
func headerStart(source string) (end int, found bool) {
	const sign, opening = "\n# ", "/// script" // searching from the slashes skips more than from the sign
	for {
		distance := strings.Index(source[end:], opening)
		if distance < 0 {
			return 0, false
		}
		start := end + distance
		end = start + len(opening)
		startsLine := strings.HasSuffix("\n"+source[max(start-len(sign), 0):start], sign)
		if startsLine && HasAnyPrefix(strings.TrimLeft(source[end:], " \t"), "\n", "\r") {
			return end, true
		}
	}
}

func readDependencies(p *Pass) (installs dependencies) {
	const closing, longestHeader, tokensPerByte = "\n# ///", 16 << 10, 8
	source := p.File.Source
	start, isOpened := headerStart(source)
	if !isOpened {
		return nil
	}
	header, _, isClosed := strings.Cut(source[start:min(start+longestHeader, len(source))], closing)
	if !isClosed || !p.Budget.Spend(limit.Tokens, tokensPerByte*len(header)) {
		return nil
	}
	// The tools refuse to run a script whose header is not TOML.
	table, _ := tomltext.Decode("", []byte(strings.ReplaceAll(strings.TrimSuffix(header, "\r"), "\n#", "\n")))
	listed, _ := table["dependencies"].([]any)
	searched := max(strings.Index(header, "dependencies"), 0)
	for _, entry := range listed {
		requirement, _ := entry.(string)
		if name := shell.RequirementName(strings.TrimSpace(requirement)); name != "" {
			searched += max(strings.Index(header[searched:], requirement), 0)
			at := shell.Span{Start: start + searched, End: start + min(searched+len(name), len(header))}
			installs = append(installs, shell.Install{Span: at, Name: name, Advised: true})
		}
	}
	return installs
}

// Installed is the packages that an answer or a header installs, whose import names are looked up when first asked for.
type Installed struct {
	Packages []shell.Install
	modules  dotted.Names
}

// IsToBeInstalled reports whether the answer, or the program's own header, installs a module.
func (p *Pass) IsToBeInstalled(module string) bool {
	ofHeader := Shared(p, func(p *Pass) *Installed { return &Installed{Packages: p.Dependencies()} })
	return ofHeader.provides(module, p.Budget) || p.Installs != nil && p.Installs.provides(module, p.Budget)
}

func (in *Installed) provides(module string, budget *limit.Budget) bool {
	const stepsPerPackage = 2048 // each is searched for in the table of known ones
	if len(in.Packages) > 0 && budget.Spend(limit.FlowSteps, stepsPerPackage*len(in.Packages)) {
		names := make([]string, len(in.Packages))
		for i, install := range in.Packages {
			names[i] = install.Name
		}
		in.modules = project.ModulesOf(names, nil)
	}
	in.Packages = nil
	return in.modules.HasAtOrAbove(module)
}
