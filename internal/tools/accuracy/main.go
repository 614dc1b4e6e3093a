// Command accuracy prints precision, recall and F1 for each rule on labelled cases.
//
//	accuracy [-astgate BINARY] [-rule ID] [-flags FLAGS] CASES...
//
// Each of CASES is a txtar archive, a folder of them, or a manifest. docs/accuracy.md gives the formats.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	var s scorer
	flag.StringVar(&s.binary, "astgate", "bin/astgate", "the `binary` to measure")
	flag.StringVar(&s.rule, "rule", "", "the rule that a manifest's labels are about")
	flag.StringVar(&s.flags, "flags", "", "further flags for checking a manifest's files")
	flag.Parse()
	if err := s.scoreAll(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(2)
	}
	s.print(os.Stdout)
}

func (s *scorer) scoreAll(paths []string) (err error) {
	if s.binary, err = filepath.Abs(s.binary); err != nil {
		return err
	}
	for _, path := range paths {
		if err := s.scorePath(path); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	if s.cases == 0 {
		return errors.New("no labelled cases found; name txtar archives, a folder of them, or a manifest")
	}
	return nil
}

func (s *scorer) scorePath(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case filepath.Ext(path) == ".txtar":
		return s.scoreArchive(path)
	case !info.IsDir():
		return s.scoreManifest(path)
	}
	archives, err := filepath.Glob(filepath.Join(path, "*.txtar"))
	for _, archive := range archives {
		err = errors.Join(err, s.scoreArchive(archive))
	}
	return err
}
