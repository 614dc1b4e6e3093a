package defect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/analysis/uses"
	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/python/library"
	"github.com/astgate/astgate/internal/python/signature"
)

// This file words the findings of call-arguments.

func reportRefusal(p *analysis.Pass, at *ast.Call, refusal *library.Refusal, arguments signature.Arguments) {
	finding := p.Report(at, "Wrong arguments: %s() %s", refusal.Function, faultOf(refusal, arguments))
	finding.Fix = "The signature is " + spellSignatures(refusal) + "."
	switch {
	case refusal.HasNoSelf:
		finding.Fix = "Give the method self as its first parameter, or mark it @staticmethod."
	case refusal.IsUnbound:
		finding.Fix = "Call it on an instance, not on the class. " + finding.Fix
	case len(refusal.Unknown) > 0 && analysis.Shared(p, uses.Of).MaySearch():
		unused := slices.DeleteFunc(slices.Collect(refusal.Signatures[0].Keywords()), func(name string) bool { return slices.Contains(arguments.Keywords, name) })
		if nearest, ok := analysis.Shared(p, uses.Of).Nearest(refusal.Unknown[0], unused); ok {
			finding.Message += "; did you mean " + nearest + "?"
		}
	}
}

// faultOf names the first kind of fault, since the later ones often follow from it.
func faultOf(refusal *library.Refusal, arguments signature.Arguments) string {
	switch {
	case refusal.HasNoSelf:
		return "is called as a method, and has no parameter for its object"
	case len(refusal.Unknown) > 0:
		return "has no parameter " + listed(refusal.Unknown, "or")
	case len(refusal.Misplaced) > 0:
		return "takes " + listed(refusal.Misplaced, "and") + " only by position"
	case len(refusal.Repeated) > 0:
		return "is given " + listed(refusal.Repeated, "and") + " twice"
	case refusal.Surplus > 0:
		most := arguments.Positional - refusal.Surplus
		return fmt.Sprintf("takes %s, and is given %d", positionalCount(most), arguments.Positional)
	}
	return "is given no value for " + listed(refusal.Missing, "or")
}

func positionalCount(most int) string {
	switch most {
	case 0:
		return "no positional arguments"
	case 1:
		return "at most 1 positional argument"
	}
	return fmt.Sprintf("at most %d positional arguments", most)
}

func listed(names []string, conjunction string) string {
	const mostListed = 8
	last := len(names) - 1
	switch {
	case last == 0:
		return names[0]
	case last >= mostListed:
		return fmt.Sprintf("%s %s %d more", strings.Join(names[:mostListed], ", "), conjunction, len(names)-mostListed)
	}
	return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
}

// spellSignatures gives the nearest overload, and as many others as are quick to read.
func spellSignatures(refusal *library.Refusal) string {
	const longestChoice, longestSignature = 200, 1500
	var spelt string
	for i, parameters := range refusal.Signatures {
		text := string(parameters)
		if len(text) > longestSignature {
			text = text[:strings.LastIndexByte(text[:longestSignature], ' ')+1] + signature.Elided
		}
		if text = refusal.Function + "(" + text + ")"; i == 0 {
			spelt = text
		} else if len(spelt)+len(text) <= longestChoice {
			spelt += " or " + text
		}
	}
	return spelt
}

func reportCalledModule(p *analysis.Pass, at *ast.Call, function ast.Expr, module library.Thing) {
	finding := p.Report(at, "Wrong call: %s is a module, and cannot be called", module.Module)
	finding.Fix = "Call one of the module's functions or classes."
	used := analysis.Shared(p, uses.Of)
	if !used.MaySearch() {
		return
	}
	last := dotted.Last(module.Module)
	names := used.Names(module)
	if !slices.Contains(names, last) {
		last, _ = used.Slip(last, names)
	}
	if last != "" {
		finding.Fix = fmt.Sprintf("Call %s.%s, or write `from %s import %s`.", p.Spell(function), last, module.Module, last)
	}
}
