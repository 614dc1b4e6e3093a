package lower_test

import (
	"fmt"

	"github.com/astgate/astgate/frontend"
	"github.com/astgate/astgate/lower"
	"github.com/astgate/astgate/validator"
)

func ExampleFile() {
	file, err := frontend.Parse("from os import system as run\nrun(command)")
	if err != nil {
		panic(err)
	}
	tree, err := lower.File(file)
	if err != nil {
		panic(err)
	}
	fmt.Println(validator.ValidateCodeAST(tree, map[string]bool{"os": true}, 3))
	// Output: false [Forbidden call: system]
}
