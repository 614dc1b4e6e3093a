package tui

import (
	"bytes"
	"os"
	"strings"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

const (
	pasteStart = ansi.BracketedPasteStart
	pasteEnd   = ansi.BracketedPasteEnd

	// How long a silence ends a run of input: between keys, in a paste that the terminal did not
	// bracket, and in one whose closing bracket has not come.
	keyPause       = 4 * time.Millisecond
	burstPause     = 120 * time.Millisecond
	bracketedPause = 5 * time.Second

	// pasteSlack is kept beyond the size limit, so that the checker sees that a paste is over it.
	pasteSlack = 1 << 16
)

// pasteMsg is a whole paste.
type pasteMsg struct {
	text string
	// bare says that the terminal did not bracket it, so it may be very fast typing.
	bare bool
	// broken says that its end never came.
	broken bool
}

// keyboard takes pastes out of the terminal's input before Bubble Tea sees them. Bubble Tea drops
// escape sequences from a paste, which must be checked too, and reads one without brackets as keys.
// An empty paste stands in for each, which keeps it in order among the keys.
type keyboard struct {
	*os.File
	limit int
	// ready reports whether there is input within a time.
	ready func(time.Duration) bool

	mu     sync.Mutex
	pastes []pasteMsg
}

func newKeyboard(terminal *os.File, limit int) *keyboard {
	ready := func(wait time.Duration) bool { return inputWithin(terminal, wait) }
	return &keyboard{File: terminal, limit: limit, ready: ready}
}

// Read reads until the input pauses, and returns the keys in it.
func (k *keyboard) Read(p []byte) (int, error) {
	var run inputRun
	for {
		n, err := k.File.Read(p)
		if n == 0 && len(run.data) == 0 {
			return 0, err
		}
		run.add(p[:n], k.limit+pasteSlack)
		if err != nil || !k.ready(run.pause()) {
			break
		}
	}
	before, paste, after := run.split()
	if paste != nil {
		k.mu.Lock()
		k.pastes = append(k.pastes, *paste)
		k.mu.Unlock()
		before = before[:min(len(before), len(p)/2)] + pasteStart + pasteEnd
	}
	return copy(p, before+after), nil
}

// filter puts each paste in place of its stand-in.
func (k *keyboard) filter(_ tea.Model, msg tea.Msg) tea.Msg {
	switch msg := msg.(type) {
	case tea.PasteMsg:
		k.mu.Lock()
		defer k.mu.Unlock()
		if msg.Content != "" || len(k.pastes) == 0 {
			return pasteMsg{text: withLineFeeds(msg.Content)}
		}
		paste := k.pastes[0]
		k.pastes = k.pastes[1:]
		return paste
	case tea.ModeReportMsg:
		if msg.Mode == ansi.ModeUnicodeCore {
			return nil // The renderer must go on measuring text as the views do.
		}
	}
	return msg
}

// inputRun is input that came with no pause in it.
type inputRun struct {
	data []byte
	// opened and closed are the offsets after the first opening bracket and the last closing one,
	// or 0. The last counts, so that a closing bracket within the text cannot turn the rest into keys.
	opened, closed int
}

func (r *inputRun) add(chunk []byte, limit int) {
	if len(r.data) > limit+pasteSlack {
		r.data = append(r.data[:limit], r.data[len(r.data)-len(pasteEnd):]...)
		r.opened, r.closed = min(r.opened, limit), 0
	}
	from := max(len(r.data)-len(pasteEnd), 0)
	r.data = append(r.data, chunk...)
	if at := bytes.Index(r.data[from:], []byte(pasteStart)); at >= 0 && r.opened == 0 && !looksPasted(r.data[:from+at]) {
		r.opened = from + at + len(pasteStart)
	}
	if at := bytes.LastIndex(r.data[from:], []byte(pasteEnd)); at >= 0 && r.opened > 0 && from+at >= r.opened {
		r.closed = from + at + len(pasteEnd)
	}
}

func (r *inputRun) pause() time.Duration {
	switch {
	case r.closed > 0:
		return 5 * keyPause
	case r.opened > 0:
		return bracketedPause
	case looksPasted(r.data) || bytes.HasSuffix(r.data, []byte("\x1b[20")) || bytes.HasSuffix(r.data, []byte("\x1b[200")):
		return burstPause
	}
	return keyPause
}

// split returns the run's paste, if it has one, and the keys around it.
func (r *inputRun) split() (before string, paste *pasteMsg, after string) {
	data := string(r.data)
	switch {
	case r.closed > 0:
		text := data[r.opened : r.closed-len(pasteEnd)]
		return data[:r.opened-len(pasteStart)], &pasteMsg{text: withLineFeeds(text)}, data[r.closed:]
	case r.opened > 0:
		return data[:r.opened-len(pasteStart)], &pasteMsg{text: withLineFeeds(data[r.opened:]), broken: true}, ""
	case looksPasted(r.data):
		end := typedUpTo(data)
		return "", &pasteMsg{text: withLineFeeds(data[:end]), bare: true}, data[end:]
	}
	return data, nil, ""
}

// typedUpTo finds where fast typing turns to Backspace, Ctrl+C, an arrow or a last Esc, which must
// stay keys. In a long text or one of several lines, nothing is a key.
func typedUpTo(text string) int {
	end := len(text)
	if end > 256 || strings.ContainsAny(strings.TrimRight(text, "\r\x1b"), "\r\n") {
		return end
	}
	end = len(strings.TrimSuffix(text, "\x1b"))
	for _, key := range []string{"\x7f", "\x03", "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"} {
		if at := strings.Index(text[:end], key); at >= 0 {
			end = at
		}
	}
	return end
}

// looksPasted tells text from keys that came together over a slow link or from a held key: it
// begins with three different characters or more, and not only ones that move the selection.
func looksPasted(data []byte) bool {
	text := string(data[:min(len(data), 1024)])
	isKey := func(r rune) bool { return r == ansi.DEL || r < ' ' && !strings.ContainsRune("\t\r\n", r) }
	if end := strings.IndexFunc(text, isKey); end >= 0 {
		text = text[:end]
	}
	seen := map[rune]bool{}
	for _, r := range text {
		seen[r] = true
	}
	return len(text) == 1024 || len(seen) >= 3 && strings.Trim(text, "hjklnNgG\t\r") != ""
}

// withLineFeeds undoes what most terminals do to a paste, which is to send each LF as a CR.
func withLineFeeds(text string) string {
	if strings.Contains(text, "\n") {
		return text
	}
	return strings.ReplaceAll(text, "\r", "\n")
}
