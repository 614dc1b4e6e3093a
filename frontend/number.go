package frontend

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/go-python/gpython/ast"
	"github.com/go-python/gpython/py"
)

// maxIntegerDigits is CPython's default limit on converting integers, which takes quadratic time.
const maxIntegerDigits = 4300

func (p *parser) number() *ast.Num {
	n := p.nums.New()
	n.N = numberValue(p.text())
	n.Pos = p.finishToken(n)
	return n
}

// numberValue converts a literal that the lexer has accepted.
func numberValue(literal string) ast.Object {
	if len(literal) == 1 {
		return py.Int(literal[0] - '0')
	}
	digits := strings.ReplaceAll(literal, "_", "")
	base, _ := radix(digits)
	switch last := digits[len(digits)-1]; {
	case base != 10:
		digits = digits[len("0x"):]
	case last == 'j' || last == 'J':
		return py.Complex(complex(0, floatValue(digits[:len(digits)-1])))
	case strings.ContainsAny(digits, ".eE"):
		return py.Float(floatValue(digits))
	}
	if len(digits) > maxIntegerDigits {
		return nil
	}
	if small, err := strconv.ParseInt(digits, base, 64); err == nil {
		return py.Int(small)
	}
	large, _ := new(big.Int).SetString(digits, base)
	return (*py.BigInt)(large)
}

func floatValue(digits string) float64 {
	// The only possible error is overflow, which gives infinity, as in Python.
	value, _ := strconv.ParseFloat(digits, 64)
	return value
}
