package catalog

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate/internal/base/dotted"
)

func TestAnOutlineTurnsAwayNoPathThatFitsItsPattern(t *testing.T) {
	fitting := 0
	for _, l := range Libraries() {
		l.once.Do(l.load)
		for i, loose := range l.loose {
			for _, filler := range []string{"", "x", "Q9", "a.b", "f().g"} {
				path := strings.NewReplacer("**", filler, "*", filler, "~", filler).Replace(loose.spelt)
				if path = strings.TrimPrefix(strings.ReplaceAll(path, "..", "."), "."); loose.fits(path, dotted.Last(path)) {
					fitting++
					assert.Zero(t, l.outlines[i]&^outlineOf(path, dotted.Last(path), path), "%s for %s", loose.spelt, path)
				}
			}
		}
	}
	require.Greater(t, fitting, 500)
}
