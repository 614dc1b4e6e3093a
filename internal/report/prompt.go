package report

import (
	"strings"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/batch"
	"github.com/astgate/astgate/internal/prompt"
)

// promptFormat writes a repair prompt for each snippet that needs one, and nothing for the rest.
func promptFormat(options Options) (format, error) {
	writer, err := prompt.New(options.Policy)
	return format{
		result: func(dst []byte, snippet batch.Snippet, result *astgate.Result) []byte {
			if text := writer.Repair(snippet.Path, result); text != "" {
				return append(append(dst, strings.TrimRight(text, "\n")...), '\n')
			}
			return dst
		},
		separator: "\n---\n\n",
	}, err
}
