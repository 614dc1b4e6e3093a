package hook

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/input/batch"
	"github.com/astgate/astgate/internal/input/edit"
	"github.com/astgate/astgate/internal/input/shell"
)

// commandName stands for a command in messages and in the audit log.
const commandName = "command"

// command takes what a command runs and installs, and the files that it plainly changes.
func (g *gathering) command(c *call) error {
	if c.command == "" {
		return nil
	}
	whole := &ruling{snippet: batch.Snippet{Source: astgate.Source{ID: commandName, Text: c.command, Input: astgate.InputShell}}}
	if len(c.command) > g.MaxSize {
		g.rulings = append(g.rulings, whole) // its check names the limit
		return nil
	}
	script := shell.Read(c.command)
	if isWorthChecking(script) {
		g.rulings = append(g.rulings, whole)
	}
	if name, found := g.changedByCommand(c, script); found {
		g.refuse(name, errProtected)
	}
	// The files are judged after each step, since the command may run a file and then write over it.
	for _, code := range script.Code {
		step := &call{dir: c.dir}
		switch code.Kind {
		case shell.Inline:
			if whole.snippet.Path == "" {
				// It may import from the folder that it runs in.
				whole.snippet.Path = filepath.Join(under(c.dir, code.Path), commandName)
			}
		case shell.File:
			step.redirect(code)
		case shell.Patch:
			step.dir = under(c.dir, code.Path)
			if err := step.patch(code.Value); err != nil && mayConcernUs(code.Value) {
				g.refuse(commandName, err)
				continue
			}
		}
		if err := g.changes(step); err != nil {
			return err
		}
	}
	return nil
}

func isWorthChecking(script *shell.Script) bool {
	return len(script.Installs)+len(script.Risks) > 0 || slices.ContainsFunc(script.Unread, shell.Unread.Matters) ||
		slices.ContainsFunc(script.Code, func(code shell.Code) bool { return code.Kind == shell.Inline })
}

// mayConcernUs says whether a patch that cannot be read may name Python or a policy.
func mayConcernUs(patch string) bool {
	patch = strings.ToLower(patch)
	return slices.ContainsFunc([]string{".py", ".ipynb", "astgate", pyproject}, func(part string) bool { return strings.Contains(patch, part) })
}

// redirect adds the Python that a command sends to a file.
func (c *call) redirect(code shell.Code) {
	c.changes = append(c.changes, change{
		from: code.Path, to: code.Path, whole: !code.Appended, appends: code.Appended, python: true,
		apply: func(file *edit.File) error {
			if !code.Appended {
				file.Text = ""
			}
			file.Text += code.Value
			return nil
		},
	})
}
