package snippet

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/astgate/astgate/frontend"
	"github.com/astgate/astgate/internal/input/edit"
	"github.com/astgate/astgate/internal/input/shell"
	"github.com/astgate/astgate/internal/policy/limit"
)

// What IPython's magics do. One that is in no list is an error, as it may run anything.
const (
	shellMagics = " pip conda mamba micromamba uv system sx sc run alias rehashx cd pushd popd env set_env" +
		" ls ll lf lk lx ldir cat cp mv rm rmdir mkdir more less man clear copy ren echo "
	shellCellMagics = " bash sh script system sx ! cmd perl ruby python python2 python3 pypy shell "
	// wrappingMagics run the Python that follows their options.
	wrappingMagics     = " time timeit prun memit "
	wrappingCellMagics = " time timeit prun memit capture "
	harmlessMagics     = " matplotlib autoreload autosave automagic colors dhist dirs doctest_mode gui lsmagic magic pdb pprint" +
		" precision pwd quickref reset reset_selective tb who who_ls whos xdel xmode "
	textCellMagics = " markdown latex html HTML svg SVG "
	// foreignCellMagics name the language of their cell.
	foreignCellMagics = " sql javascript js R r scala "
	fileMagics        = " writefile file "
	scopeIndent       = "    "
	// expansionMarks start what IPython evaluates in a magic's arguments.
	expansionMarks = `{$\`
	// moduleURL marks a backend that %matplotlib imports.
	moduleURL = "://"
	// longestSetting bounds what %config is given, whose parse is not on the budget.
	longestSetting = 4 << 10
)

// HarmlessMagic reports whether a magic, as in "%matplotlib inline" or a whole cell, runs neither a command nor code.
func HarmlessMagic(magic string) bool {
	lines := splitLines(magic, 0)
	b := block{style: cellStyle()}
	b.write(lines, new(scanner))
	return b.magic && b.fault == nil && len(b.foreign) == 0 && len(b.writes) == 0 && string(b.source) == "pass\n"
}

// rewriteMagic writes the Python that stands for any magic in a statement. It returns what
// is left of the line to be copied, and how many of the following lines it used up.
func (b *block) rewriteMagic(l line, following []line, isFirst bool) (rest line, used int) {
	at := magicStart(l.text, isFirst && b.notebook && len(following) == 0)
	if at < 0 && b.barePip && isInstall(trimIndent(l.text)) {
		at = len(l.text) - len(trimIndent(l.text))
	}
	if at < 0 {
		return l, 0
	}
	b.magic = true
	b.copy(l.upTo(at))
	indent, nothing := l.indent(), "None"
	if l.upTo(at).blank() {
		nothing = "pass"
	}
	l = l.from(at)
	for range maxDepth {
		cell := strings.HasPrefix(l.text, "%%")
		name, arguments := cutMagic(l)
		switch {
		case cell && listed(name, shellCellMagics):
			return b.shell(l, following, nothing), len(following)
		case l.text[0] == '!' || !cell && listed(name, shellMagics) || isInstall(l.text):
			used = continuationLines(l, following)
			return b.shell(l, following[:used], nothing), used
		case cell && isFirst && listed(name, textCellMagics+foreignCellMagics):
			// Outside a notebook, nothing says that the cell goes on to the end of the block.
			if b.refuseExpansion(name, arguments); !b.notebook || listed(name, foreignCellMagics) {
				b.foreign, b.language = following, strings.ToLower(name)
			}
			return b.replace(l, nothing), len(following)
		case !cell && listed(name, wrappingMagics) || cell && listed(name, wrappingCellMagics):
			code := b.wrapped(name, arguments)
			if name == "timeit" {
				b.ownScope(l, indent, nothing, cell)
				if nothing = "pass"; !cell {
					indent += scopeIndent
				}
			}
			if code.blank() {
				return b.replace(l, nothing), 0
			}
			if !startsWithAny(code.text, "!%") {
				return code, 0
			}
			l = code
		default:
			return b.replace(l, b.plainMagic(l, name, arguments.text, nothing)), 0
		}
	}
	// What is left does not parse, and is reported so.
	return l, 0
}

// magicStart finds the magic in "!ls", "x = !ls" or "name?", or gives -1.
func magicStart(text string, wholeCell bool) int {
	code := trimIndent(text)
	switch {
	case startsWithAny(code, "!%") || helpTarget(code) != "":
		return len(text) - len(code)
	case wholeCell && isAutomagic(code):
		return len(text) - len(code)
	}
	target, value, assigns := strings.Cut(text, "=")
	if value = trimIndent(value); !assigns || !startsWithAny(value, "!%") {
		return -1
	}
	var scan scanner
	if found := scan.scan(target + "="); !found.assigns || !scan.atStatement() {
		return -1
	}
	return len(text) - len(value)
}

// isAutomagic finds the commands that a one-line cell runs without a %. Some also parse: "rm -rf /tmp".
func isAutomagic(code string) bool {
	name, rest := cutName(code)
	return listed(name, shellMagics) && strings.HasPrefix(rest, " ") && !startsWithAny(trimIndent(rest), "=(,#")
}

// helpTarget gives the name in "name?" or "?name".
func helpTarget(code string) string {
	if !strings.Contains(code, "?") {
		return ""
	}
	code = strings.TrimRight(code, " \t")
	bare := strings.Trim(code, "?")
	if name, rest := cutDotted(bare); rest == "" && bare != code && !startsSentence(name) {
		return name
	}
	return ""
}

func cutMagic(l line) (name string, arguments line) {
	text := strings.TrimPrefix(strings.TrimPrefix(l.text, "%"), "%")
	end := strings.IndexAny(text, " \t")
	if end < 0 {
		end = len(text)
	}
	return text[:end], l.suffix(trimIndent(text[end:]))
}

func continuationLines(l line, following []line) int {
	n := 0
	for ; n < len(following) && strings.HasSuffix(l.text, `\`); n++ {
		l = following[n]
	}
	return n
}

// isInstall recognises the command that replies put among their Python as if it were a magic.
func isInstall(text string) bool {
	for _, start := range [...]string{"pip", "pip3", "conda", "python -m pip", "python3 -m pip"} {
		if rest, ok := strings.CutPrefix(text, start); ok && strings.HasPrefix(rest, " install ") {
			return true
		}
	}
	return false
}

// shell writes a command as a call of system, unless it is an install that the policy allows.
func (b *block) shell(l line, more []line, nothing string) line {
	lines := append([]line{l.suffix(strings.TrimLeft(l.text, "!%"))}, more...)
	command := strings.TrimSuffix(string(joinedLines(lines).source), "\n")
	name, arguments := cutMagic(l)
	switch cell := strings.HasPrefix(l.text, "%%"); {
	case cell && listed(name, " bash sh shell system sx ! ") || name == "script" && listed(arguments.text, " bash sh zsh "):
		b.commands = append(b.commands, more)
	case cell:
	case listed(name, " system sx "):
		b.commands = append(b.commands, append([]line{arguments}, more...))
	default:
		b.commands = append(b.commands, lines)
		// IPython fills in {name} and $name before the shell sees them.
		const tokensPerCommand = 64
		if b.allowsInstalls && !strings.ContainsAny(command, "{$") && b.budget.Spend(limit.Tokens, tokensPerCommand) && shell.IsPlainInstall(command) {
			return b.replace(l, nothing)
		}
	}
	return b.system(l, command)
}

func (b *block) system(l line, command string) line {
	b.shells = append(b.shells, len(b.source))
	return b.replace(l, "system("+strconv.Quote(command)+")")
}

// ownScope opens an "if" for the code under %timeit. That code runs in a function, so a name that
// it binds must not be taken to replace the notebook's.
func (b *block) ownScope(l line, indent, nothing string, cell bool) {
	if nothing != "pass" {
		b.substitute(l, nothing+"\n"+b.inset+indent)
	}
	b.substitute(l, "if True:\n"+b.inset+indent+scopeIndent)
	if cell && len(b.inset) < maxDepth*len(scopeIndent) {
		b.inset += scopeIndent
	}
}

func (b *block) replace(l line, python string) line {
	b.substitute(l, python)
	return l.from(len(l.text))
}

// wrapped gives the code that follows a wrapping magic's options.
func (b *block) wrapped(name string, arguments line) line {
	code := arguments
	for strings.HasPrefix(code.text, "-") {
		option, rest := cutMagic(code)
		letter, value, ok := parseOption(name, option)
		if !ok {
			break
		}
		if letter != 0 && value == "" {
			value, rest = cutMagic(rest)
		}
		if name == "prun" && (letter == 'T' || letter == 'D') {
			b.writes = append(b.writes, write{code, "%prun", value})
		}
		if code = rest; option == "--" {
			break
		}
	}
	if name == "capture" {
		code = code.from(len(code.text))
	}
	// IPython evaluates {expression} and $name in the line of any magic but these two.
	expanded := arguments
	if name == "time" || name == "timeit" {
		expanded = arguments.upTo(code.offset - arguments.offset)
	}
	b.refuseExpansion(name, expanded)
	return code
}

// parseOption reads a word such as -qn10 as getopt does. letter is the one that takes a value, if any does.
func parseOption(magic, word string) (letter byte, value string, ok bool) {
	var plain, withValue string
	switch magic {
	case "timeit":
		plain, withValue = "tcqo", "nrpv"
	case "prun":
		plain, withValue = "rq", "lsTD"
	case "memit":
		plain, withValue = "coq", "rti"
	}
	if strings.HasPrefix(word, "--") {
		return 0, "", strings.Trim(word, "abcdefghijklmnopqrstuvwxyz-") == "" && (word == "--" || strings.HasPrefix(word, "--no-"))
	}
	rest := strings.TrimLeft(word[1:], plain)
	if startsWithAny(rest, withValue) {
		return rest[0], rest[1:], !strings.Contains(rest, "(")
	}
	return 0, "", rest == "" && len(word) > 1
}

func (b *block) refuseExpansion(name string, arguments line) {
	if at := strings.IndexAny(arguments.text, expansionMarks); at >= 0 {
		message := fmt.Sprintf("cannot check the arguments of %%%s: IPython expands {…}, $… and \\ in them", name)
		b.fail(&fault{message: message, offset: arguments.offset + at})
	}
}

// plainMagic gives the Python for a magic that neither runs a command nor wraps code.
func (b *block) plainMagic(l line, name, arguments, nothing string) string {
	single := !strings.HasPrefix(l.text, "%%")
	module, rest := cutDotted(arguments)
	loads := single && listed(name, " load_ext reload_ext ") && (trimIndent(rest) == "" || trimIndent(rest)[0] == '#')
	switch {
	case helpTarget(l.text) != "":
		// A literal, so that a lone "why?" is not taken for a program.
		return "None"
	case !single && listed(name, fileMagics) && edit.IsPython(writtenFile(arguments)):
		// It names the file that the block is, which it does only from the first line; see ownLabel.
		if len(b.source) > 0 && b.notebook {
			b.fail(&fault{message: "%%" + name + " is not the first line of its cell", offset: l.offset})
		}
		b.refuseExpansion(name, l)
		b.writes = append(b.writes, write{l, "%%" + name, writtenFile(arguments)})
	case !single && listed(name, fileMagics):
		b.fail(&fault{message: fmt.Sprintf("cannot check the magic %%%%%s: it writes a file that is not Python", name), offset: l.offset})
	case loads && module == "autoreload":
	case loads && module != "" && nothing == "pass":
		return "import " + module
	case name == "config" && len(arguments) > longestSetting:
		b.fail(&fault{message: fmt.Sprintf("cannot check the magic %%config: the limit for a setting is %d bytes", longestSetting), offset: l.offset})
	case single && listed(name, harmlessMagics) && !strings.Contains(arguments, moduleURL), single && name == "config" && setsDisplay(arguments):
		b.refuseExpansion(name, l)
	default:
		magic, _, _ := strings.Cut(l.text, " ")
		b.fail(&fault{message: fmt.Sprintf("cannot check the magic %.40s, which may run any code", magic), offset: l.offset})
	}
	return nothing
}

// setsDisplay admits the everyday use of %config, which runs its argument: InlineBackend.figure_format = "svg".
func setsDisplay(arguments string) bool {
	setting, rest := cutDotted(arguments)
	class, trait, _ := strings.Cut(setting, ".")
	value, assigns := strings.CutPrefix(trimIndent(rest), "=")
	if !assigns || !listed(class, " InlineBackend Completer IPCompleter ") || strings.ContainsAny(trait, ".") {
		return false
	}
	file, err := frontend.ParseStrict("[" + value + "\n]")
	defer frontend.Release(file)
	return err == nil && weigh(file) == wording
}
