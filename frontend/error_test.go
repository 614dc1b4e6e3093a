package frontend_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"github.com/astgate/astgate/frontend"
)

// checkError parses source less its ▸, which marks where the error must be.
func checkError(t *testing.T, marked, message string, cutOff bool) {
	t.Helper()
	before, after, _ := strings.Cut(marked, "▸")
	_, err := parse(t, before+after)
	if assert.NotNil(t, err, "%q", marked) {
		assert.Contains(t, err.Message, message, "%q", marked)
		starts := lineStarts(before)
		column := 1 + utf8.RuneCountInString(before[starts[len(starts)-1]:])
		want := frontend.Error{Message: err.Message, Offset: len(before), Line: len(starts), Column: column, CutOff: cutOff}
		assert.Equal(t, want, *err, "%q", marked)
	}
}

func TestWrongCode(t *testing.T) {
	for _, c := range [][2]string{
		{"é = ▸“a”", "'“' (U+201C): a curly quote"},
		{"a▸\u00a0= 1", "U+00A0: a no-break space"},
		{"a\r\nb\rc▸\u200b", "U+200B: a zero-width space"},
		{"▸\ufeffa", "a byte order mark"},
		{"a ▸– b", "a typographic dash"},
		{"f▸（a)", "use '('"},
		{"▸$ ls", "invalid character '$'"},
		{"a = = 1 # ▸\x00", "null bytes"},
		{"'caf▸\xe9'", "byte 0xe9 is not valid UTF-8"},
		{"▸Ｎone", "another spelling of 'None'"},
		{"▸\ua7f1 = 1", "too new a Unicode character"},
		{"a ▸\\ b", "after line continuation"},
		{"a ▸<> b", "'!=' instead of '<>'"},
		{"▸012", "leading zeros"},
		{"▸1__0", "invalid decimal literal"},
		{"▸0b12", "invalid binary literal"},
		{"▸0x", "invalid hexadecimal literal"},

		{"a = ▸'b\nc'", "unterminated string literal"},
		{"▸f'{a}\nb'", "unterminated f-string literal"},
		{`'C:▸\Users'`, `truncated \UXXXXXXXX escape`},
		{`'▸\U00110000'`, "illegal Unicode character"},
		{`'▸\N{NO SUCH THING}'`, "unknown Unicode character name"},
		{`'▸\N'`, `malformed \N`},
		{"b'▸é'", "only contain ASCII"},
		{"b'a' ▸'b'", "cannot mix bytes"},
		{"t'a' ▸'b'", "cannot mix t-string"},
		{"f'{▸}'", "valid expression required"},
		{"f'{a▸'", "expecting '}'"},
		{"t'{a:▸'", "t-string: expecting '}'"},
		{"f'a▸}'", "single '}'"},
		{"f'{a!▸x}'", "invalid conversion character 'x'"},
		{"f'{a! ▸r}'", "right after the exclamation mark"},
		{"f'{▸lambda: 1}'", "lambda expressions are not allowed"},
		{"f'{a:{b:{c:▸{d}}}}'", "nested too deeply"},
		{"f'{a:{b}▸{{eval(c)}}}'", "different versions of Python"},

		{"a▸)", "unmatched ')'"},
		{"f(a▸]", "does not match opening parenthesis '('"},
		{"x = ▸(1,\ny = 2", "'(' was never closed"},
		{"x = {'a': 1▸\n  'b': 2}", "forgot a comma"},
		{"▸print 'a'", "Missing parentheses in call to 'print'"},
		{"if a ▸= 1: b", "'==' or ':='"},
		{"if a▸\n  b", "expected ':'"},
		{"x = ▸class", "found the keyword 'class'"},
		{"x = a if b▸", "expected 'else'"},
		{"a + ▸not b", "must be parenthesized"},
		{"a not ▸b", "'in' after 'not'"},
		{"(▸a.b := 1)", "assignment expressions with attribute"},
		{"(▸*a)", "cannot use starred"},
		{"(*▸a or b, c)", "invalid unpacking"},
		{"{**▸a or b}", "invalid unpacking"},
		{"{a: 1, b▸}", "':' after a dictionary key"},
		{"[a, b ▸for a in c]", "parentheses around the comprehension target"},
		{"f(a=1, ▸b)", "positional argument follows keyword argument"},
		{"f(**a, ▸*b)", "iterable argument unpacking follows"},
		{"f(a.b▸=1)", "cannot contain assignment"},
		{"f(▸a for a in b, c)", "must be parenthesized"},
		{"class A(▸a for a in b): c", "must be parenthesized"},

		{"▸f() = 1", "cannot assign to function call here"},
		{"for a, ▸1 in b: c", "cannot assign to literal"},
		{"del ▸*a", "cannot delete starred"},
		{"▸a, b += 1", "'tuple' is an illegal expression"},
		{"▸(a).b: int", "illegal target for annotation"},
		{"from a import b,▸", "trailing comma"},
		{"▸import a from b", "'from ... import ...'"},
		{"▸lazy from __future__ import a", "not allowed"},
		{"'doc'\nfrom __future__ import annotations, ▸braces", "future feature 'braces' is not defined"},
		{"async ▸x", "after 'async'"},

		{"a\n  ▸b", "unexpected indent"},
		{"if a:\n    b\n  ▸c", "unindent does not match"},
		{"if a:\n\tb\n        ▸c", "tabs and spaces"},
		{"if a:\n  if b:\n\t▸c", "tabs and spaces"},
		{"def f():\n▸a", "expected an indented block after function definition"},
		{"▸else: a", "does not belong"},
		{"if a: b\nelse ▸if c: d", "'elif'"},
		{"try: a\n▸b", "expected 'except' or 'finally'"},
		{"try: a\nexcept A: b\n▸except* B: c", "both 'except' and 'except*'"},
		{"try: a\nexcept ▸A, B as c: d", "must be parenthesized"},
		{"with (a as ▸f(), b): c", "cannot assign to function call"},
		{"@a\n▸b", "after a decorator"},
		{"def f(a=1, ▸b): c", "without a default follows"},
		{"def f(▸*, **a): c", "bare *"},
		{"def f(▸/): c", "after at least one parameter"},
		{"def f(*a, ▸/): c", "/ must be ahead of *"},
		{"def f(*a, ▸*b): c", "only once"},
		{"def f(*a▸=1): c", "cannot have default"},
		{"def f(**a, ▸b): c", "cannot follow"},
		{"class A[▸]: b", "cannot be empty"},
		{"class A[*T▸: b]: c", "cannot use a bound"},

		{"match a▸\n  case 1: b", "expected ':'"},
		{"match a:\n  ▸b", "expected 'case'"},
		{"match a:\n  case *b▸: c", "after a star pattern"},
		{"match a:\n  case b as ▸_: c", "'_' as a target"},
		{"match a:\n  case 1 + ▸2: c", "imaginary number required"},
		{"match a:\n  case ▸1j + 2j: c", "real number required"},
		{"match a:\n  case {b▸: 1}: c", "literal or a dotted name"},
		{"match a:\n  case {**b, ▸1: c}: d", "must come last"},
		{"match a:\n  case B(c=1, ▸d): e", "positional patterns follow"},
	} {
		checkError(t, c[0]+"\n", c[1], false)
	}
}

func TestCutOffCode(t *testing.T) {
	for _, c := range [][2]string{
		{"f(a, ▸[1,\n  2,\n", "'[' was never closed"},
		{"x = ▸'''a\nb\n", "unterminated triple-quoted string"},
		{"x = 1 +▸", "found the end of the code"},
		{"x = 1 + ▸\\\n", "ends after a line continuation"},
		{"for a in b:\n  # next\n▸", "expected an indented block after 'for' statement"},
		{"try:\n  a\n▸", "expected 'except' or 'finally'"},
		{"from a ▸imp", "expected 'import'"},
	} {
		checkError(t, c[0], c[1], true)
	}
	checkError(t, "x = a ▸b", "found 'b'", false)
}

func TestEveryPrefixIsValidOrCutOff(t *testing.T) {
	source := everything(t)
	for end := range source {
		if _, err := parse(t, source[:end]); err != nil {
			assert.True(t, err.CutOff, "%v after %q", err, source[max(end-30, 0):end])
		}
	}
}
