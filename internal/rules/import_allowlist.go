package rules

import "github.com/astgate/astgate/validator"

var importAllowlist = &Rule{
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
