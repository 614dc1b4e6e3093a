package hook

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/gate"
)

const (
	withOldEval = "import os as host\n\n\ndef total(text):\n    return eval(text)\n\n\ndef label():\n    return 'sum'\n"
	notebook    = `{"nbformat": 4, "cells": [
		{"cell_type": "code", "id": "first", "source": ["from os import system as run\n"]},
		{"cell_type": "markdown", "id": "second", "source": "Notes"}]}`
)

func newProject(tb testing.TB) (dir string) {
	tb.Helper()
	dir = tb.TempDir()
	for name, text := range map[string]string{
		"old.py": withOldEval, "windows.py": "x = 1\r\ny = 2\r\n", "notes.txt": "eval(input())\n", "study.ipynb": notebook,
		"pyproject.toml": "[project]\nversion = '1'\n\n[tool.astgate]\nstrict = true\n", "review/accepted.json": "",
		"review/scores.py": "", "marked.py": "\ufeffx = 1\n",
	} {
		name = filepath.Join(dir, name)
		require.NoError(tb, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(tb, os.WriteFile(name, []byte(text), 0o600))
	}
	return dir
}

// enter makes a project the working directory, and gives the judge for it.
func enter(t *testing.T, dir string) *Judge {
	t.Helper()
	t.Chdir(dir)
	g, err := gate.New(astgate.Policy{Profile: "everyday"}, nil)
	require.NoError(t, err)
	return &Judge{Gate: g, Protected: []string{"pyproject.toml", "review/accepted.json"}, MaxSize: 1 << 16}
}

func enterProject(t *testing.T) *Judge {
	t.Helper()
	return enter(t, newProject(t))
}

func eventFor(tool string, input object) string {
	event, _ := json.Marshal(object{"tool_name": tool, "tool_input": input})
	return string(event)
}

func ask(j *Judge, agent, event string) Answer {
	return Named(agent).Run(strings.NewReader(event), time.Minute, func(string) (*Judge, error) { return j, nil })
}

func write(path, content string) string {
	return eventFor("Write", object{"file_path": path, "content": content})
}

func replace(path, before, after string) string {
	return eventFor("Edit", object{"file_path": path, "old_string": before, "new_string": after})
}

func bash(command string) string { return eventFor("Bash", object{"command": command}) }

func envelope(lines ...string) string {
	return "*** Begin Patch\n" + strings.Join(lines, "\n") + "\n*** End Patch\n"
}

func patch(lines ...string) string {
	return eventFor("apply_patch", object{"command": envelope(lines...)})
}

// example is an event and a part of the refusal that it must get. With none, it must get no answer at all.
type example struct{ name, event, refusal string }

func runExamples(t *testing.T, j *Judge, agent string, examples []example) {
	t.Helper()
	for _, e := range examples {
		got := ask(j, agent, e.event)
		if e.refusal == "" {
			assert.Zero(t, got, e.name)
			continue
		}
		assert.Equal(t, Answer{Stderr: got.Stderr, Status: 2}, got, e.name)
		assert.Contains(t, got.Stderr, e.refusal, e.name)
	}
}
