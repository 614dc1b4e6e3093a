package astgate_test

import (
	"fmt"

	"github.com/astgate/astgate"
)

func ExampleCheck() {
	reply := "Here you go:\n\n```python\nfrom os import system as run\nrun('ls')\n```\n"

	result := astgate.Check(reply, astgate.Policy{ExtendAllowedImports: []string{"os"}})

	fmt.Println(result.Verdict)
	for _, finding := range result.Findings {
		fmt.Printf("line %d: %s\n", finding.Line, finding.Message)
	}
	// Output:
	// invalid
	// line 5: Forbidden call: system
}

func ExampleChecker_Check() {
	checker, err := astgate.New(astgate.Policy{MaxLoopDepth: 1})
	if err != nil {
		panic(err)
	}
	for _, code := range []string{"model.eval()", "[a * b for a in xs for b in xs]", "print(1,"} {
		fmt.Println(checker.Check(astgate.Source{Text: code}).Verdict)
	}
	// Output:
	// valid
	// invalid
	// error
}
