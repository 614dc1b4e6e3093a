package main

import (
	"fmt"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestHugePagesAreAskedForOnMappedMemory(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("this kernel has no huge pages")
	}
	const size = 8 << 20
	pages := reserveHugePages(2 * size)
	pages.use(size)

	mappings, err := os.ReadFile("/proc/self/smaps")
	require.NoError(t, err)
	flags := regexp.MustCompile(fmt.Sprintf(`(?s)%x-%x .*?VmFlags:([^\n]*)`, pages.start, pages.start+size)).FindSubmatch(mappings)
	require.NotNil(t, flags, "the stretch is a mapping of its own")
	assert.Contains(t, string(flags[1]), " hg")
}
