package api

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/analysis/guards"
	"github.com/astgate/astgate/internal/analysis/uses"
	"github.com/astgate/astgate/internal/python/library"
	"github.com/astgate/astgate/internal/python/sema"
)

// This file judges the attributes of values whose type is certain, and of the snippet's own classes.

func (c unknownAttributes) checkValues() {
	types := c.Types()
	for _, attribute := range c.OnValues {
		if c.needsNoType(attribute) {
			continue
		}
		owner, name := types.Kept(attribute.Value), string(attribute.Attr)
		isJudged := owner.IsInstance() || owner.IsOwn() && owner.IsNamespace()
		if !isJudged || types.MayBeStored(owner, attribute.Attr) || types.Library.Member(owner, name).MayBeCalled() {
			continue
		}
		if !c.mayBeSet(attribute, owner) && types.Library.Lacks(owner, name, c.IsCallee(attribute), c.importedPackages) && !analysis.Shared(c.Pass, guards.Of).Covers(attribute, guards.AnyAttribute) {
			c.reportOnValue(attribute, owner)
		}
	}
}

func (c unknownAttributes) mayBeSet(attribute *ast.Attribute, owner library.Thing) bool {
	canGain := !owner.IsBuiltin()
	guarded := analysis.Shared(c.Pass, guards.OfValues)
	return guarded.Covers(attribute) || canGain && (guarded.SetsAny || owner.IsOwn() && guarded.Spells(string(attribute.Attr)))
}

// needsNoType picks the attributes of self, which may be of a subclass, and those that one of the program's classes plainly has.
func (c unknownAttributes) needsNoType(attribute *ast.Attribute) bool {
	if name, ok := attribute.Value.(*ast.Name); ok && name.Id == "self" {
		return true
	}
	owners := c.Resolve(attribute.Value)
	class, isOwn := owners[0].Node.(*ast.ClassDef)
	return isOwn && len(owners) == 1 && !sema.FiltersOff &&
		(c.Inner(class).Find(string(attribute.Attr)) != nil || len(c.Types().Stores(attribute.Attr)) > 0)
}

func (c unknownAttributes) importedPackages() (names []string) {
	const most = 64
	for _, use := range analysis.Shared(c.Pass, uses.ImportsOf) {
		if top := sema.TopLevel(use.Module); top != "" && len(names) < most && !slices.Contains(names, top) {
			names = append(names, top)
		}
	}
	return names
}

func (c unknownAttributes) reportOnValue(attribute *ast.Attribute, owner library.Thing) {
	classes, name := owner.ClassNames(), string(attribute.Attr)
	subject := "class " + strings.Join(classes, " or ")
	switch {
	case len(classes) == 0:
		return
	case classes[0] == "NoneType":
		finding := c.reportOn(owner, attribute, "Unknown attribute: the value is None, which has no %s", name)
		finding.Fix = "The call that gives it returns None. If that changes its object in place, go on with the object."
		return
	case owner.IsInstance():
		subject = strings.Join(classes, " or ") + " object"
	}
	finding := c.reportOn(owner, attribute, "Unknown attribute: %s has no %s", subject, name)
	finding.Fix = fmt.Sprintf("Use an attribute that %s has, or convert the value to the type that was meant.", classes[0])
	if owner.IsOwn() && !owner.IsStandard() {
		finding.Fix = fmt.Sprintf("Define %s in %s, or use an attribute that it has.", name, classes[0])
	}
	if !c.MaySearch() {
		return
	}
	offered := slices.DeleteFunc(c.Names(owner), func(other string) bool { return other == name || other[0] == '_' })
	if fix, ok := idiomFor(owner, name, offered); ok {
		finding.Fix = fix
	} else if nearest, ok := c.Nearest(name, offered); ok {
		finding.Message += "; did you mean " + nearest + "?"
		finding.Fix = "Use " + nearest + ", if that is what was meant."
	}
}

// idioms says how Python does what a method of another language, or of another class, does. Each holds for
// the standard classes that have the attribute it needs.
var idioms = []struct{ names, needs, advice string }{
	{"push add", "append", "x.append(item)"},
	{"push append", "add", "x.add(item)"},
	{"length size len", "copy", "len(x)"},
	{"length size len", "count", "len(x)"},
	{"contains includes has has_key containsKey", "", "`item in x`"},
	{"isEmpty is_empty empty", "", "`not x`"},
	{"indexOf find", "index", "x.index(item)"},
	{"join", "append", "separator.join(x)"},
	{"map filter forEach", "", "a comprehension or a for loop"},
	{"sum max min", "", "the builtin of that name"},
	{"toString to_string", "", "str(x)"},
	{"trim", "strip", "x.strip()"},
	{"reverse", "strip", "x[::-1]"},
	{"substring substr slice", "count", "x[start:end]"},
	{"toUpperCase", "upper", "x.upper()"},
	{"toLowerCase", "lower", "x.lower()"},
	{"iteritems entries", "items", "x.items()"},
	{"sort", "", "sorted(x)"},
	{"extension ext", "suffix", "x.suffix"},
	{"next", "", "next(x)"},
}

func idiomFor(owner library.Thing, name string, offered []string) (fix string, ok bool) {
	for _, idiom := range idioms {
		applies := idiom.needs == "" && owner.IsBuiltin() || owner.IsStandard() && slices.Contains(offered, idiom.needs)
		if applies && slices.Contains(strings.Fields(idiom.names), name) {
			return "Use " + idiom.advice + ".", true
		}
	}
	return "", false
}
