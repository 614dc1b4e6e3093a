package frontend

import (
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
)

// token is a kind of token.
type token uint8

const (
	tokInvalid token = iota
	tokEnd
	tokNewline
	tokName
	tokNumber
	tokString
	tokFStringStart // of a t-string too
	tokFStringText
	tokFStringEnd

	tokLeftParen
	tokLeftBracket
	tokLeftBrace
	tokRightParen
	tokRightBracket
	tokRightBrace
	tokComma
	tokColon
	tokSemicolon
	tokDot
	tokEllipsis
	tokArrow
	tokAssign
	tokAugmented // any of += and its like; the lexer says which
	tokWalrus
	tokBang
	tokTilde
	tokPlus
	tokMinus
	tokStar
	tokSlash
	tokSlashSlash
	tokPercent
	tokAt
	tokStarStar
	tokShiftLeft
	tokShiftRight
	tokPipe
	tokCaret
	tokAmpersand
	tokEqual
	tokNotEqual
	tokLess
	tokLessEqual
	tokGreater
	tokGreaterEqual

	tokFalse
	tokNone
	tokTrue
	tokAnd
	tokAs
	tokAssert
	tokAsync
	tokAwait
	tokBreak
	tokClass
	tokContinue
	tokDef
	tokDel
	tokElif
	tokElse
	tokExcept
	tokFinally
	tokFor
	tokFrom
	tokGlobal
	tokIf
	tokImport
	tokIn
	tokIs
	tokLambda
	tokNonlocal
	tokNot
	tokOr
	tokPass
	tokRaise
	tokReturn
	tokTry
	tokWhile
	tokWith
	tokYield
)

// keywords is in the order of their tokens, from tokFalse.
var keywords = [...]string{
	"False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del",
	"elif", "else", "except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal",
	"not", "or", "pass", "raise", "return", "try", "while", "with", "yield",
}

// keywordSlots is a hash table of the keywords in which none collide, indexed by keywordSlot.
var keywordSlots = [256]token{
	7: tokGlobal, 11: tokFrom, 17: tokWith, 27: tokIn, 30: tokNonlocal, 48: tokAs, 55: tokFor,
	57: tokClass, 58: tokReturn, 60: tokAwait, 61: tokAssert, 72: tokIs, 73: tokExcept, 81: tokOr,
	85: tokImport, 95: tokPass, 97: tokNot, 100: tokFalse, 122: tokFinally, 123: tokNone, 141: tokTrue,
	160: tokTry, 163: tokAsync, 170: tokAnd, 179: tokLambda, 190: tokContinue, 192: tokElse, 197: tokDef,
	201: tokElif, 211: tokIf, 232: tokRaise, 238: tokBreak, 244: tokYield, 247: tokWhile, 251: tokDel,
}

func keywordSlot(word string) byte { return word[0]*3 + word[len(word)-1]*9 + byte(len(word)) }

// wordToken returns the keyword that a word is, or tokName.
func wordToken(word string) token {
	if t := keywordSlots[keywordSlot(word)]; t != tokInvalid && keywords[t-tokFalse] == word {
		return t
	}
	return tokName
}

// beginsKeyword reports whether text is the start of a keyword that can stand where a name cannot.
func beginsKeyword(text string) bool {
	const words = " and async case class def elif else except finally for from if import in is not or with"
	return strings.Contains(words, " "+text)
}

func (t token) isKeyword() bool     { return t >= tokFalse }
func (t token) opensBracket() bool  { return tokLeftParen <= t && t <= tokLeftBrace }
func (t token) closesBracket() bool { return tokRightParen <= t && t <= tokRightBrace }

// quoted spells a closing bracket for a message.
func (t token) quoted() string { return quote(string(")]}"[t-tokRightParen])) }

func (t token) startsExpression() bool {
	switch t {
	case tokName, tokNumber, tokString, tokFStringStart, tokLeftParen, tokLeftBracket, tokLeftBrace, tokEllipsis,
		tokPlus, tokMinus, tokTilde, tokStar, tokFalse, tokNone, tokTrue, tokNot, tokLambda, tokAwait:
		return true
	}
	return false
}

// precedence says how tightly an operator binds.
type precedence uint8

const (
	precOr precedence = iota + 1
	precAnd
	precNot
	precCompare
	precBitOr
	precBitXor
	precBitAnd
	precShift
	precSum
	precProduct
	precUnary
	precPower
)

// infix describes the tokens that may stand between two operands. Any other has precedence 0.
var infix = [256]struct {
	precedence precedence
	operator   ast.OperatorNumber
	comparison ast.CmpOp
}{
	tokOr:           {precedence: precOr},
	tokAnd:          {precedence: precAnd},
	tokEqual:        {precedence: precCompare, comparison: ast.Eq},
	tokNotEqual:     {precedence: precCompare, comparison: ast.NotEq},
	tokLess:         {precedence: precCompare, comparison: ast.Lt},
	tokLessEqual:    {precedence: precCompare, comparison: ast.LtE},
	tokGreater:      {precedence: precCompare, comparison: ast.Gt},
	tokGreaterEqual: {precedence: precCompare, comparison: ast.GtE},
	tokIs:           {precedence: precCompare, comparison: ast.Is},
	tokIn:           {precedence: precCompare, comparison: ast.In},
	tokNot:          {precedence: precCompare, comparison: ast.NotIn},
	tokPipe:         {precedence: precBitOr, operator: ast.BitOr},
	tokCaret:        {precedence: precBitXor, operator: ast.BitXor},
	tokAmpersand:    {precedence: precBitAnd, operator: ast.BitAnd},
	tokShiftLeft:    {precedence: precShift, operator: ast.LShift},
	tokShiftRight:   {precedence: precShift, operator: ast.RShift},
	tokPlus:         {precedence: precSum, operator: ast.Add},
	tokMinus:        {precedence: precSum, operator: ast.Sub},
	tokStar:         {precedence: precProduct, operator: ast.Mult},
	tokSlash:        {precedence: precProduct, operator: ast.Div},
	tokSlashSlash:   {precedence: precProduct, operator: ast.FloorDiv},
	tokPercent:      {precedence: precProduct, operator: ast.Modulo},
	tokAt:           {precedence: precProduct, operator: pyast.MatMult},
	tokStarStar:     {precedence: precPower, operator: ast.Pow},
}
