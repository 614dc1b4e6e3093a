package project

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/catalog/known"
	"github.com/astgate/astgate/internal/input/shell"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/sema"
)

// manifests lists the files in which a project declares its dependencies, each with the reader of its requirements.
var manifests = []struct {
	patterns []string
	read     func(path string) ([]string, error)
}{
	{[]string{"pyproject.toml"}, pyprojectRequirements},
	{[]string{"*requirements*.txt", "*requirements*.in", "requirements/*.txt", "requirements/*.in"}, listedRequirements},
	{[]string{"Pipfile"}, pipfileRequirements},
	{[]string{"setup.py"}, setupRequirements},
	{[]string{"setup.cfg"}, setupConfigRequirements},
	{[]string{"environment.yml", "environment.yaml"}, condaRequirements},
}

// Declared lists the distributions that the manifests in a folder name, in their normal form.
// If a manifest cannot be read, those of the others come with the error.
func Declared(dir string) (names []string, err error) {
	for _, manifest := range manifests {
		for _, pattern := range manifest.patterns {
			for _, path := range matching(dir, pattern) {
				requirements, fault := manifest.read(path)
				err = errors.Join(err, fault)
				for _, requirement := range requirements {
					if name := distributionName(requirement); name != "" && name != "python" {
						names = append(names, name)
					}
				}
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

func pyprojectRequirements(path string) ([]string, error) {
	pyproject, err := readTOML(path)
	return slices.Concat(
		pyproject.texts(
			"project.dependencies.*", "project.optional-dependencies.*.*", "dependency-groups.*.*", "build-system.requires.*",
			"tool.uv.dev-dependencies.*", "tool.pdm.dev-dependencies.*.*", "tool.hatch.envs.*.dependencies.*", "tool.hatch.envs.*.extra-dependencies.*",
		),
		pyproject.keys(
			"tool.poetry.dependencies", "tool.poetry.dev-dependencies", "tool.poetry.group.*.dependencies",
			"tool.pixi.dependencies", "tool.pixi.pypi-dependencies",
		),
	), err
}

func pipfileRequirements(path string) ([]string, error) {
	pipfile, err := readTOML(path)
	return pipfile.keys("packages", "dev-packages"), err
}

func listedRequirements(path string) ([]string, error) { return withIncludes(path, map[string]bool{}) }

// withIncludes reads a requirements file, and those that it includes with -r.
func withIncludes(path string, seen map[string]bool) (requirements []string, err error) {
	const mostFiles = 200 // a link to its own folder would give one file endless names
	if seen[path] || len(seen) == mostFiles {
		return nil, nil
	}
	seen[path] = true
	text, err := readText(path)
	for i, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(strings.ReplaceAll(strings.TrimSpace(line), "\t", " "), " #")
		other, includes := strings.CutPrefix(strings.Replace(line, "--requirement", "-r", 1), "-r")
		if !includes || strings.Contains(other, "://") {
			requirements = append(requirements, line)
			continue
		}
		if other = strings.Trim(other, ` ="'`); !filepath.IsAbs(other) {
			other = filepath.Join(filepath.Dir(path), other)
		}
		included, fault := withIncludes(other, seen)
		if requirements = append(requirements, included...); fault != nil {
			err = errors.Join(err, fmt.Errorf("%s:%d: %w", path, i+1, fault))
		}
	}
	return requirements, err
}

// setupRequirements takes the constant strings that setup.py passes as install_requires and its kin.
func setupRequirements(path string) (requirements []string, err error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	budget := limit.NewBudgetBeside(len(text))
	file, err := budget.ParseStrict(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	module := sema.AnalyzeWithin(file, budget)
	seen := map[ast.Ast]bool{}
	var pending []ast.Expr
	for _, call := range module.Calls {
		for _, keyword := range call.Keywords {
			if isRequirementsKey(string(keyword.Arg)) {
				pending = append(pending, keyword.Value)
			}
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		if !seen[pending[0]] {
			seen[pending[0]] = true
			requirements = append(requirements, module.Resolve(pending[0]).Texts()...)
			pending = append(pending, partsOf(module, pending[0])...)
		}
	}
	return requirements, nil
}

// partsOf gives the expressions that a list or a table of requirements is made of.
func partsOf(module *sema.Module, e ast.Expr) (parts []ast.Expr) {
	switch e := e.(type) {
	case *ast.Dict:
		return e.Values
	case *ast.BinOp:
		return []ast.Expr{e.Left, e.Right}
	case *ast.Name:
		for _, assignment := range module.Assignments {
			if target, ok := assignment.Target.(*ast.Name); ok && target.Id == e.Id {
				parts = append(parts, assignment.Value)
			}
		}
		return parts
	}
	return sema.Elements(e)
}

func isRequirementsKey(key string) bool {
	return key == "install_requires" || key == "extras_require" || key == "tests_require" || key == "setup_requires"
}

// setupConfigRequirements reads setup.cfg, where a value goes on in the indented lines below its key.
func setupConfigRequirements(path string) (requirements []string, err error) {
	text, err := readText(path)
	section, listing := "", false
	for line := range strings.Lines(text) {
		value := strings.TrimSpace(line)
		switch {
		case value == "" || value[0] == '#':
			continue
		case line[0] == '[':
			section, listing = value, false
		case line[0] != ' ' && line[0] != '\t':
			var key string
			key, value, _ = strings.Cut(value, "=")
			listing = section == "[options.extras_require]" || section == "[options]" && isRequirementsKey(strings.TrimSpace(key))
		}
		if listing {
			requirements = append(requirements, value)
		}
	}
	return requirements, err
}

// condaRequirements takes the items under the key "dependencies" of environment.yml, pip's too.
func condaRequirements(path string) (requirements []string, err error) {
	text, err := readText(path)
	listing := false
	for line := range strings.Lines(text) {
		if item, isItem := strings.CutPrefix(strings.TrimSpace(line), "- "); isItem && listing {
			item = strings.Trim(item, ` "'`)
			if _, name, hasChannel := strings.Cut(item, "::"); hasChannel {
				item = name
			}
			requirements = append(requirements, item)
		} else if !isItem && !strings.ContainsAny(line[:1], " \t\r\n#") {
			listing = strings.HasPrefix(line, "dependencies:")
		}
	}
	return requirements, err
}

// distributionName returns a requirement's name in its normal form, or "" for a comment, an option, a path or a bare URL.
func distributionName(requirement string) string {
	if _, egg, found := strings.Cut(requirement, "#egg="); found && !strings.HasPrefix(requirement, "#") {
		requirement, _, _ = strings.Cut(egg, "&")
	}
	// Options such as --hash may follow, on this line or on the next.
	requirement, _, _ = strings.Cut(strings.Trim(requirement, " \t\\"), " --")
	return known.Normalize(shell.RequirementName(requirement))
}
