package library

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/base/overlay"
	"github.com/astgate/astgate/internal/policy/limit"
)

// This file skims the text of a whole package, for the two questions that no one file can answer. It is
// read only when a finding hangs on them.

// survey may hold too much, which only keeps a finding back.
type survey struct {
	// bases are the names that classes derive from.
	bases map[string]bool
	// renamed holds the full paths of the bases that are imported under another name, which is often to tell namesakes apart.
	renamed []string
	// set holds the attributes that are set on anything but self: as "name", and as "Owner.name".
	set map[string]bool
	// isPartial says that the package could not all be read.
	isPartial bool
}

// largestSurvey is the size past which a package is not read.
const largestSurvey = 128 << 20

// surveyOf reads a package's folders, or else the files of a lone module.
func surveyOf(disk *overlay.Disk, files, folders []string) *survey {
	paths := files
	if len(folders) > 0 {
		paths = nil
		for _, folder := range folders {
			paths = append(paths, folder+string(filepath.Separator)) // which makes the walk enter a link
		}
	}
	s := &survey{bases: map[string]bool{}, set: map[string]bool{}}
	size := 0
	for _, root := range paths {
		_ = disk.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch extension := filepath.Ext(path); {
			case err != nil || size > largestSurvey:
				s.isPartial = true
				return filepath.SkipAll
			case entry.IsDir() && path != root && slices.Contains([]string{"__pycache__", "tests", "test", "_testing"}, entry.Name()):
				return filepath.SkipDir
			case !entry.IsDir() && (extension == ".py" || extension == ".pyi"):
				isRead := readFile(limit.ForModules, disk, path, func(text string) {
					size += len(text)
					s.skim(text)
				})
				s.isPartial = s.isPartial || !isRead
			}
			return nil
		})
	}
	return s
}

func (s *survey) skim(text string) {
	const longestHeader = 1000
	var bases []string
	aliases := map[string]string{}
	at := 0
	for line := range strings.Lines(text) {
		statement := strings.TrimLeft(line, " \t")
		if strings.HasPrefix(statement, "class ") {
			header, _, _ := strings.Cut(text[at:min(at+longestHeader, len(text))], ":")
			name, header, _ := strings.Cut(header, "(")
			if name, _, _ = strings.Cut(name, "["); len(strings.Fields(name)) > 2 {
				header = "" // a sentence in a docstring
			}
			for _, base := range splitOutsideBrackets(header, ',') {
				base, _, _ = strings.Cut(base, "[") // Holder[Item] is no subclass of Item
				bases = append(bases, strings.FieldsFunc(base, isNoPartOfName)...)
			}
		} else if targets, value, ok := strings.Cut(statement, "="); ok {
			s.noteTargets(targets)
			if len(statement) == len(line) {
				aliases[lastWord(targets)] = lastWord(value)
			}
		} else if original, alias, ok := strings.Cut(statement, " as "); ok {
			aliases[lastWord(alias)] = lastWord(original)
			if words := strings.Fields(original); len(words) == 4 && words[0] == "from" && words[1][0] != '.' && !strings.Contains(alias, ",") {
				aliases[lastWord(alias)] = words[1] + "." + lastWord(original)
			}
		}
		at += len(line)
	}
	for _, base := range bases {
		if s.bases[strings.Clone(base)] = true; strings.Contains(aliases[base], ".") {
			s.renamed = append(s.renamed, aliases[base])
		} else {
			s.bases[strings.Clone(aliases[base])] = true
		}
	}
}

func (s *survey) noteTargets(targets string) {
	if !strings.Contains(targets, ".") {
		return
	}
	for target := range strings.SplitSeq(targets, ",") {
		owner, name := dotted.Split(strings.TrimSpace(target))
		if owner != "" && owner != "self" && !strings.ContainsFunc(name, isNoPartOfName) {
			s.set[strings.Clone(name)], s.set[lastWord(owner)+"."+name] = true, true
		}
	}
}

func lastWord(text string) string {
	text = strings.TrimRightFunc(text, isNoPartOfName)
	return text[strings.LastIndexFunc(text, isNoPartOfName)+1:]
}

func isNoPartOfName(r rune) bool {
	return r < 0x80 && r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
}

func (s *survey) extends(class string) bool { return s.isPartial || s.bases[class] }

func (s *survey) sets(attribute string) bool { return s.isPartial || s.set[attribute] }
