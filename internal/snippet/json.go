package snippet

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/astgate/astgate/internal/record"
)

const (
	jsonSpace = " \t\r\n"
	isBatch   = "the text is a batch of JSON records, not one snippet; give it to the command line with --input jsonl"
)

// readJSON reads a notebook or one record, and gives nil for text that is not JSON. It must come
// before Python, as most JSON also parses as a program with no call in it.
func readJSON(text string, unwrap bool) *Snippet {
	if !startsWithAny(strings.TrimLeft(text, jsonSpace), "{[") {
		return nil
	}
	var value json.RawMessage
	decoder := json.NewDecoder(strings.NewReader(text))
	if decoder.Decode(&value) != nil {
		return nil
	}
	rest := strings.TrimLeft(text[decoder.InputOffset():], jsonSpace)
	var items []json.RawMessage
	if json.Unmarshal(value, &items) == nil && len(items) > 0 {
		value = items[0]
	}
	found, err := record.Parse(value, record.Fields{})
	switch object := fields(value); {
	case object == nil && rest == "":
		return refusal(formJSON, text, "the text is JSON with no code in it")
	case object == nil:
		return nil
	case rest == "" && len(items) == 0 && (object["cells"] != nil || object["nbformat"] != nil):
		if err == nil {
			return refusal(formJSON, text, "the JSON holds both notebook cells and a code field")
		}
		return readCells(text, object)
	case rest == "" && len(items) > 1, strings.HasPrefix(rest, "{"), rest != "" && err == nil && !startsWithAny(rest, "[.|"):
		return refusal(formJSON, text, isBatch)
	case rest != "":
		return nil
	case err != nil:
		return refusal(formJSON, text, err.Error())
	case !unwrap:
		return refusal(formJSON, text, "the record's text is another JSON record, not code")
	}
	code, undecodable := decode(found.Text, Options{})
	s := readAny(code, false)
	if s.Form != formNotebook {
		s.Form = formJSON
	}
	if undecodable != nil {
		s.Err = undecodable
	}
	return s
}

// fields decodes an object, or gives nil. A struct would also take "Source" for "source", and
// so could be made to read another value than Jupyter does.
func fields(value []byte) map[string]json.RawMessage {
	var object map[string]json.RawMessage
	if json.Unmarshal(value, &object) != nil {
		return nil
	}
	return object
}

// explainBrokenJSON gives a better error for a text with no code that starts as a JSON object does.
func explainBrokenJSON(s *Snippet) {
	text := s.Cells[0].Text
	rest, isObject := strings.CutPrefix(strings.TrimLeft(text, jsonSpace+"["), "{")
	if !isObject || !strings.HasPrefix(strings.TrimLeft(rest, jsonSpace), `"`) {
		return
	}
	if err := jsonError(text); err != nil {
		s.Form, s.Err = formJSON, err
	}
}

// jsonError says where the first value in text stops being JSON.
func jsonError(text string) *Error {
	err := json.NewDecoder(strings.NewReader(text)).Decode(new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return errorAt(text, min(max(int(syntax.Offset)-1, 0), len(text)), "broken JSON: "+syntax.Error())
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		cutOff := errorAt(text, len(strings.TrimRight(text, jsonSpace)), explain("the JSON is never closed", true))
		cutOff.CutOff = true
		return cutOff
	}
	return nil
}
