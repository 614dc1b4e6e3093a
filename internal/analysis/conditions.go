package analysis

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"
	"github.com/go-python/gpython/py"

	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/python/flow"
	"github.com/astgate/astgate/internal/python/invocation"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/sqlgate"
)

// Meets reports whether a fact holds of the call. Of a partial and the call that completes it, only the first
// that has the fact's argument and meets its conditions does.
func (c *Call) Meets(fact *catalog.Fact) bool {
	if fact.Named || c.completed && c.awaitsArgument(fact) {
		return false
	}
	for i := range fact.When {
		condition := &fact.When[i]
		value := c.Bound(condition.Parameter)
		passes := slices.ContainsFunc(condition.Tests, func(test catalog.Test) bool { return c.passes(value, test) })
		if passes == condition.Negated && (value.IsGiven() || !c.takesHidden(fact, condition) || !c.mayHide(condition.Parameter)) {
			return false
		}
	}
	return c.begun == nil || !c.begun.Meets(fact)
}

// takesHidden reports whether an argument that may be given is enough for a condition. It is for an effect,
// which is what a call may do, except where the argument is the evidence for a guess at the function.
func (c *Call) takesHidden(fact *catalog.Fact, condition *catalog.Condition) bool {
	asked := &condition.Parameter
	isAsked := func(target catalog.Parameter) bool {
		return slices.ContainsFunc(target.Keywords, func(name string) bool { return slices.Contains(asked.Keywords, name) })
	}
	takesAny := func(test catalog.Test) bool { return test.Is == catalog.IsGiven || test.Is == catalog.MayBeTrue }
	return (fact.Kind == catalog.Effect || fact.Kind == catalog.Open) && !condition.Negated && !asked.Receiver && asked.Item == "" &&
		slices.ContainsFunc(condition.Tests, takesAny) && (slices.ContainsFunc(fact.Parameters, isAsked) || invocation.Entry(&c.Callee).Typed)
}

// mayHide reports whether an argument that is not written may come all the same, in a * or a **.
func (c *Call) mayHide(parameter catalog.Parameter) bool {
	return c.made.Blind || c.Bound(parameter).Exists() || slices.ContainsFunc(c.made.Keywords, func(spread *ast.Keyword) bool {
		return invocation.IsDoubleStarred(spread) && slices.ContainsFunc(parameter.Keywords, c.pass.Value(spread.Value).mayHaveItem)
	})
}

// awaitsArgument reports whether a partial lacks the fact's target, a file's mode, or an argument that could clear it.
func (c *Call) awaitsArgument(fact *catalog.Fact) bool {
	isMissing := func(parameter catalog.Parameter) bool { return !c.Bound(parameter).Exists() }
	needed := fact.Parameters
	if fact.Kind != catalog.Open {
		needed = needed[:min(len(needed), 1)]
	}
	return slices.ContainsFunc(needed, isMissing) ||
		slices.ContainsFunc(fact.When, func(condition catalog.Condition) bool { return condition.Negated && isMissing(condition.Parameter) })
}

func (c *Call) passes(value Value, test catalog.Test) bool {
	switch test.Is {
	case catalog.IsGiven:
		return value.IsGiven()
	case catalog.IsAbsent:
		return value.Expr == nil && !value.each && !c.MayGetMore()
	case catalog.IsTrue:
		return value.Surely(true)
	case catalog.IsFalse:
		return value.IsFalse()
	case catalog.IsNone:
		return value.IsNone()
	case catalog.MayBeTrue:
		return value.MayBeTrue()
	case catalog.IsText:
		return value.Exists() && slices.ContainsFunc(value.Texts(), func(text string) bool { return strings.Trim(text, flow.Gap+flow.Number) != "" })
	case catalog.MayBeText:
		return value.Exists() && slices.ContainsFunc(value.Texts(), func(text string) bool { return catalog.Matches(test.Pattern, strings.ToLower(text)) })
	case catalog.IsSQL:
		return value.Exists() && slices.ContainsFunc(value.Texts(), isWrittenAsSQL)
	case catalog.HasTrait:
		return value.Is(test.Pattern)
	case catalog.HoldsTrait:
		return value.Holds(test.Pattern)
	case catalog.IsSurelyName:
		return c.pass.isSurely(value.Expr, test.Pattern, DeepestBase)
	case catalog.IsSpelt:
		return catalog.Matches(test.Pattern, strings.ToLower(strings.TrimLeft(spelling(value.Expr), "_")))
	}
	return slices.ContainsFunc(value.Flags(), func(v sema.Value) bool {
		if test.Is == catalog.MayBeName {
			return v.Kind == sema.External && catalog.Matches(test.Pattern, invocation.Entry(&v).Path)
		}
		literal, isNumber := v.Node.(*ast.Num)
		if !isNumber {
			return false
		}
		number, isInteger := literal.N.(py.Int)
		return isInteger && (test.Is == catalog.IsBelow && int64(number) < test.Number || test.Is == catalog.HasBits && int64(number)&test.Number != 0)
	})
}

// isWrittenAsSQL tells SQL from prose, which starts with "Select" or "Update" too, but not all in one letter case.
func isWrittenAsSQL(text string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	return LooksLikeSQL(text) && (first == strings.ToUpper(first) || first == strings.ToLower(first))
}

// LooksLikeSQL reports whether the known start of a text is that of a statement.
func LooksLikeSQL(text string) bool {
	start, _, _ := strings.Cut(text, flow.Gap)
	return sqlgate.LooksLikeSQL(strings.ReplaceAll(start, flow.Number, "0"))
}

// isSurely reports whether all that an expression may be has a matching name, or is a class with only such a base.
func (p *Pass) isSurely(e ast.Expr, pattern string, reach int) bool {
	return reach > 0 && e != nil && all(p.Resolve(e), func(v sema.Value) bool {
		if class, ok := v.Node.(*ast.ClassDef); ok {
			return len(class.Bases) == 1 && p.isSurely(class.Bases[0], pattern, reach-1)
		}
		return v.Kind == sema.External && catalog.Matches(pattern, invocation.Entry(&v).Path)
	})
}

// spelling returns the last name in an expression, which for a call is that of its function.
func spelling(e ast.Expr) string {
	if call, ok := e.(*ast.Call); ok {
		e = call.Func
	}
	return sema.LastName(e)
}
