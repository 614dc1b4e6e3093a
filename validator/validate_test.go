package validator

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// TestMain fixes the seed of the property tests. -rapid.seed gives another.
func TestMain(m *testing.M) {
	if flag.Set("rapid.seed", "1") != nil || flag.Set("rapid.checks", "500") != nil {
		panic("rapid's flags have changed")
	}
	os.Exit(m.Run())
}

func node(nodeType Type, name string, children ...*Node) *Node {
	return &Node{Type: nodeType, Name: name, Children: children}
}

func TestReferenceResults(t *testing.T) {
	valid, violations := ValidateCodeAST(node(Block, "", node(Import, "math"), node(Call, "eval")), map[string]bool{"math": true, "json": true}, 2)
	assert.False(t, valid)
	assert.Equal(t, []string{"Forbidden call: eval"}, violations)

	valid, violations = ValidateCodeAST(node(Loop, "", node(Loop, "")), nil, 1)
	assert.False(t, valid)
	assert.Equal(t, []string{"Exceeded maximum loop depth: 2 > 1"}, violations)

	valid, violations = ValidateCodeAST(node(Block, ""), nil, 1)
	assert.True(t, valid)
	assert.Equal(t, []string{}, violations)
}

func TestQueryIsReportedBeforeWhatItHolds(t *testing.T) {
	sum := node(BinOp, "+", node(Variable, "a"), node(Format, ""))
	_, violations := ValidateCodeAST(node(Block, "", node(Call, "db_query", node(Call, "exec"), sum), node(Call, "db_query"), sum), nil, 1)
	assert.Equal(t, []string{"Query injection risk: db_query argument contains BinOp", "Forbidden call: exec"}, violations)
}

func TestMalformedTreeIsNeverValid(t *testing.T) {
	for _, root := range []*Node{nil, {}, node(Block, "", nil), node("Lambda", "")} {
		valid, violations := ValidateCodeAST(root, nil, 1)
		assert.False(t, valid)
		assert.Len(t, violations, 1)
	}
}

func TestPolicyForbidsMoreCalls(t *testing.T) {
	call := node(Call, "shutil.rmtree")
	assert.Equal(t, []Violation{{RuleForbiddenCall, "Forbidden call: shutil.rmtree", call}},
		Violations(call, Policy{ForbiddenCalls: []string{"shutil.rmtree"}}))
}

func drawTree(t *rapid.T, depth int) *Node {
	types := []Type{Call, Call, Loop, Block, BinOp, Format, Import, Literal, Variable}
	if depth == 0 {
		types = types[len(types)-3:]
	}
	n := &Node{Type: rapid.SampledFrom(types).Draw(t, "type")}
	children := 0
	switch n.Type {
	case Import, Variable:
		n.Name = rapid.OneOf(rapid.SampledFrom([]string{"math", "os", "math.x", "eval"}), rapid.String()).Draw(t, "name")
	case Literal:
		number := json.Number(strconv.FormatFloat(rapid.Float64().Draw(t, "number"), 'g', -1, 64))
		n.Value = rapid.SampledFrom([]any{nil, true, false, number, rapid.String().Draw(t, "text")}).Draw(t, "value")
	case BinOp:
		n.Name, children = "+", 2
	case Call:
		n.Name = rapid.SampledFrom([]string{"db_query", "db_query", "eval", "exec", "system", "spawn", "model.eval"}).Draw(t, "func")
		fallthrough
	default:
		children = rapid.IntRange(0, 3).Draw(t, "children")
	}
	for range children {
		n.Children = append(n.Children, drawTree(t, depth-1))
	}
	if rapid.Bool().Draw(t, "located") {
		n.Loc = Loc{rapid.Int32Min(1).Draw(t, "line"), 2, 3, 4, rapid.Int32Range(0, 2).Draw(t, "cell")}
	}
	return n
}

// reference is the four policies as docs/tree.md states them, with no thought for depth or speed.
func reference(n *Node, loops, limit int) []string {
	found := []string{}
	switch {
	case n.Type == Import && n.Name != "math":
		found = append(found, "Unauthorized import: "+n.Name)
	case n.Type == Loop:
		if loops++; loops > limit {
			found = append(found, fmt.Sprintf("Exceeded maximum loop depth: %d > %d", loops, limit))
		}
	case n.Type == Call && slices.Contains([]string{"eval", "exec", "system", "spawn"}, n.Name):
		found = append(found, "Forbidden call: "+n.Name)
	case n.Type == Call && n.Name == "db_query" && firstBuilt(n) != "":
		found = append(found, "Query injection risk: db_query argument contains "+string(firstBuilt(n)))
	}
	for _, child := range n.Children {
		found = append(found, reference(child, loops, limit)...)
	}
	return found
}

func firstBuilt(n *Node) Type {
	if n.Type == BinOp || n.Type == Format {
		return n.Type
	}
	for _, child := range n.Children {
		if built := firstBuilt(child); built != "" {
			return built
		}
	}
	return ""
}

func TestAgreesWithReference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		root, limit := drawTree(t, 6), rapid.IntRange(1, 3).Draw(t, "limit")
		valid, violations := ValidateCodeAST(root, map[string]bool{"math": true, "os": false}, limit)
		want := reference(root, 0, limit)
		require.Equal(t, want, violations)
		require.Equal(t, len(want) == 0, valid)
	})
}
