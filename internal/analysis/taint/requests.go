package taint

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/analysis/handlers"
	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/flow"
	"github.com/astgate/astgate/internal/python/sema"
)

// This file finds where a web request enters a program: as a request object, or as a handler's parameters.

// trackRequests returns nil for a program that takes none.
func trackRequests(p *analysis.Pass) *tracker {
	t := tracker{Pass: p, fromWeb: true}
	for _, mention := range p.Mentions(catalog.Is, "request") {
		t.addRequestObject(mention)
	}
	for _, route := range slices.Concat(handlers.Of(p, handlers.Route), handlers.Of(p, handlers.View)) {
		t.addRoute(route)
	}
	if p.NameHas("request", "view-request") {
		t.addViews()
	}
	if len(t.requestTypes)+len(t.parameters) == 0 {
		return nil
	}
	return new(t)
}

// addRequestObject takes a mention of a request, or of its class in a parameter's annotation.
func (t *tracker) addRequestObject(mention analysis.Mention) {
	if !slices.Contains(t.requestTypes, mention.Fact.Text) {
		t.requestTypes = append(t.requestTypes, mention.Fact.Text)
	}
	for parent := range t.Ancestors(mention.Expr) {
		if parameter, ok := parent.(*ast.Arg); ok {
			t.enter(parameter, requestObject)
			return
		}
	}
	t.mentions = append(t.mentions, mention.Expr)
}

// isRequestObject reports whether a value is one that some mention of a request leads back to.
func (t *tracker) isRequestObject(v *flow.Value) bool {
	if t.objects == nil && len(t.mentions) > 0 {
		t.objects = map[*flow.Value]bool{}
		for _, mention := range t.mentions {
			value := t.ValueOf(mention)
			t.objects[value.Identity()] = true
			for _, made := range t.Makers(value) {
				t.objects[made] = made.Op == flow.Unknown || made.Op == flow.Part
			}
		}
	}
	return t.objects[v]
}

// fieldLevel says what an attribute or a method of a request object gives.
func (t *tracker) fieldLevel(name string) flow.Level {
	for _, path := range t.requestTypes {
		switch fact := catalog.Lookup(path+"."+name).Facts.First(catalog.Source, "request"); {
		case fact == nil:
		case fact.Variant == "upload":
			return upload
		case fact.Variant == "parsed":
			return parsed
		default:
			return tainted
		}
	}
	return clean
}

// addRoute takes every parameter of a FastAPI handler. Other frameworks pass only the parts of the URL.
func (t *tracker) addRoute(route handlers.Handler) {
	rules, takesAll := t.rulesOf(route.By), route.Has("typed-route")
	for _, parameter := range openParameters(t.Pass, route.Function) {
		switch {
		case t.parameters[parameter] == requestObject:
		case t.isUpload(parameter.Annotation):
			t.enter(parameter, upload)
		case takesAll || rules == "" && t.isFreePart(parameter) || t.converterOf(rules, parameter) == freeText:
			t.enter(parameter, tainted)
		}
	}
}

func (t *tracker) isUpload(annotation ast.Expr) bool {
	if annotation != nil {
		for node := range t.Within(annotation, nil) {
			if e, ok := node.(ast.Expr); ok && t.Value(e).HasTrait("upload") {
				return true
			}
		}
	}
	return false
}

// addViews takes Django's views: functions that nothing here calls, and that are given the request and then the parts of its URL.
func (t *tracker) addViews() {
	for _, def := range t.Functions {
		at := slices.IndexFunc(def.Args.Args, func(parameter *ast.Arg) bool { return parameter.Arg != "self" })
		if at < 0 || def.Args.Args[at].Arg != "request" || def.Name[0] == '_' {
			continue
		}
		for _, parameter := range openParameters(t.Pass, def) {
			if slices.Contains(def.Args.Args[at+1:], parameter) && t.isFreePart(parameter) && len(t.Flow().Callers(t.Inner(def))) == 0 && !t.isReadAsObject(def, parameter) {
				t.enter(parameter, tainted)
			}
		}
	}
}

// isReadAsObject tells the obj of has_permission(request, obj) from a part of a URL, which is text and has no fields.
func (t *tracker) isReadAsObject(def *ast.FunctionDef, parameter *ast.Arg) bool {
	return slices.ContainsFunc(t.Flow().Expressions(t.Inner(def)), func(e ast.Expr) bool {
		field, ok := e.(*ast.Attribute)
		return ok && !t.IsCallee(field) && t.ValueOf(field.Value).Identity().Node == parameter
	})
}

// rulesOf returns the URL rules that a call gives, as one text.
func (t *tracker) rulesOf(call *analysis.Call) (rules string) {
	if call != nil {
		for _, fact := range call.Facts {
			if fact.Says(catalog.Is, "route") || fact.Says(catalog.Is, "url-rule") {
				for _, rule := range (analysis.Match{Call: call, Fact: fact}).Targets() {
					rules += strings.Join(rule.Resolved().Texts(), " ")
				}
			}
		}
	}
	return rules
}

type allRules string

// isFreePart decides for a part of a URL whose rule is not beside its handler: by any rule in the program, or else by its name.
func (t *tracker) isFreePart(parameter *ast.Arg) bool {
	rules := analysis.Shared(t.Pass, func(p *analysis.Pass) allRules {
		const longest = 1 << 14
		var all strings.Builder
		for _, match := range p.Matches(catalog.Is, "url-rule") {
			if all.Len() < longest {
				all.WriteString(t.rulesOf(match.Call))
			}
		}
		return allRules(all.String())
	})
	if converter := t.converterOf(string(rules), parameter); converter != absent {
		return converter == freeText
	}
	name := string(parameter.Arg)
	return !slices.Contains([]string{"id", "pk", "uuid", "slug", "page", "number", "year", "month", "day", "format"}, name[strings.LastIndexByte(name, '_')+1:])
}

type converter uint8

const (
	absent converter = iota
	freeText
	fixedForm
)

// converterOf reads <name> and <type:name> in a URL rule.
func (t *tracker) converterOf(rules string, parameter *ast.Arg) converter {
	const bytesPerStep = 16
	if !t.Budget.Spend(limit.FlowSteps, len(rules)/bytesPerStep) {
		return absent
	}
	name := string(parameter.Arg) + ">"
	switch {
	case strings.Contains(rules, "<"+name), strings.Contains(rules, "<path:"+name), strings.Contains(rules, "<string:"+name), strings.Contains(rules, "<str:"+name):
		return freeText
	case strings.Contains(rules, ":"+name):
		return fixedForm
	}
	return absent
}

// startAtRead makes a trace that begins at a request object begin where its data is read instead.
func (t *tracker) startAtRead(trace []*flow.Value, sink sink) []*flow.Value {
	if t.reads == nil {
		t.reads = map[ast.Ast]*ast.Attribute{}
		for _, read := range slices.Backward(t.Attributes) {
			if t.fieldLevel(string(read.Attr)) != clean && t.solver(sink.hazard).Fact(t.ValueOf(read.Value)) == requestObject {
				t.reads[t.Statement(read)], t.reads[t.Flow().Body(read).Node] = read, read
			}
		}
	}
	for i, step := range trace {
		if step.Node == nil || sema.Is[*ast.Arg](step.Node) {
			continue
		}
		read := t.reads[t.Statement(step.Node)]
		if read == nil && step.Op == flow.Returned {
			read = t.reads[t.Resolve(step.Call().Func)[0].Node]
		}
		if read != nil {
			return append([]*flow.Value{{Node: read}}, trace[i:]...)
		}
	}
	if read := t.reads[t.Statement(sink.at)]; read != nil {
		return []*flow.Value{{Node: read}}
	}
	return trace
}
