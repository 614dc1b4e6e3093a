package main

import (
	"io"
	"os"

	"github.com/charmbracelet/x/term"

	"github.com/astgate/astgate/internal/report"
)

// isTerminal asks the system, never the terminal.
func isTerminal(file *os.File) bool { return term.IsTerminal(file.Fd()) }

func takesSequences(file *os.File) bool { return isTerminal(file) && os.Getenv("TERM") != "dumb" }

func useColour() bool { return os.Getenv("NO_COLOR") == "" && takesSequences(os.Stdout) }

// stdoutWithProgress returns where results go, and the progress line if there is a terminal for it.
func stdoutWithProgress() (io.Writer, *report.Progress) {
	if !takesSequences(os.Stderr) {
		return os.Stdout, nil
	}
	progress := report.NewProgress(os.Stderr)
	if isTerminal(os.Stdout) {
		return progress.Around(os.Stdout), progress
	}
	return os.Stdout, progress
}
