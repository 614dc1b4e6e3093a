//go:build unix

package tui

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"time"

	"golang.org/x/sys/unix"
)

const defaultEditor = "vi"

func (k *keyboard) input() io.Reader { return k }

// inputWithin uses select, since poll does not work on a terminal under macOS.
func inputWithin(terminal *os.File, wait time.Duration) bool {
	fd := int(terminal.Fd())
	if fd >= unix.FD_SETSIZE {
		return false
	}
	for {
		var readable unix.FdSet
		readable.Set(fd)
		timeout := unix.NsecToTimeval(wait.Nanoseconds())
		if n, err := unix.Select(fd+1, &readable, nil, nil, &timeout); !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
}

// editorCommand lets the shell read $EDITOR, as git does, so that it may hold flags and quotes.
func editorCommand(editor, path string) *exec.Cmd {
	return exec.Command("/bin/sh", "-c", editor+` "$1"`, "sh", path)
}
