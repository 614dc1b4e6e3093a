package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/analysis"
)

var startUpFiles = []string{
	".bashrc", ".bash_profile", ".bash_login", ".profile", ".zshrc", ".zprofile", ".zshenv", ".zlogin", ".kshrc", ".cshrc", ".tcshrc", "config.fish",
}

// isSystemPath reports whether a path is one of the system's own files, or one that every new shell runs.
func isSystemPath(target string) bool {
	target = path.Clean(strings.ReplaceAll(target, `\`, "/"))
	inFolder := target + "/"
	return analysis.HasAnyPrefix(inFolder, "/etc/", "/usr/") || strings.Contains(inFolder, "/.ssh/") ||
		slices.Contains(startUpFiles, path.Base(target)) && path.Dir(target) != "."
}

// mayBeInSystemPath reports whether a literal holds one of the names that make such a path.
func mayBeInSystemPath(literal *ast.Str) bool {
	const longestPath = 1 << 10
	text := string(literal.S)
	if len(text) > longestPath || strings.IndexByte(text, '\n') >= 0 {
		return false
	}
	for part := range strings.SplitSeq(strings.ReplaceAll(text, `\`, "/"), "/") {
		if part == "etc" || part == "usr" || part == ".ssh" || slices.Contains(startUpFiles, part) {
			return true
		}
	}
	return false
}
