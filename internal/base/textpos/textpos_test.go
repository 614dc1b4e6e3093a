package textpos

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryLineEndingEndsALine(t *testing.T) {
	index := New("a\nb\r\nc\rd")
	require.Equal(t, 4, index.Lines())
	for offset := range 9 {
		line, column := Position("a\nb\r\nc\rd", offset)
		wantLine, wantColumn := index.Position(offset)
		assert.Equal(t, [2]int{wantLine, wantColumn}, [2]int{line, column})
	}
	assert.Equal(t, []string{"a", "b", "c", "d", ""},
		[]string{index.Line(1), index.Line(2), index.Line(3), index.Line(4), index.Line(5)})
}

func TestPositionAndOffsetAgreeWithCounting(t *testing.T) {
	for _, unit := range []string{"ab", "aé漢😀"} {
		text := strings.Repeat(strings.Repeat(unit, 90)+"\n\n"+unit+"\n", 3)
		index := New(text)
		line, column := 1, 1
		for offset, r := range text {
			gotLine, gotColumn := index.Position(offset)
			require.Equal(t, [2]int{line, column}, [2]int{gotLine, gotColumn})
			gotLine, gotColumn = Position(text, offset)
			require.Equal(t, [2]int{line, column}, [2]int{gotLine, gotColumn})
			require.Equal(t, offset, index.Offset(line, column))
			column++
			if r == '\n' {
				line, column = line+1, 1
			}
		}
	}
}

func TestOutOfRangeIsClamped(t *testing.T) {
	index := New("é\nb")
	line, column := index.Position(99)
	assert.Equal(t, [2]int{2, 2}, [2]int{line, column})
	assert.Equal(t, 2, index.Offset(1, 99))
	assert.Equal(t, 4, index.Offset(9, 1))
}

func TestACursorAgreesWithTheIndexInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "é", "\n", "\r", "\r\n", "word "}
	for range 200 {
		text := ""
		for range 40 {
			text += pieces[random.IntN(len(pieces))]
		}
		index, cursor := New(text), Cursor{}
		for range 40 {
			offset := random.IntN(len(text) + 1)
			wantLine, wantColumn := index.Position(offset)
			line, column := cursor.Position(text, offset)
			require.Equal(t, [2]int{wantLine, wantColumn}, [2]int{line, column}, "%q at %d", text, offset)
		}
	}
}
