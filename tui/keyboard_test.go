package tui

import (
	"os"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// readChunks gives a keyboard chunks that follow each other with no pause.
func readChunks(t *testing.T, limit int, chunks ...string) (keys string, paste tea.Msg) {
	t.Helper()
	in, out, err := os.Pipe()
	require.NoError(t, err)
	defer in.Close()
	defer out.Close()
	k := newKeyboard(in, limit)
	k.ready = func(time.Duration) bool {
		if len(chunks) == 0 {
			return false
		}
		_, err := out.WriteString(chunks[0])
		chunks = chunks[1:]
		return err == nil
	}
	k.ready(0)
	buffer := make([]byte, 4096)
	n, err := k.Read(buffer)
	require.NoError(t, err)
	if len(k.pastes) > 0 {
		paste = k.filter(nil, tea.PasteMsg{})
	}
	return string(buffer[:n]), paste
}

func TestKeysPassThrough(t *testing.T) {
	for _, typed := range []string{"q", "jjjjjjjj", "jknN\t\r", "w\r", "\x1b[A\x1b[B", "\x1b]11;rgb:0000/0000/0000\x07", "名", "\x03"} {
		keys, paste := readChunks(t, 100, typed)
		assert.Equal(t, typed, keys)
		assert.Nil(t, paste)
	}
}

func TestAPasteArrivesWholeHoweverItIsSplit(t *testing.T) {
	const text = "if x:\r\n\tq = '\x1b[31m\ufffd' # " + pasteEnd + "q\n"
	for input, want := range map[string]pasteMsg{
		pasteStart + text + pasteEnd:        {text: text},
		pasteStart + "a\rb\r" + pasteEnd:    {text: "a\nb\n"},
		text:                                {text: text, bare: true},
		"eval(x)":                           {text: "eval(x)", bare: true},
		pasteStart + "print(1)\nand then, ": {text: "print(1)\nand then, ", broken: true},
	} {
		for cut := 1; cut < len(input); cut++ {
			keys, paste := readChunks(t, 100, input[:cut], input[cut:])
			assert.Equal(t, pasteStart+pasteEnd, keys)
			assert.Equal(t, want, paste)
		}
	}
}

func TestKeysAroundAPasteKeepTheirOrder(t *testing.T) {
	keys, paste := readChunks(t, 100, "w"+pasteStart+"why"+pasteEnd+"\r")
	assert.Equal(t, "w"+pasteStart+pasteEnd+"\r", keys)
	assert.Equal(t, pasteMsg{text: "why"}, paste)
}

func TestKeysAfterFastTypingStayKeys(t *testing.T) {
	for _, after := range []string{"\x7f\x7fxy", "\x1b", "\x1b[D)", "\x03"} {
		keys, paste := readChunks(t, 100, "print", after)
		assert.Equal(t, pasteStart+pasteEnd+after, keys)
		assert.Equal(t, pasteMsg{text: "print", bare: true}, paste)
	}
}

func TestAPasteOverTheLimitIsKeptOnlyFarEnoughToBeRefused(t *testing.T) {
	const limit = 1000
	chunks := []string{pasteStart}
	for range 500 {
		chunks = append(chunks, strings.Repeat("x=1\n", 1000))
	}
	_, paste := readChunks(t, limit, append(chunks, pasteEnd)...)
	require.IsType(t, pasteMsg{}, paste)
	assert.Greater(t, len(paste.(pasteMsg).text), limit)
	assert.Less(t, len(paste.(pasteMsg).text), 3*pasteSlack)
}
