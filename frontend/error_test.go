package frontend_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryPrefixIsValidOrCutOff(t *testing.T) {
	source := everything(t)
	for end := range source {
		if _, err := parse(t, source[:end]); err != nil {
			assert.True(t, err.CutOff, "%v after %q", err, source[max(end-30, 0):end])
		}
	}
}
