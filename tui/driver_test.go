package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate"
)

// driver runs the model without a terminal, and finishes all background work after each message.
type driver struct {
	*model
	t    testing.TB
	quit bool
}

// start opens the UI at 80x24. Unless the options select rules, only the core ones are on, so
// that a new rule changes no screen here.
func start(t testing.TB, options Options, sources ...astgate.Source) *driver {
	t.Helper()
	if options.Policy.Select == nil {
		options.Policy.Select = []string{"core"}
	}
	m, err := newModel(options)
	require.NoError(t, err)
	d := &driver{model: m, t: t}
	if len(sources) > 0 {
		m.arrivals = load(t.Context(), func(yield func(astgate.Source, error) bool) {
			for _, source := range sources {
				yield(source, nil)
			}
		})
	}
	d.run(m.Init())
	return d.resize(80, 24)
}

func pasted(t testing.TB, text string) *driver { return start(t, Options{}).send(pasteMsg{text: text}) }

func (d *driver) send(msg tea.Msg) *driver {
	_, cmd := d.Update(msg)
	d.run(cmd)
	d.View()
	return d
}

func (d *driver) run(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		for _, cmd := range msg {
			d.run(cmd)
		}
	case tea.QuitMsg:
		d.quit = true
	default:
		d.send(msg)
	}
}

func (d *driver) resize(width, height int) *driver {
	return d.send(tea.WindowSizeMsg{Width: width, Height: height})
}

func keyPress(name string) tea.KeyPressMsg {
	var key tea.KeyPressMsg
	for prefix, mod := range map[string]tea.KeyMod{"ctrl+": tea.ModCtrl, "shift+": tea.ModShift} {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			name, key.Mod = rest, mod
		}
	}
	key.Code = map[string]rune{
		"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "backspace": tea.KeyBackspace, "space": tea.KeySpace,
		"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight,
		"home": tea.KeyHome, "end": tea.KeyEnd, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown,
	}[name]
	if key.Code == 0 {
		if key.Code = []rune(name)[0]; key.Mod == 0 {
			key.Text = name
		}
	}
	return key
}

// keys presses keys named with spaces between them.
func (d *driver) keys(names string) *driver {
	for name := range strings.FieldsSeq(names) {
		d.send(keyPress(name))
	}
	return d
}

func (d *driver) write(text string) *driver {
	for _, r := range text {
		d.send(keyPress(string(r)))
	}
	return d
}

func (d *driver) shown() string {
	rows := strings.Split(ansi.Strip(d.View().Content), "\n")
	for i := range rows {
		rows[i] = strings.TrimRight(rows[i], " ")
	}
	return strings.Join(rows, "\n") + "\n"
}

func (d *driver) shows(texts ...string) *driver {
	d.t.Helper()
	for _, text := range texts {
		if !strings.Contains(d.shown(), text) {
			d.t.Fatalf("the screen does not show %q:\n%s", text, d.shown())
		}
	}
	return d
}

func (d *driver) hides(text string) *driver {
	d.t.Helper()
	if strings.Contains(d.shown(), text) {
		d.t.Fatalf("the screen shows %q:\n%s", text, d.shown())
	}
	return d
}

// golden compares with testdata/NAME.golden. UPDATE_GOLDEN=1 rewrites the file.
func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name+".golden")
	if os.Getenv("UPDATE_GOLDEN") != "" {
		require.NoError(t, os.WriteFile(path, []byte(got), 0o600))
	}
	assert.Equal(t, normalized(content(t, path)), got)
}

func content(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}
