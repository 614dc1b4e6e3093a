//go:build unix

// Command hostile shows the time and peak memory that astgate takes on inputs made to exhaust it, and
// fails if one passes the bounds in docs/limits.md.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// commands ask for all that costs memory: effects as well as findings, and the tree with its places.
var commands = map[string]string{
	"check":   "check --effects --format jsonl",
	"text":    "check --profile sealed --sql-read-only",
	"project": "check --effects --format jsonl --profile everyday --project . --site-packages .",
	"ast":     "ast --locations",
	"detail":  "ast --locations --detail --partial",
	"ui":      "tui",
}

type bench struct {
	// folder holds the inputs, and project is the empty one in which the commands run.
	astgate, folder, project string
	commands                 []string
	failures                 int
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "hostile:", err)
		os.Exit(1)
	}
}

func run() error {
	var b bench
	flag.StringVar(&b.astgate, "astgate", "bin/astgate", "the `binary` to measure")
	flag.StringVar(&b.folder, "keep", "", "leave the inputs in this `folder`")
	names := flag.String("shapes", "", "only the shapes whose names match this `regexp`")
	sizes := flag.String("sizes", "1,16", "the inputs' sizes in `MiB`")
	chosen := flag.String("commands", "check,project,ast,ui", "any of check, text, project, ast, detail and ui")
	flag.Parse()
	b.commands = strings.Split(*chosen, ",")
	wanted, err := regexp.Compile(*names)
	if err != nil {
		return err
	}
	shapes := shapesMatching(wanted)
	if len(shapes) == 0 {
		return errors.New("no shape has such a name")
	}
	scratch, err := os.MkdirTemp("", "hostile")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := b.prepare(scratch); err != nil {
		return err
	}
	for size := range strings.SplitSeq(*sizes, ",") {
		if err := b.table(shapes, size); err != nil {
			return err
		}
	}
	if b.failures > 0 {
		return fmt.Errorf("%d runs, marked with !, passed their bounds", b.failures)
	}
	return nil
}

// prepare makes the project, and the other paths absolute.
func (b *bench) prepare(scratch string) (err error) {
	if b.astgate, err = filepath.Abs(b.astgate); err != nil {
		return err
	}
	if b.folder, err = filepath.Abs(cmp.Or(b.folder, scratch)); err != nil {
		return err
	}
	b.project = filepath.Join(scratch, "project")
	return os.Mkdir(b.project, 0o700)
}

func (b *bench) table(shapes []shape, size string) error {
	mebibytes, err := strconv.Atoi(size)
	if err != nil {
		return fmt.Errorf("-sizes: %w", err)
	}
	fmt.Printf("\n%-26s", size+" MiB")
	for _, name := range b.commands {
		fmt.Printf("%7s s     MB          ", name)
	}
	fmt.Println()
	for _, s := range shapes {
		if err := b.row(s, mebibytes); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) row(s shape, mebibytes int) error {
	path := filepath.Join(b.folder, s.name)
	if err := s.write(path, mebibytes<<20); err != nil {
		return err
	}
	fmt.Printf("%-26s", s.name)
	why := ""
	for _, name := range b.commands {
		result, err := b.measure(name, path)
		if err != nil {
			return err
		}
		mark := " "
		if !withinBounds(s, mebibytes, result) {
			mark, b.failures = "!", b.failures+1
		}
		fmt.Printf("%9.2f %6.0f %-7s %s", result.Unhindered().Seconds(), float64(result.PeakBytes)/1e6, result.answer, mark)
		if why == "" {
			why = result.why
		}
	}
	fmt.Printf(" %.70s\n", why)
	return nil
}

func (b *bench) measure(name, path string) (outcome, error) {
	words, known := commands[name]
	if !known {
		return outcome{}, fmt.Errorf("-commands: unknown command %q", name)
	}
	command := capped(append(append([]string{b.astgate}, strings.Fields(words)...), "--isolated", path)...)
	if command.Dir = b.project; name == "ui" {
		return runOnTerminal(command)
	}
	return runPlain(command)
}

func withinBounds(s shape, mebibytes int, result outcome) bool {
	mostBytes, longest := int64(2<<30), 20*time.Second
	if mebibytes <= 1 {
		mostBytes = 300e6
	}
	if strings.HasPrefix(s.name, "deep") {
		longest = 3 * time.Second
	}
	if result.answer == "crash" || result.answer == "error" && strings.HasPrefix(s.name, "ordinary") {
		return false
	}
	return result.PeakBytes <= mostBytes && result.Unhindered() <= longest
}
