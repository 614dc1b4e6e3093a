package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// useHugePages has the heap's headroom backed by huge pages, which spares a batch thousands of
// page faults. The runtime has no setting for it, so this advises on a block and then frees it for reuse.
func useHugePages() {
	if unix.Madvise(make([]byte, headroom), unix.MADV_HUGEPAGE) == nil {
		runtime.GC()
	}
}
