// Package extract gives the code that was checked in a form that can be run, and only if it is valid.
package extract

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/frontend"
	"github.com/astgate/astgate/internal/gate"
	"github.com/astgate/astgate/internal/input/batch"
	"github.com/astgate/astgate/internal/input/edit"
	"github.com/astgate/astgate/internal/policy/limit"
)

// Code judges a snippet and, if it is valid, returns its code as UTF-8. Whoever runs the code reads
// it without the text around it, so it must pass again on its own, as the bytes of a Python file.
func Code(g *gate.Gate, snippet batch.Snippet) (string, astgate.Result) {
	files, result := extract(g, snippet, func(inspection *astgate.Inspection) ([]astgate.File, error) {
		return []astgate.File{{Code: inspection.Code}}, nil
	})
	if len(files) == 0 {
		return "", result
	}
	return files[0].Code, result
}

// Files is [Code] for each Python file that an answer names. Code with no name is main.py, if it names none.
func Files(g *gate.Gate, snippet batch.Snippet) ([]astgate.File, astgate.Result) {
	return extract(g, snippet, func(inspection *astgate.Inspection) ([]astgate.File, error) {
		if len(inspection.Files) == 0 {
			return []astgate.File{{Name: "main.py", Code: inspection.Code}}, nil
		}
		if len(inspection.Files) > limit.MostFiles {
			return nil, fmt.Errorf("the answer is past the limit of %d files", limit.MostFiles)
		}
		seen := map[string]bool{}
		for _, file := range inspection.Files {
			// Some file systems take A.py for a.py.
			switch name := strings.ToLower(path.Clean(file.Name)); {
			case !filepath.IsLocal(file.Name) || strings.ContainsAny(name, `\~*`) || slices.Contains(strings.Split(file.Name, "/"), ".."):
				return nil, fmt.Errorf("%.80q is not a path below the folder", file.Name)
			case !edit.IsPython(name):
				return nil, fmt.Errorf("%.80q is not named as a Python file is", file.Name)
			case seen[name]:
				return nil, fmt.Errorf("the answer names %.80q in two ways", file.Name)
			default:
				seen[name] = true
			}
		}
		return inspection.Files, nil
	})
}

func extract(g *gate.Gate, snippet batch.Snippet, choose func(*astgate.Inspection) ([]astgate.File, error)) ([]astgate.File, astgate.Result) {
	if snippet.Err != nil {
		return nil, g.Judge(snippet)
	}
	inspection, _ := g.Inspect(snippet.Source)
	result := inspection.Result
	if result.Verdict != astgate.Valid {
		return nil, result
	}
	refuse := func(message string) ([]astgate.File, astgate.Result) {
		result.Error = &astgate.Error{Message: message}
		result.Decide(g.Policy.Strict)
		return nil, result
	}
	if slices.ContainsFunc(inspection.Files, func(file astgate.File) bool { return file.Edited }) {
		return refuse("the text changes files, and only its added lines were judged; apply it with git apply or the tool that it is meant for")
	}
	files, err := choose(&inspection)
	if err != nil {
		return refuse("nothing was written: " + err.Error())
	}
	beside := astgate.Texts{}
	for _, file := range inspection.Files {
		beside[file.Name] = file.Code
	}
	for i := range files {
		files[i].Code = declareUTF8(files[i].Code)
		source := astgate.Source{Path: snippet.Path, Text: files[i].Code, Raw: true, Input: astgate.InputPython, Beside: &beside}
		if len(inspection.Files) > 0 {
			source.Path = cmp.Or(files[i].Name, source.Path)
		}
		if err := recheck(g, source, result.Waived); err != nil {
			return refuse(fmt.Sprintf("%s does not pass on its own: %v", cmp.Or(files[i].Name, "the extracted code"), err))
		}
	}
	return files, result
}

// Write puts files below a folder, which it makes if need be. No link leads it out of there.
func Write(folder string, files []astgate.File) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range files {
		name := filepath.FromSlash(file.Name)
		if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		if err := root.WriteFile(name, []byte(file.Code), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// declareUTF8 changes a coding line that names the encoding which the code was decoded from.
func declareUTF8(code string) string {
	const nameBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	if other, ok := errors.AsType[*frontend.Error](frontend.CheckCoding(code)); ok {
		return code[:other.Offset] + "utf-8" + strings.TrimLeft(code[other.Offset:], nameBytes)
	}
	return code
}

func recheck(g *gate.Gate, source astgate.Source, waived []astgate.Waived) error {
	if err := frontend.CheckCoding(source.Text); err != nil {
		return err
	}
	result := g.Checker.Check(source)
	if result.Error != nil {
		return result.Error
	}
	// A waiver names a place in the text as it was given, so here it covers one finding of its rule.
	allowance := map[string]int{}
	for i := range waived {
		allowance[waived[i].Rule]++
	}
	for _, finding := range result.Findings {
		// A fragment or a cell lacks the names and the function around it, which makes it no less safe.
		if finding.Severity == astgate.SeverityWarning && !g.Policy.Strict || finding.Rule == "undefined-name" || finding.Rule == "compile-error" {
			continue
		}
		if allowance[finding.Rule]--; allowance[finding.Rule] < 0 {
			return fmt.Errorf("line %d: %s [%s]", finding.Line, finding.Message, finding.Rule)
		}
	}
	return nil
}
