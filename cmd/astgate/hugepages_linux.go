package main

import (
	"runtime"
	"runtime/debug"
	"unsafe"

	"golang.org/x/sys/unix"
)

// hugePages is the stretch of addresses that the heap grows into next. In small pages that takes a fault for every
// 4 KB, which comes to a twentieth of the time of a library.
type hugePages struct{ start uintptr }

// reserveHugePages has the runtime map that much, by allocating it and letting it go untouched. Advice about
// addresses that are not yet mapped would be lost.
func reserveHugePages(size int) hugePages {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	pages := hugePages{uintptr(unsafe.Pointer(unsafe.SliceData(make([]byte, size))))}
	runtime.GC()
	return pages
}

// use asks for huge pages at the start of the stretch. It is only advice, which a kernel may refuse.
func (h hugePages) use(size int) {
	if h.start != 0 {
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, h.start, uintptr(size), unix.MADV_HUGEPAGE)
	}
}
