package analysis

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/python/flow"
	"github.com/astgate/astgate/internal/python/invocation"
	"github.com/astgate/astgate/internal/python/sema"
)

// Value is the one notion of what is known of a value: a constant, text with gaps, or a thing with a name.
// Names answer what they can, and data flow is built only for the rest.
type Value struct {
	// Expr is nil for an argument that is not given, and for a part that is not written out.
	Expr ast.Expr

	pass *Pass
	// whole is the expression that this is, or is a part of: the item of that key, or with each any element.
	whole ast.Expr
	key   string
	each  bool
}

// Value returns what is known of an expression, which may be nil.
func (p *Pass) Value(e ast.Expr) Value { return Value{Expr: e, pass: p, whole: e} }

// Exists is false for an argument that is not given.
func (v Value) Exists() bool { return v.whole != nil }

// IsGiven reports whether the value is written, and is not just somewhere in a *star.
func (v Value) IsGiven() bool { return v.each || v.Expr != nil && !sema.Is[*ast.Starred](v.Expr) }

// Each returns what iterating over the value gives.
func (v Value) Each() Value { return Value{pass: v.pass, whole: v.whole, each: v.Exists()} }

// Item returns value[key], where the key is text or an index.
func (v Value) Item(key string) Value {
	item := Value{pass: v.pass, whole: v.whole, key: key, each: v.each}
	if values := v.Resolved(); len(values) == 1 {
		elements := sema.Elements(values[0].Node)
		if index, err := strconv.Atoi(key); err == nil && index < len(elements) && !sema.Is[*ast.Dict](values[0].Node) {
			item.Expr = elements[index]
		} else {
			item.Expr = EntryOf(values[0].Node, key)
		}
	}
	return item
}

// mayHaveItem is false for a dict that the program makes, and in which it never puts that key; and past the budget.
func (v Value) mayHaveItem(key string) bool {
	return !v.pass.Flow().GaveUp() && len(Shared(v.pass, findEnds).Of(v.Item(key).Flow())) > 0
}

// ends finds whatever a value may come from.
type ends struct{ *flow.Origins }

func findEnds(p *Pass) ends {
	return ends{flow.NewOrigins(p.Flow(), flow.Trail{Starts: func(v *flow.Value) bool { return !v.Passes() || v.Op == flow.Parameter }})}
}

// Resolved returns the things that the value may be, by name.
func (v Value) Resolved() sema.Values { return v.pass.Resolve(v.Expr) }

// Flow returns the value in the graph of data flow. The value must exist.
func (v Value) Flow() *flow.Value {
	value := v.pass.ValueOf(v.whole)
	if v.each {
		value = v.pass.Flow().Each(value)
	}
	if v.key != "" {
		value = v.pass.Flow().Item(value, v.key)
	}
	return value
}

// Texts returns the strings that the value may be, with [flow.Gap] for what is not known.
func (v Value) Texts() []string {
	const longest = 512
	if !v.Exists() {
		return []string{flow.Gap}
	}
	if values := v.Resolved(); v.key == "" && len(values) == 1 && values[0].Kind == sema.Text && len(values[0].Name) <= longest &&
		!strings.ContainsAny(values[0].Name, flow.Gap+flow.Number) {
		return []string{values[0].Name}
	}
	return v.pass.Flow().Texts(v.Flow())
}

// Surely reports whether the value is a constant of that truth.
func (v Value) Surely(truth bool) bool {
	actual, known := v.Resolved().Truth()
	return known && actual == truth
}

// MayBeTrue reports whether the value is given, and is not known to be false.
func (v Value) MayBeTrue() bool { return v.IsGiven() && !v.Surely(false) }

// IsFalse tells False from None, which asks a library for its default.
func (v Value) IsFalse() bool { return v.Surely(false) && !slices.ContainsFunc(v.Resolved(), isNone) }

// IsNone reports whether the value is surely None.
func (v Value) IsNone() bool { return v.Surely(false) && all(v.Resolved(), isNone) }

func isNone(v sema.Value) bool { return sema.IsNone(v.Node) }

func all(values sema.Values, test func(sema.Value) bool) bool {
	return !slices.ContainsFunc(values, func(v sema.Value) bool { return !test(v) })
}

// HasTrait reports whether the value may be something that the catalog lists with is:trait.
func (v Value) HasTrait(trait string) bool { return invocation.HasTrait(v.Resolved(), trait) }

// Flags lists the things that the value may be, or may have been put together from with |.
func (v Value) Flags() (flags sema.Values) {
	const most = 32
	for i, rest := 0, []ast.Expr{v.Expr}; i < min(len(rest), most); i++ {
		if union, ok := invocation.Origin(v.pass.Module, rest[i]).(*ast.BinOp); ok && union.Op == ast.BitOr {
			rest = append(rest, union.Left, union.Right)
		} else {
			flags = append(flags, v.pass.Resolve(rest[i])...)
		}
	}
	return flags
}

// Brief spells the value for a message, if it is a name or a constant.
func (v Value) Brief() string {
	const longest = 30
	if v.Expr != nil {
		if text := v.pass.File.Text(v.Expr); len(text) <= longest && (sema.Root(v.Expr) != nil || sema.Is[*ast.NameConstant](v.Expr) || sema.Is[*ast.Num](v.Expr)) {
			return text
		}
	}
	return "…"
}

// EntryOf returns what a dict display has for a key, or nil.
func EntryOf(node ast.Ast, key string) ast.Expr {
	const longestOptions = 64
	if dict, ok := node.(*ast.Dict); ok {
		for i, candidate := range dict.Keys[:min(len(dict.Keys), longestOptions)] {
			if text, ok := candidate.(*ast.Str); ok && string(text.S) == key {
				return dict.Values[i]
			}
		}
	}
	return nil
}

type makers struct{ *flow.Origins }

// Makers lists the displays, calls and operations that may have made a value, as far as the program shows them.
func (p *Pass) Makers(v *flow.Value) []*flow.Value {
	return Shared(p, func(p *Pass) makers {
		return makers{flow.NewOrigins(p.Flow(), flow.Trail{Starts: func(v *flow.Value) bool { return !v.Passes() }})}
	}).Of(v)
}
