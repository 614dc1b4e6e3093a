package slab

import (
	"math/bits"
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
		require.Equal(t, 3*len(values)*bits.UintSize/8, s.Bytes())
		s.Reset()
	}
}

func TestListsDoNotShareRoom(t *testing.T) {
	var s Slab[int]
	var rising, falling, wantRising, wantFalling []int
	for i := range 3 * firstBlock {
		rising, wantRising = s.Append(rising, i), append(wantRising, i)
		falling, wantFalling = s.Append(falling, -i), append(wantFalling, -i)
		require.Equal(t, []int{i, 0}, append(s.Copy(i), 0))
		require.Equal(t, make([]int, i), append([]int{}, s.Make(i)...))
	}
	require.Equal(t, wantRising, rising)
	require.Equal(t, wantFalling, falling)
}
