package snippet

import (
	"slices"
	"strings"

	"github.com/astgate/astgate/internal/input/edit"
	"github.com/astgate/astgate/internal/input/shell"
	"github.com/astgate/astgate/internal/policy/limit"
)

const shellTags = " bash sh shell zsh ksh dash fish console terminal shell-session shellsession sh-session shellscript" +
	" cmd bat batch powershell pwsh ps1 cli "

// Shell is all the shell text of a snippet: its blocks, magics and commands.
type Shell struct {
	Script *shell.Script
	// Program has no code. It places the script's spans.
	Program
}

// script is what was read in a text that starts at base.
type script struct {
	*shell.Script
	base int
	// file is the name that the answer gives to the text.
	file string
}

// script reads a text with one of the shell package's readers.
func (r *reader) script(t text, file string, read func(string) *shell.Script) *shell.Script {
	const tokensPerScript, tokensPerByte, bytesPerWord = 200, 8, 600
	syntax := bytesPerWord * countWords(t.content)
	defer r.Budget.Spend(limit.Memory, -syntax)
	if !r.Budget.Spend(limit.Memory, syntax) || !r.Budget.Spend(limit.Tokens, tokensPerScript+tokensPerByte*len(t.content)) {
		return &shell.Script{}
	}
	found := read(t.content)
	r.step++
	if r.Budget.Spend(limit.Tokens, 2*found.Work) && r.Budget.Spend(limit.Effects, len(found.Effects)) {
		r.scripts = append(r.scripts, script{found, t.base, file})
	}
	return found
}

func countWords(script string) (words int) {
	for range strings.FieldsFuncSeq(script, func(c rune) bool { return strings.ContainsRune(" \t\n;&|$<>", c) }) {
		words++
	}
	return words
}

// magicCommand reads the command of a magic. The Python that it may hold needs no check: a call of system stands for it.
func (r *reader) magicCommand(lines []line) { r.script(r.derive(joinedLines(lines)), "", shell.Read) }

// commands reads shell text, and the Python and patches that it holds.
func (r *reader) commands(t text, file string, read func(string) *shell.Script) *shell.Script {
	found := r.script(t, file, read)
	for _, unread := range found.Unread {
		if (unread.Python || r.Input == inputShell && unread.Matters()) && !r.isContext(t.base+unread.Start, t.base+unread.End) {
			r.fail(&fault{message: "cannot check this shell command: " + unread.Reason, offset: t.base + unread.Start})
		}
	}
	held := func(code shell.Code, read func()) {
		r.within(r.derive(decoded(code.Value, func(i int) int { return t.base + code.Offset(i) })), nil, read)
	}
	for _, code := range found.Code {
		// Who gives a command alone applies its writes to the files on disk.
		if (code.Kind == shell.Inline || r.Input != inputShell) && !r.isContext(t.base+code.Offset(0), t.base+code.Offset(len(code.Value))) {
			if code.Kind == shell.Inline {
				code.Value = withoutVariables(code.Value)
			}
			held(code, func() { r.heldCode(code) })
			r.step++
		}
	}
	for _, written := range found.Written {
		if r.Input != inputShell && (written.Path == "" || mayHoldPython(written.Path) || strings.HasPrefix(written.Value, "#!")) {
			held(written, func() { r.file(written.Path) })
		}
	}
	return found
}

func (r *reader) heldCode(code shell.Code) {
	switch code.Kind {
	case shell.Inline:
		r.keepInline(r.compose(r.lines(), style{}), code.Partial)
	case shell.File:
		switch {
		case code.Appended && r.isKnownToEdits(code.Path):
			r.change(edit.Append(code.Path, r.text.content, r.text.base))
		case code.Appended || code.Partial:
			r.keepIn(&Unit{Name: code.Path, Continues: code.Appended, appends: code.Appended, Fragment: true}, r.compose(r.lines(), style{}))
		default:
			r.keepIn(&Unit{Name: code.Path}, r.pythonFile())
		}
	case shell.Patch:
		defer func(outer string) { r.patchFolder = outer }(r.patchFolder)
		r.patchFolder = code.Path
		r.diffBlock(r.lines(), "")
	}
}

// keepInline adds a block as a program of its own. If it is partial, its names may come from elsewhere.
func (r *reader) keepInline(b *block, partial bool) {
	if r.admit(b) {
		r.inline = append(r.inline, inline{b, Unit{Fragment: partial, Inline: true, Edited: r.changing != nil}})
	}
}

// shellBlock reads a block as shell text, and gives its lines but for those that held Python.
// calls are those of them that are no commands, but would be calls to Python.
func (r *reader) shellBlock(body []line, file string, read func(string) *shell.Script) (rest, calls []line) {
	body = trimBlank(body)
	if len(body) == 0 {
		return nil, nil
	}
	// A here-document ends only at the margin.
	lines := withoutMargin(body)
	found := r.commands(r.derive(joinedLines(lines)), file, read)
	held, unread := found.Code, found.Unread
	start := 0
	for i, l := range lines {
		end := start + len(l.text)
		for len(held) > 0 && held[0].Offset(len(held[0].Value)) <= start {
			held = held[1:]
		}
		for len(unread) > 0 && unread[0].End <= start {
			unread = unread[1:]
		}
		switch {
		case len(held) > 0 && held[0].Offset(0) < end:
		case len(unread) > 0 && unread[0].Start < end && r.isPythonCall(l.trimmed().text):
			calls = append(calls, body[i])
			fallthrough
		default:
			rest = append(rest, body[i])
		}
		start = end + 1
	}
	return rest, calls
}

// isPythonCall judges a line that is not shell text, and may be output.
func (r *reader) isPythonCall(text string) bool {
	heft, ok := r.weighSource(text)
	return ok && heft == calling && !isHeading(text) && !printsValue(text)
}

func (r *reader) mergeScripts() *Shell {
	if len(r.scripts) == 0 {
		return nil
	}
	merged := &Shell{Script: &shell.Script{}, Program: Program{atlas: r.atlas}}
	merged.File, _ = r.Budget.Parse("")
	slices.SortStableFunc(r.scripts, func(a, b script) int { return a.base - b.base })
	for _, s := range r.scripts {
		merged.Script.Add(s.Script, func(span shell.Span) shell.Span {
			return shell.Span{Start: s.base + span.Start, End: s.base + span.End}
		})
		if n := len(merged.segments); n == 0 || merged.segments[n-1].unit.Name != s.file {
			merged.segments = append(merged.segments, segment{s.base, &Unit{Name: s.file}})
		}
	}
	return merged
}

// isCommand recognises a shell command where nothing says that it is one: a line with a prompt, or one that starts
// with a usual program, has its kind of arguments and is no sentence.
func isCommand(text string) bool {
	if strings.HasPrefix(text, "$ ") {
		return !strings.HasSuffix(text, "$") && len(text) > len("$ ") && !isDigit(text[len("$ ")])
	}
	program, arguments, _ := strings.Cut(text, " ")
	if program == "RUN" && (strings.Contains(arguments, " -c ") || strings.Contains(arguments, "<<")) {
		program, arguments, _ = strings.Cut(arguments, " ")
	}
	// Variables may be set for the one command.
	for name, value := cutName(program); name != "" && name == strings.ToUpper(name) && startsWithAny(value, "="); name, value = cutName(program) {
		program, arguments, _ = strings.Cut(arguments, " ")
	}
	arguments = trimIndent(arguments)
	if program == "" || arguments == "" || startsWithAny(arguments, "=(,:+*%{") || program[0] < 'a' && program[0] != '.' && program[0] != '/' {
		return false
	}
	first, rest, _ := strings.Cut(arguments, " ")
	if first == "-" && !strings.HasPrefix(rest, "<<") || strings.HasSuffix(first, "=") {
		return false
	}
	switch program = strings.TrimRight(program[strings.LastIndexByte(program, '/')+1:], "0123456789."); {
	case listed(program, " python py pypy ipython "):
		return startsWithAny(first, "-<") || strings.HasSuffix(first, ".py")
	case listed(program, " pip pipx uv poetry conda mamba pipenv "):
		return listed(first, " install add pip run tool uninstall ") && !isSentence(arguments)
	case listed(program, " echo printf cat tee "):
		return strings.Contains(arguments, "<<") || startsWithAny(first, `"'>`)
	case listed(program, " cd env timeout docker source export ssh kubectl "):
		return strings.Contains(arguments, "&&") || strings.Contains(arguments, " -c ")
	case listed(program, " curl wget rm chmod bash sh dd "):
		return startsWithAny(first, `-"'`) || strings.Contains(first, "://") || strings.HasPrefix(first, "if=")
	}
	return listed(program, " sudo apply_patch ") && !isSentence(arguments)
}

// startsWithCommand reports whether a block with no tag is shell text.
func startsWithCommand(body []line) bool {
	for _, l := range body {
		if text := l.trimmed().text; strings.HasPrefix(text, "#!") {
			return strings.HasSuffix(strings.TrimSpace(text), "sh")
		} else if text != "" && !l.comment() {
			program, arguments, _ := strings.Cut(text, " ")
			usual := listed(program, " cd mkdir git export source touch cp mv rm apt apt-get brew npm docker ")
			return isCommand(text) || usual && arguments != "" && !startsWithAny(arguments, "=(,")
		}
	}
	return false
}

// isOnlyCommands recognises "python app.py" under a Python tag. An install there is a magic.
func isOnlyCommands(body []line) bool {
	body = trimBlank(body)
	return len(body) > 0 && !slices.ContainsFunc(body, func(l line) bool {
		text := l.trimmed().text
		return !isCommand(text) || isInstall(text) || shapeOf(text).couldBePython()
	})
}

// isSentence looks for the small words that no command has among its arguments.
func isSentence(arguments string) bool {
	arguments, _, _ = strings.Cut(arguments, "#")
	if strings.ContainsAny(arguments, `"'`) {
		return false
	}
	for word := range strings.FieldsSeq(arguments) {
		if listed(word, " a an the and or to is are if in for with will can you it then ") {
			return true
		}
	}
	return false
}

// command reads the shell command that starts with the line in hand, to the end of its quotes and here-document.
func (w *walk) command() {
	start := w.at
	var scan commandScanner
	for w.at < len(w.lines) && w.spend(w.lines[w.at]) {
		text := w.lines[w.at].trimmed().text
		if w.at > start && startsFence(text) && scan.closer == "" {
			break
		}
		if w.at++; !scan.goesOn(text) {
			break
		}
	}
	// What the shell did not take for Python is not hidden by a quote that is left open.
	if rest, _ := w.shellBlock(w.lines[start:w.at], "", shell.ReadBlock); len(rest) > 0 && w.at > start+1 {
		if rest[0] == w.lines[start] {
			rest = rest[1:]
		}
		w.mixed(rest)
	}
}

// commandScanner follows one command from line to line.
type commandScanner struct {
	quote  byte
	closer string
}

// goesOn reads a line, and reports whether the command takes the next too.
func (s *commandScanner) goesOn(text string) bool {
	if s.closer != "" {
		return strings.TrimSpace(strings.TrimPrefix(trimIndent(text), ">")) != s.closer
	}
	s.quote, s.closer = scanCommand(text, s.quote)
	return s.quote != 0 || s.closer != "" || strings.HasSuffix(text, `\`)
}

// scanCommand gives the quote that is open after a line of shell text, and the word that ends its here-document.
func scanCommand(text string, quote byte) (open byte, closer string) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && quote != '\'':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '#' && i > 0 && text[i-1] == ' ':
			return 0, closer
		case strings.HasPrefix(text[i:], "<<") && closer == "":
			closer, _ = cutName(strings.TrimLeft(text[i+len("<<"):], `- '"\`))
			i++
			if strings.HasPrefix(text[i:], "<<") {
				i++
			}
		}
	}
	return quote, closer
}
