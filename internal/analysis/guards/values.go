package guards

import (
	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/python/sema"
)

// Values holds what a program does that puts the attributes of its values in doubt. It goes by spelling
// and covers the whole program, since a value has no path to be told by.
type Values struct {
	*analysis.Pass
	// named holds the attributes that are tested for, set or patched by name, and tested the expressions whose type is asked.
	named, tested map[string]bool
	texts         map[string]bool
	// SetsAny says that some object is given attributes whose names are not constant.
	SetsAny bool
}

// OfValues is called through [analysis.Shared], and only once something is wrong.
func OfValues(p *analysis.Pass) *Values {
	v := &Values{Pass: p, named: map[string]bool{}, tested: map[string]bool{}}
	for _, call := range p.Calls {
		if len(call.Args) == 0 {
			continue
		}
		switch function := sema.LastName(call.Func); function {
		case "isinstance", "type", "callable":
			v.addTested(call.Args[0])
		case "hasattr", "getattr", "setattr", "__setattr__", "object":
			names := p.Resolve(sema.Argument(call, 1))
			for _, name := range names.Texts() {
				v.named[name] = v.named[name] || function != "getattr" || len(call.Args) > 2
			}
			v.SetsAny = v.SetsAny || (function == "setattr" || function == "__setattr__") && !names.Only(sema.Text)
		case "patch":
			v.named[dotted.Last(analysis.LiteralText(call.Args[0]))] = true
		case "vars", "update_wrapper":
			v.SetsAny = true
		}
	}
	for _, attribute := range p.AttributesNamed("__dict__", "__class__") {
		v.SetsAny = v.SetsAny || attribute.Attr == "__dict__" || attribute.Ctx == ast.Store
	}
	for _, node := range p.Restricted {
		if match, ok := node.(*pyast.Match); ok {
			v.addTested(match.Subject)
		}
	}
	return v
}

const longestSubject = 100

func (v *Values) addTested(subject ast.Expr) {
	if text := v.File.Text(subject); len(text) <= longestSubject {
		v.tested[text] = true
	}
}

// Covers reports whether the program patches the attribute, or asks whether its owner has it or what its owner is.
func (v *Values) Covers(attribute *ast.Attribute) bool {
	owner := v.File.Text(attribute.Value)
	return v.named[string(attribute.Attr)] || len(owner) <= longestSubject && v.tested[owner]
}

// Spells reports whether the program has the name as a string, which a helper may set an attribute by.
func (v *Values) Spells(name string) bool {
	if v.texts == nil {
		v.texts = make(map[string]bool, len(v.Texts))
		for _, text := range v.Texts {
			v.texts[string(text.S)] = true
		}
	}
	return v.texts[name]
}
