package main

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestServeTakesItsFlagsAndEndsOnSIGTERM(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no SIGTERM")
	}
	t.Chdir(t.TempDir())
	t.Setenv("ASTGATE_TOKEN", "sesame")
	server := exec.CommandContext(t.Context(), "astgate", "serve", "--isolated", "--listen", "127.0.0.1:0",
		"--allow", "os", "--max-size", "30", "--audit-log", "log")
	stdout, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	url := strings.TrimSpace(strings.TrimPrefix(line, "astgate: listening on "))
	require.Regexp(t, `^http://127\.0\.0\.1:\d+$`, url)

	status := func(token, code string) int {
		request, err := http.NewRequest(http.MethodPost, url+"/v1/check", strings.NewReader(`{"code": "`+code+`"}`))
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		return response.StatusCode
	}
	assert.Equal(t, http.StatusOK, status("sesame", "import os"))
	assert.Equal(t, http.StatusBadRequest, status("sesame", "import sys"))
	assert.Equal(t, http.StatusUnauthorized, status("other", "import os"))
	assert.Equal(t, http.StatusRequestEntityTooLarge, status("sesame", strings.Repeat(" ", 30)))

	require.NoError(t, server.Process.Signal(syscall.SIGTERM))
	require.NoError(t, server.Wait())
	log, err := os.ReadFile("log")
	require.NoError(t, err)
	assert.Equal(t, 2, strings.Count(string(log), "\n"))
}
