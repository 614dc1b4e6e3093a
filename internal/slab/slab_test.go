package slab

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestValuesAreDistinctAndZeroedAfterReset(t *testing.T) {
	var s Slab[int]
	for range 3 {
		var values []*int
		for i := range 5000 {
			value := s.New()
			require.Zero(t, *value)
			*value = i + 1
			values = append(values, value)
			pair := s.Copy(-1, -2)
			require.Equal(t, []int{-1, -2}, pair)
			require.Equal(t, 2, cap(pair))
		}
		for i, value := range values {
			require.Equal(t, i+1, *value)
		}
		s.Reset()
	}
}
