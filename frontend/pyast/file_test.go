package pyast_test

import (
	"testing"

	"github.com/go-python/gpython/ast"
	"github.com/stretchr/testify/assert"

	"github.com/astgate/astgate/frontend/pyast"
)

func TestFileFindsItsOwnNodesOnly(t *testing.T) {
	var file pyast.File
	var stranger ast.Ast = new(ast.Name)
	for _, count := range []int{1000, 0, 1, 7} {
		records := make([]pyast.Record, count)
		for id := range records {
			records[id] = pyast.Record{Node: new(ast.Name), Span: pyast.Span{End: int32(id)}}
		}
		file.Reset("", nil, records, nil)
		for id, record := range records {
			assert.Equal(t, id, file.ID(record.Node))
			assert.Equal(t, record.Span, file.Span(record.Node))
		}
		assert.Equal(t, -1, file.ID(stranger))
		assert.Equal(t, -1, file.ID(nil))
		if count > 0 {
			stranger = records[0].Node
		}
	}
}

func TestAnUnknownNodeIsNotPassedOver(t *testing.T) {
	assert.Panics(t, func() { new(pyast.File).AppendChildren(nil, new(ast.Interactive)) })
}
