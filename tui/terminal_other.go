//go:build !unix

package tui

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

const defaultEditor = "notepad"

// input leaves the console to Bubble Tea, which reads events from it rather than bytes.
func (k *keyboard) input() io.Reader { return k.File }

func inputWithin(*os.File, time.Duration) bool { return false }

func editorCommand(editor, path string) *exec.Cmd {
	if program, err := exec.LookPath(editor); err == nil {
		return exec.Command(program, path)
	}
	words := strings.Fields(editor)
	return exec.Command(words[0], append(words[1:], path)...)
}
