package snippet

import (
	"encoding/json"
	"fmt"
	"strings"
)

func readNotebook(text string) *Snippet {
	if object := fields([]byte(text)); object != nil {
		return readCells(text, object)
	}
	s := refusal(formNotebook, text, "not a notebook: expected one JSON object")
	if err := jsonError(text); err != nil {
		s.Err = err
	}
	return s
}

func readCells(text string, notebook map[string]json.RawMessage) *Snippet {
	var all []map[string]json.RawMessage
	if json.Unmarshal(notebook["cells"], &all) != nil {
		return refusal(formNotebook, text, `not a notebook of format 4: expected a list of objects under "cells"`)
	}
	if language := kernelLanguage(notebook); language != "" && !isPythonTag(strings.ToLower(language)) {
		return refusal(formNotebook, text, fmt.Sprintf("the notebook's language is %.40q, not Python", language))
	}
	cells, malformed := codeCells(all)
	if len(cells) == 0 && malformed == nil {
		return refusal(formNotebook, text, "no Python found: the notebook has no code cells")
	}
	r := newReader(cells)
	r.form = formNotebook
	for i, cell := range cells {
		r.cell = i
		r.keep(compose(cellLines(cell.Text), style{magics: true, notebook: true}))
	}
	s := r.finish()
	if malformed != nil {
		s.Err = malformed
	}
	return s
}

func kernelLanguage(notebook map[string]json.RawMessage) string {
	metadata := fields(notebook["metadata"])
	if language, ok := joinedText(fields(metadata["kernelspec"])["language"]); ok {
		return language
	}
	language, _ := joinedText(fields(metadata["language_info"])["name"])
	return language
}

// codeCells also gives an error for the first cell that is of no known kind or has no text.
func codeCells(all []map[string]json.RawMessage) (cells []Cell, malformed *Error) {
	for i, cell := range all {
		kind, _ := joinedText(cell["cell_type"])
		source, ok := joinedText(cell["source"])
		switch {
		case kind == "markdown" || kind == "raw":
		case kind == "code" && ok:
			cells = append(cells, Cell{Number: i + 1, Text: source})
		case malformed == nil:
			message := fmt.Sprintf(`cell %d needs a "cell_type" of code, markdown or raw, and text under "source"`, i+1)
			malformed = &Error{Message: message, Cell: i + 1}
		}
	}
	return cells, malformed
}

// joinedText decodes a notebook's text, which is a string or a list of them.
func joinedText(value json.RawMessage) (text string, ok bool) {
	if len(value) > 0 && value[0] == '[' {
		var parts []string
		err := json.Unmarshal(value, &parts)
		return strings.Join(parts, ""), err == nil
	}
	ok = len(value) > 0 && value[0] == '"' && json.Unmarshal(value, &text) == nil
	return text, ok
}

// cellLines drops pasted prompts as IPython does. A cell holds no output: every line of it runs.
func cellLines(text string) []line {
	lines := trimBlank(splitLines(text))
	if len(lines) > 0 && promptLength(lines[0].trimmed().text) > 0 {
		for i := range lines {
			lines[i], _ = unprompt(lines[i])
		}
	}
	return lines
}
