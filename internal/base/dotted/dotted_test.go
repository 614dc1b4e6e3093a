package dotted

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNamesTellAPackageFromANameThatStartsAlike(t *testing.T) {
	names := Names{"app", "app-old", "app.models", "apple", "tools.io"}
	assert.True(t, names.Has("apple"))
	assert.False(t, names.Has("tools"))
	assert.True(t, names.HasBelow("app"))
	assert.True(t, names.HasBelow("tools"))
	assert.False(t, names.HasBelow("apple"))
	assert.False(t, names.HasBelow("zoo"))
}

func TestANameIsFoundAtAboveAndBelow(t *testing.T) {
	names := Names{"app", "tools.io"}
	for name, want := range map[string][2]bool{
		"app": {true, true}, "app.models.user": {true, false}, "tools": {false, true}, "tools.io.text": {true, false},
		"apple": {}, "tools.iox": {}, ".app": {}, "": {},
	} {
		assert.Equal(t, want, [2]bool{names.HasAtOrAbove(name), names.HasAtOrBelow(name)}, name)
	}
}
