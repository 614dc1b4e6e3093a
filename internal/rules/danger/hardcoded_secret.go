package danger

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/analysis/standin"
	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/python/sema"
)

var hardcodedSecret = &analysis.Rule{
	ID: "hardcoded-secret", Group: "danger", Warning: true,
	Summary: "A string literal given to a name, key or argument that means a password, token, secret or API key.",
	Details: "It also fires on such a literal as the default of an environment look-up, on a password inside a URL, and on any literal as " +
		"Flask's or Django's secret key, since the app runs with it. " +
		"It leaves alone empty text, placeholders such as `\"your-api-key\"` and `\"<token>\"`, " +
		"messages about a secret, names that mean something else (`token_type`, `sort_key`), and a lexer's or a language model's tokens. " +
		"The message never repeats the value.",
	Why: "Code is copied, logged and committed, and the secret goes wherever it does.",
	Bad: `SMTP_PASSWORD = "fern-Walrus-7718"
`,
	Good: `import os

SMTP_PASSWORD = os.environ["SMTP_PASSWORD"]
`,
	Fix:   "Read it from the environment or a secret store, and change it if it was real.",
	CWE:   []int{798},
	Check: checkHardcodedSecret,
}

func checkHardcodedSecret(p *analysis.Pass) {
	takesSecret := false
	eachNamedValue(p, func(given namedValue) { reportSecret(p, given) })
	for _, def := range p.Functions {
		for parameter := range sema.Parameters(def.Args) {
			takesSecret = takesSecret || mayMeanSecret(string(parameter.Arg.Arg))
		}
	}
	if takesSecret {
		for _, call := range p.Calls {
			checkPositionalSecrets(p, call)
		}
	}
	checkURLs(p)
}

// checkPositionalSecrets names the arguments of a call to the snippet's own function or class by its parameters.
// A lone one, as in is_strong("abc"), is a sample.
func checkPositionalSecrets(p *analysis.Pass, call *ast.Call) {
	if len(call.Args) < 2 || !slices.ContainsFunc(call.Args, func(e ast.Expr) bool { return analysis.LiteralText(e) != "" }) {
		return
	}
	callees := p.Resolve(call.Func)
	if callees[0].Kind == sema.Class {
		callees = p.Attribute(call.Func, "__init__")
	}
	if len(callees) != 1 || !sema.Is[*ast.FunctionDef](callees[0].Node) {
		return
	}
	def := callees[0].Node.(*ast.FunctionDef)
	parameters := def.Args.Args
	if len(parameters) > 0 {
		if first := p.Inner(def).Find(string(parameters[0].Arg)); first != nil && first.SelfOf() != nil {
			parameters = parameters[1:]
		}
	}
	for i, argument := range call.Args[:min(len(call.Args), len(parameters))] {
		if sema.Is[*ast.Starred](argument) {
			return
		}
		reportSecret(p, namedValue{argument, string(parameters[i].Arg), argument})
	}
}

// reportSecret reports a value given to a name, from where the name stands to the value's end.
func reportSecret(p *analysis.Pass, given namedValue) {
	const longestName = 64
	if !mayMeanSecret(given.name) || len(given.name) > longestName {
		return
	}
	text := literalOf(p, given.value)
	if text == "" {
		return
	}
	if words := standin.Words(given.name); meansSecret(words, text) && !isPlaceholder(words, text) || signsSessions(p, given) {
		span := p.File.Span(given.from)
		span.End = max(span.End, p.File.Span(given.value).End)
		p.ReportSpan(span, "Secret written in the code: %s", given.name)
	}
}

// literalOf returns the text that is written for a value, or for its fallback as in os.getenv("KEY") or "text".
func literalOf(p *analysis.Pass, value ast.Expr) string {
	switch n := value.(type) {
	case *ast.BinOp:
		if sema.Is[*ast.Str](n.Right) && p.Resolve(n).Only(sema.Text) {
			return p.Resolve(n)[0].Name
		}
	case *ast.BoolOp:
		if n.Op == ast.Or && sema.Is[*ast.Call](n.Values[0]) {
			return analysis.LiteralText(n.Values[len(n.Values)-1])
		}
	case *ast.Call:
		for call := range p.CallsAt(n) {
			// A look-up whose own key means a secret is reported under that.
			if fact := call.Facts.First(catalog.Is, "pair"); fact != nil && !mayMeanSecret(analysis.LiteralText(call.Bound(fact.Parameters[0]).Expr)) {
				return analysis.LiteralText(call.Bound(fact.Parameters[1]).Expr)
			}
		}
	}
	return analysis.LiteralText(value)
}

// signsSessions reports whether a value is a web framework's secret key.
func signsSessions(p *analysis.Pass, given namedValue) bool {
	if !slices.Contains([]string{"SECRET_KEY", "FLASK_SECRET_KEY", "DJANGO_SECRET_KEY"}, strings.ToUpper(given.name)) {
		return false
	}
	if target, ok := given.from.(*ast.Attribute); ok {
		return isFlaskApp(p, target.Value)
	}
	if target, ok := given.from.(*ast.Subscript); ok {
		return configOwner(target.Value) != nil
	}
	// Django's settings import nothing of it, and are known by their other names.
	isSettings := slices.ContainsFunc([]string{"INSTALLED_APPS", "ALLOWED_HOSTS", "ROOT_URLCONF", "DATABASES"}, func(name string) bool { return p.Global.Find(name) != nil })
	isWebApp := slices.ContainsFunc(p.ImportedPackages(), func(name string) bool { return analysis.HasAnyPrefix(name, "flask", "quart", "django") })
	return given.name == strings.ToUpper(given.name) && (isSettings || isWebApp)
}

func checkURLs(p *analysis.Pass) {
	for _, literal := range p.Texts {
		if password := passwordIn(string(literal.S)); password != "" && !isPlaceholder([]string{"user", "db", "password"}, password) && !sema.Is[*ast.ExprStmt](p.Parent(literal)) {
			p.Report(literal, "Secret written in the code: the password in a URL")
		}
	}
}

// passwordIn returns the password of a text that starts as scheme://user:password@ does, or "".
func passwordIn(text string) string {
	const longestScheme, longestAuthority = 32, 512
	if len(text) < len("s://:p@") {
		return ""
	}
	at := strings.Index(text[:min(len(text), longestScheme)], "://")
	if at <= 0 || strings.ContainsAny(text[:at], " \n") {
		return ""
	}
	authority := text[at+len("://") : min(len(text), longestAuthority)]
	authority = authority[:strings.IndexAny(authority+"/", "/ \n")]
	_, password, _ := strings.Cut(authority[:max(strings.LastIndexByte(authority, '@'), 0)], ":")
	return password
}
