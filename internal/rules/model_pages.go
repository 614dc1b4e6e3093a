package rules

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/flow"
	"github.com/astgate/astgate/internal/sema"
)

// This file finds the responses that a browser will read as HTML.

var (
	// htmlByDefault make a response that is HTML unless they are told another type.
	htmlByDefault = sema.Table{
		"flask.make_response", "flask.Response", "django.http.HttpResponse", "django.http.StreamingHttpResponse", "HttpResponse",
	}
	// htmlOnRequest make one only if they are told to.
	htmlOnRequest = sema.Table{"fastapi.Response", "*.responses.Response", "*.responses.StreamingResponse", "aiohttp.web.Response"}
)

func (s *modelSinks) addPages() {
	for _, call := range s.CallsTo(slices.Concat(htmlByDefault, htmlOnRequest)) {
		declared := sema.Argument(call.Call, -1, "mimetype", "content_type", "media_type")
		body := sema.Argument(call.Call, 0, "response", "content", "text", "body")
		s.ends[call.Call] = true
		if body != nil && (declared == nil && htmlByDefault.Has(call.Path) ||
			slices.ContainsFunc(s.Resolve(declared).Texts(), func(kind string) bool { return strings.Contains(kind, "html") })) {
			s.addValues(call.Call, asHTML, func() []*flow.Value { return s.pageBody(body) })
		}
	}
	for _, def := range s.Functions {
		if !slices.ContainsFunc(def.DecoratorList, s.declaresPage) {
			continue
		}
		for _, e := range s.flow().Expressions(s.Inner(def)) {
			if statement, ok := s.Parent(e).(*ast.Return); ok && len(s.pageBody(e)) > 0 {
				s.all = append(s.all, modelSink{statement, "the page of " + string(def.Name), asHTML, func() []*flow.Value { return s.pageBody(e) }})
			}
		}
	}
}

// declaresPage reports whether a decorator makes a route whose text is served as HTML.
func (s *modelSinks) declaresPage(decorator ast.Expr) bool {
	call, ok := decorator.(*ast.Call)
	if !ok || !slices.Contains(routeMethods, sema.LastName(call.Func)) || receiverOf(call) == nil {
		return false
	}
	if s.Resolve(sema.Argument(call, -1, "response_class")).MayBe("*HTMLResponse") {
		return true
	}
	return slices.ContainsFunc(s.Resolve(call.Func), func(callee sema.Value) bool {
		switch sema.TopLevel(callee.Name) {
		case "flask", "quart", "bottle", "Flask":
			return true
		case "fastapi", "starlette":
			return false
		}
		return sema.LastName(call.Func) == "route" || s.importsAny("flask") && !s.importsAny("fastapi")
	})
}

// pageBody returns the text of a response, which may come with a status. A dict or a list is sent as JSON.
func (s *modelSinks) pageBody(e ast.Expr) []*flow.Value {
	if tuple, ok := e.(*ast.Tuple); ok && len(tuple.Elts) > 0 {
		if s.declaresOtherType(tuple.Elts[len(tuple.Elts)-1]) {
			return nil
		}
		e = tuple.Elts[0]
	}
	value := s.valueOf(e)
	switch made := value.Identity(); {
	case made.Op == flow.Mapping, made.Op == flow.Sequence, made.Op == flow.Collection && !isNode[*ast.GeneratorExp](made.Node),
		made.Op == flow.Constant, s.ends[made.Call()], s.calls(made, parsers...), strings.HasPrefix(calledName(made), "model_dump"),
		s.Resolve(e).Only(sema.Container):
		return nil
	}
	return []*flow.Value{value}
}

func (s *modelSinks) declaresOtherType(headers ast.Expr) bool {
	kinds := s.Resolve(entryOf(headers, "Content-Type")).Texts()
	return len(kinds) > 0 && !strings.Contains(kinds[0], "html")
}
