package core

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/catalog/known"
	"github.com/astgate/astgate/internal/policy/allowlist"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/python/stdlib"
	"github.com/astgate/astgate/validator"
)

var importAllowlist = &analysis.Rule{
	ID: validator.RuleImportAllowlist, Group: "core",
	Summary: "An import of a module that is not on the allowlist.",
	Details: "`from os import path` is an import of `os`, and so are `__import__(\"os\")` and `import_module(\"os\")`. " +
		"Allowing a module allows neither its parent nor its submodules, unless it is written `a.*`. " +
		"`__future__` is always allowed.",
	Why: "What a program can reach starts with what it imports. The default list holds modules that only compute.",
	Bad: `import socket

print(socket.htons(80))
`,
	Good: `import struct

print(struct.pack("!H", 80))
`,
	Fix: "Do without the module, or allow it with --allow.",
	CWE: []int{829},
}

// importFix respells `from urllib import parse`, which imports urllib, where only urllib.parse is allowed.
func importFix(p *analysis.Pass, module string, syntax ast.Ast) string {
	if !allowlist.Nameable(module) {
		return "Do without this import: it does not name a module."
	}
	isRefused := func(alias *ast.Alias) bool { return !p.Allows(module + "." + string(alias.Name)) }
	from, ok := syntax.(*ast.ImportFrom)
	if !ok || from.Level > 0 || slices.ContainsFunc(from.Names, isRefused) {
		return refusalFix(p, module)
	}
	var respelt []string
	for _, alias := range from.Names {
		respelt = append(respelt, module+"."+string(alias.Name)+" as "+string(sema.BoundName(alias)))
	}
	return "Write import " + strings.Join(respelt, ", ") + ", which is allowed; this form imports " + module + " itself."
}

func refusalFix(p *analysis.Pass, module string) string {
	fix := "Do without " + module + ", or allow it with --allow " + module + "."
	if !p.Allowlist.Declared || known.HasModule(module) || stdlib.IsModule(sema.TopLevel(module)) {
		return fix
	}
	if fault := p.InProject().Fault(); fault != nil {
		return "The project's dependencies could not all be read (" + fault.Error() + "). " + fix
	}
	return "It is not well known, and the project neither holds nor declares it, so the name may be made up. " + fix
}
