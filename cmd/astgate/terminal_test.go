//go:build unix

package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// checkCommand runs the astgate that TestMain has put on the PATH.
func checkCommand(stdin string) *exec.Cmd {
	cmd := exec.Command("astgate", "check", "--isolated")
	cmd.Stdin = strings.NewReader(stdin)
	return cmd
}

func TestColourOnlyWhereItIsWanted(t *testing.T) {
	for setting, coloured := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false, "TERM=dumb": false} {
		terminal, device, err := pty.Open()
		if err != nil {
			t.Skip("no pseudo-terminal:", err)
		}
		cmd := checkCommand("print(1)\n")
		cmd.Env, cmd.Stdout = append(os.Environ(), "TERM=xterm", "NO_COLOR=", setting), device
		require.NoError(t, cmd.Start())
		device.Close()
		shown, _ := io.ReadAll(terminal) // Linux reports the end as an error
		terminal.Close()
		require.NoError(t, cmd.Wait())
		assert.Contains(t, string(shown), "1 valid")
		assert.Equal(t, coloured, bytes.Contains(shown, []byte("\x1b")), setting)
	}
}

func TestClosedPipeEndsQuietlyButNotWell(t *testing.T) {
	r, w, err := os.Pipe()
	require.NoError(t, err)
	defer w.Close()
	require.NoError(t, r.Close())
	var complaints bytes.Buffer
	cmd := checkCommand("print(1)\n")
	cmd.Stdout, cmd.Stderr = w, &complaints
	require.Error(t, cmd.Run())
	assert.Empty(t, complaints.String())
}
