package recall

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEitherAnswerIsRemembered(t *testing.T) {
	for _, answer := range []bool{true, false} {
		table, asked := new(Table), 0
		for range 3 {
			assert.Equal(t, answer, table.Answer(Question{Subject: "os.getcwd"}, func() bool { asked++; return answer }))
		}
		assert.Equal(t, 1, asked)
	}
}

func TestNoQuestionGetsAnothersAnswer(t *testing.T) {
	table, fresh := new(Table), 0
	questions := []Question{{Subject: "a", Name: "b"}, {Subject: "b", Name: "a"}, {Subject: "ab"}, {Subject: "ab", Kind: 1}, {Subject: "ab", Count: 1}}
	for n := range 3 * len(table) {
		questions = append(questions, Question{Subject: "m", Name: strconv.Itoa(n)})
	}
	for _, q := range questions {
		require.True(t, table.Answer(q, func() bool { fresh++; return true }))
	}
	assert.Len(t, questions, fresh)
}
