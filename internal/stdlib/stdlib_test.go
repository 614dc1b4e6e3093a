package stdlib

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestIsModule(t *testing.T) {
	for name := range strings.FieldsSeq(modules) {
		assert.True(t, IsModule(name), name)
	}
	for _, name := range []string{"", "numpy", "os.path", "zzz"} {
		assert.False(t, IsModule(name), name)
	}
}
