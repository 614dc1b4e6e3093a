package shell

import "strings"

// interpret follows a program that runs code.
func (r *reader) interpret(c *call) stream {
	for _, module := range c.values("-m") {
		if c.role == python {
			return r.runModule(c, module)
		}
	}
	code, fromFile := r.codeOf(c)
	if fromFile && c.role == python && opensShell(c.operands) {
		return r.run(c.operands, c.at, c.in)
	}
	if fromFile && c.role == shell && code.Value == "" {
		// In a Jenkinsfile, sh takes the command itself.
		r.carried(c)
	}
	if fromFile && c.role == python && r.markPython(c.operands[0]) || code.Value == "" || c.role == interpreter {
		r.effect(c.at, "process", c.name, c.line())
		if !code.downloaded {
			return c.computed()
		}
	}
	if c.role == python || c.role == interpreter {
		r.runPython(c, code)
		return c.computed()
	}
	return r.runShell(c, code)
}

// codeOf gives the code that a program runs, and whether that is in the file that its first operand names.
func (r *reader) codeOf(c *call) (code stream, fromFile bool) {
	if given := c.values(c.code); len(given) > 0 {
		value := given[0]
		if c.style != gnu {
			value = joinWords(append([]word{value}, c.operands...))
		}
		return value.stream(), false
	}
	switch {
	case len(c.operands) == 0 || c.role == shell && c.has("-s"):
		return c.in, false
	case c.role == evaluator:
		return joinWords(c.operands).stream(), false
	case c.role == trap || c.role == shell && c.has("-c"):
		return c.operands[0].stream(), false
	case listed("- /dev/stdin /dev/fd/0", c.operands[0].Value):
		return c.in, false
	}
	return r.contents(c.operands[0], true), true
}

// runModule follows python -m, where a module such as pip does what the program of its name does.
func (r *reader) runModule(c *call, module word) stream {
	if _, known := programNamed(module.Value); known != nil {
		return r.run(append([]word{module}, c.operands...), c.at, c.in)
	}
	r.effect(c.at, "process", c.name, c.line())
	return c.computed()
}

func (r *reader) runShell(c *call, code stream) stream {
	if code.downloaded {
		r.risk(c.at, RunsDownload, c.name, "")
	}
	if strings.Trim(code.Value, Unknown+blanks) == "" {
		r.effect(c.at, "code", c.name, "")
		return c.computed()
	}
	if c.role == shell {
		defer func(folder string) { r.folder = folder }(r.folder)
	}
	in := c.in
	if in.Value == code.Value {
		in = stream{}
	}
	return r.script(code.Text, in)
}

func (r *reader) runPython(c *call, code stream) {
	switch {
	case code.downloaded:
		r.risk(c.at, RunsDownload, c.name, "")
		r.effect(c.at, "code", c.name, "")
	case hasUnknownStatement(code.Value):
		r.effect(c.at, "code", c.name, "")
		r.found.Unread = append(r.found.Unread, Unread{Span: c.at, Reason: "the Python that it runs is not known until it runs", Python: true})
	}
	if c.role != interpreter {
		r.addCode(Code{Text: code.Text, Kind: Inline, Path: strings.ReplaceAll(r.folder, Unknown, "*")})
	}
}

// hasUnknownStatement reports whether the shell fills in more of some code than a value within a line.
func hasUnknownStatement(code string) bool {
	for statement := range strings.FieldsFuncSeq(code, func(r rune) bool { return r == '\n' || r == ';' }) {
		if strings.HasPrefix(strings.TrimLeft(statement, blanks), Unknown) {
			return true
		}
	}
	return false
}

func (r *reader) patch(c *call) {
	text := c.in.Text
	for _, operand := range c.targets("first") {
		if strings.Contains(operand.Value, "\n") {
			text = operand.Text
		} else if written := r.contents(operand, false); written.Value != "" {
			text = written.Text
		}
	}
	r.patches++
	r.addCode(Code{Text: text, Kind: Patch, Path: strings.ReplaceAll(r.folder, Unknown, "*")})
}

// addCode adds code of which anything is known. Python takes "..." wherever a value may stand, and inside a string.
func (r *reader) addCode(code Code) {
	if strings.Trim(code.Value, Unknown+blanks) == "" || !r.spend(len(code.Value)) {
		return
	}
	if code.Partial = !code.known(); code.Partial {
		code.Text = code.filledWith("...")
	}
	r.found.Code = append(r.found.Code, code)
}
