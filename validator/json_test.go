package validator

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		root := drawTree(t, 5)
		text, err := json.Marshal(root)
		require.NoError(t, err)
		var back Node
		require.NoError(t, json.Unmarshal(text, &back))
		require.Equal(t, root, &back)

		// Through a map the keys are sorted, which puts "type" after the children.
		var generic any
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		require.NoError(t, decoder.Decode(&generic))
		sorted, err := json.MarshalIndent(generic, "", "\t")
		require.NoError(t, err)
		reordered, err := ParseJSON(sorted)
		require.NoError(t, err)
		require.Equal(t, root, reordered)
	})
}

func TestChainOfTenThousandNodes(t *testing.T) {
	root := node(Format, "")
	for range 9_999 {
		root = node(Call, "db_query", root)
	}
	text, err := AppendJSON(nil, root)
	require.NoError(t, err)
	back, err := ParseJSON(text)
	require.NoError(t, err)
	_, violations := ValidateCodeAST(back, nil, 1)
	assert.Len(t, violations, 9_999)

	_, err = ParseJSON(bytes.Replace(text, []byte("Format"), []byte("Formal"), 1))
	require.ErrorContains(t, err, `.args[0]…(9987 more)….args[0]`)
	assert.Less(t, len(err.Error()), 300)
}

func TestEncoding(t *testing.T) {
	located := node(Call, "f")
	located.Loc = Loc{1, 2, 3, 4, 0}
	inCell := &Node{Type: Literal, Value: 7, Loc: Loc{1, 2, 3, 4, 5}}
	text, err := AppendJSON([]byte("> "), node(BinOp, "+", located, inCell))
	require.NoError(t, err)
	assert.Equal(t, `> {"type":"BinOp","op":"+","left":{"type":"Call","func":"f","args":[],"loc":[1,2,3,4]},`+
		`"right":{"type":"Literal","value":7,"loc":[1,2,3,4],"cell":5}}`, string(text))
}

func TestEncodingRefusesWhatCannotBeReadBack(t *testing.T) {
	for _, root := range []*Node{
		nil,
		node("Lambda", ""),
		node(Block, "", nil),
		node(BinOp, "+", node(Block, "")),
		node(Import, "os", node(Call, "eval")),
		{Type: Literal, Value: json.Number("01")},
		{Type: Literal, Value: json.Number("")},
		{Type: Literal, Value: math.Inf(1)},
		{Type: Literal, Value: []int{1}},
	} {
		text, err := AppendJSON([]byte("kept"), root)
		require.ErrorContains(t, err, "malformed tree")
		assert.Equal(t, "kept", string(text))
	}
}

const leaf = `{"type":"Variable","name":"x"}`

var malformed = []struct{ tree, want string }{
	{``, `at $: expected a value, but the text ends`},
	{`null`, `at $: expected a node, found null`},
	{`[]`, `at $: expected a node, found a list`},
	{`{}`, `at $: the key "type" is missing`},
	{`{"Type":"Block","body":[]}`, `at $: the key "type" is missing`},
	{`{"type":1}`, `at $: "type" must be a string, not a number`},
	{`{"type":"Block","body":[` + leaf + `,{"type":"call"}]}`, `at $.body[1]: unknown node type "call"`},
	{`{"type":"Block","body":[null]}`, `at $.body[0]: expected a node, found null`},
	{`{"type":"Block","body":null}`, `at $: "body" must be a list, not null`},
	{`{"type":"Call","func":"f"}`, `at $: the key "args" is missing`},
	{`{"type":"Call","func":"eval","f\u0075nc":"f","args":[]}`, `at $: the key "func" is repeated`},
	{`{"type":"BinOp","op":"+","left":` + leaf + `,"right":null}`, `at $: "right" must be an object, not null`},
	{`{"right":{"type":"Import","module":[]},"type":"BinOp"}`, `at $.right: "module" must be a string, not a list`},
	{`{"type":"Literal","value":{}}`, `at $: "value" must be a string, a number, a boolean or null, not an object`},
	{`{"type":"Literal","value":NaN}`, `at $: expected a value, found 'N' (column 27)`},
	{`{"type":"Import","module":"os","body":[` + leaf + `]}`, `at $: Import cannot have nodes under "body"`},
	{`{"type":"Block","body":[` + leaf + `,]}`, `at $.body[1]: expected a value, found ']'`},
	{`{"type":"Block","body":[` + leaf, `at $: expected ',' or ']', but the text ends`},
	{`{"type":"Block","body":[],"extra":[1 2]}`, `at $: expected ',' or ']', found '2'`},
	{leaf + "\n" + leaf, `at $: trailing data after the value (line 2, column 1)`},
}

func TestMalformedJSON(t *testing.T) {
	for _, c := range malformed {
		root, err := ParseJSON([]byte(c.tree))
		require.ErrorContains(t, err, c.want, c.tree)
		assert.Nil(t, root)
	}
}

func TestATreeMustBeUTF8(t *testing.T) {
	_, err := ParseJSON([]byte(`{"type": "Call", "args": [],` + "\n" + `"func": "é` + "\xff" + `val"}`))
	require.EqualError(t, err, "malformed tree at $: the text is not UTF-8 (line 2, column 11)")
}

func TestUnknownKeysAreIgnored(t *testing.T) {
	deep := strings.Repeat("[", 30_000) + strings.Repeat("]", 30_000)
	root, err := ParseJSON([]byte(`{"note":` + deep + `,"name":7,"body":[],"left":null,"loc":{"row":1},"type":"Import","module":"os"}`))
	require.NoError(t, err)
	assert.Equal(t, node(Import, "os"), root)
}

func TestStoredTreeStillOpens(t *testing.T) {
	text, err := os.ReadFile("../testdata/formats/tree-v1.json")
	require.NoError(t, err)
	root, err := ParseJSON(text)
	require.NoError(t, err)
	_, violations := ValidateCodeAST(root, nil, 1)
	assert.Equal(t, []string{"Unauthorized import: os", "Query injection risk: db_query argument contains BinOp", "Forbidden call: eval"}, violations)
	again, err := AppendJSON(nil, root)
	require.NoError(t, err)
	assert.JSONEq(t, string(text), string(again))
}

// FuzzParseJSON holds that what is accepted is JSON, is a tree that can be judged, and is written back the same.
func FuzzParseJSON(f *testing.F) {
	for _, c := range malformed {
		f.Add([]byte(c.tree))
	}
	sample, err := os.ReadFile("../testdata/formats/tree-v1.json")
	require.NoError(f, err)
	f.Add(sample)
	f.Fuzz(func(t *testing.T, data []byte) {
		root, err := ParseJSON(data)
		if err != nil {
			return
		}
		require.True(t, json.Valid(data) || len(data) > 10_000)
		for _, violation := range Violations(root, Policy{}) {
			require.NotEmpty(t, violation.Rule)
		}
		text, err := AppendJSON(nil, root)
		require.NoError(t, err)
		back, err := ParseJSON(text)
		require.NoError(t, err)
		again, err := AppendJSON(nil, back)
		require.NoError(t, err)
		require.Equal(t, bytes.ReplaceAll(text, []byte(`\ufffd`), []byte("\ufffd")), bytes.ReplaceAll(again, []byte(`\ufffd`), []byte("\ufffd")))
	})
}

func BenchmarkAppendJSON(b *testing.B) {
	root := node(Block, "")
	for range 1000 {
		root.Children = append(root.Children, node(Call, "json.dumps", node(Variable, "self.rows"), &Node{Type: Literal, Value: "some text"}))
	}
	var text []byte
	for b.Loop() {
		text, _ = AppendJSON(text[:0], root)
	}
	b.SetBytes(int64(len(text)))
}
