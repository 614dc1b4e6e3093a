package frontend

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const everyPooledNode = `import a
from b import c
class K:
    def f(self, x=1):
        y: int = -x + 2
        y += x[1:2][0]
        assert x < y and None, f"{x}"
        with g(k={1: "s"}) as h:
            for i in [j for j in (1, 2)], []:
                pass
        try:
            if x.y:
                z = 1
                raise z
        except E:
            g()
            return
`

// takenBySlab counts what each slab of the memory has handed out.
func takenBySlab(m *memory) map[string]int64 {
	taken := map[string]int64{}
	for field, value := range reflect.ValueOf(m).Elem().Fields() {
		if value.Kind() != reflect.Struct {
			continue
		}
		if list := value.FieldByName("slab"); list.IsValid() {
			value = list
		}
		taken[field.Name] = value.FieldByName("taken").Int()
	}
	return taken
}

func TestResetLeavesOutNoSlab(t *testing.T) {
	p := new(parser)
	p.quota = *unlimited()
	require.NoError(t, p.parseStrictly(everyPooledNode))
	for name, taken := range takenBySlab(&p.memory) {
		require.Positive(t, taken, "the sample has nothing for %s", name)
	}
	p.reset()
	for name, taken := range takenBySlab(&p.memory) {
		assert.Zero(t, taken, name)
	}
}
