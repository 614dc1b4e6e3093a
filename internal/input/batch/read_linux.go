package batch

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/astgate/astgate/internal/base/reuse"
)

// readRegular reads an ordinary file in four system calls. Through os.File it takes six, and each
// may hand the thread's work to another, which on small files costs a fifth of the whole check.
// Whatever is out of the ordinary, errors included, is left to readThroughFile.
func readRegular(path string, limit int) (string, error) {
	if text, ok := readDirectly(path, limit); ok {
		return text, nil
	}
	return readThroughFile(path, limit)
}

// unused holds the rest of each block that small texts are cut from. Allocating them singly takes a span for every size.
var unused reuse.Pool[[]byte]

func roomFor(size int) []byte {
	const blockSize, largestCut = 64 << 10, 8 << 10
	if size > largestCut {
		return make([]byte, size)
	}
	rest := unused.Get()
	defer unused.Put(rest)
	if len(*rest) < size {
		*rest = make([]byte, blockSize)
	}
	room := (*rest)[:size]
	*rest = (*rest)[size:]
	return room
}

func readDirectly(path string, limit int) (string, bool) {
	const largestDirect = 1 << 20 // the scheduler is not told of these calls, so they must be short
	name, err := unix.BytePtrFromString(path)
	if err != nil {
		return "", false
	}
	here := unix.AT_FDCWD
	fd, _, failure := unix.RawSyscall6(unix.SYS_OPENAT, uintptr(here), uintptr(unsafe.Pointer(name)), unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0, 0, 0)
	if failure != 0 {
		return "", false
	}
	defer unix.RawSyscallNoError(unix.SYS_CLOSE, fd, 0, 0)
	var status unix.Stat_t
	if unix.Fstat(int(fd), &status) != nil || status.Mode&unix.S_IFMT != unix.S_IFREG || status.Size > int64(min(limit, largestDirect)) {
		return "", false
	}
	// Asking for a byte more than the size shows that the end was reached.
	buffer := roomFor(int(status.Size) + 1)
	read, _, failure := unix.RawSyscall(unix.SYS_READ, fd, uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)))
	if failure != 0 || int64(read) != status.Size {
		return "", false
	}
	return unsafe.String(&buffer[0], read), true
}
