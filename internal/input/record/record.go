// Package record finds the id and the code in one JSON record, and says what the arguments of a tool call are.
package record

import (
	"errors"
	"fmt"
	"strings"

	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/base/jsontext"
)

// Fields names a record's keys, or paths such as choices[0].text. An empty one means the usual names.
type Fields struct{ Text, ID string }

// Record is one snippet of a batch. ID is empty if the record has none.
type Record struct {
	ID, Text string
	// Whole says that the answer has tool calls or several parts, so that Text is JSON which [Parts] reads.
	Whole bool
}

// ErrNoCode marks an object that is no record at all, rather than a record with a fault.
var ErrNoCode = errors.New("the record holds no code")

// Parse reads one record. With an error comes the record's id, if that much could be read.
func Parse(data string, fields Fields) (Record, error) {
	members, err := jsontext.ParseObject(data)
	record := Record{ID: findID(members, fields.ID)}
	if err != nil {
		return record, fmt.Errorf("the record is not a JSON object: %w", err)
	}
	var parts []Part
	if fields.Text == "" {
		parts, err = Parts(members)
	} else {
		parts, data, err = namedParts(members, fields.Text)
	}
	switch {
	case err != nil:
	case len(parts) == 1 && parts[0].Kind == Reply:
		record.Text = parts[0].Value
	default:
		record.Text, record.Whole = data, true
	}
	return record, err
}

var idKeys = []string{"id", "task_id", "custom_id", "instance_id", "problem_id", "question_id", "sample_id", "doc_id", "uuid", "_id", "name", "path"}

func findID(members []jsontext.Member, field string) string {
	if field != "" {
		value, _ := lookUp(members, field)
		return idText(value)
	}
	for _, key := range idKeys {
		for _, member := range members {
			if strings.EqualFold(member.Key, key) && idText(member.Value) != "" {
				return idText(member.Value)
			}
		}
	}
	return ""
}

// idText copies the id, so that keeping it does not keep the whole record.
func idText(value jsontext.Value) string {
	if kind := value.Kind(); kind != jsontext.String && kind != jsontext.Number {
		return ""
	}
	return strings.Clone(value.Text())
}

// namedParts also gives a record that holds only the field.
func namedParts(members []jsontext.Member, field string) (parts []Part, alone string, err error) {
	value, err := lookUp(members, field)
	switch {
	case err != nil:
		return nil, "", err
	case value == "":
		return nil, "", fmt.Errorf("%w: it has no field %q%s", ErrNoCode, field, keyList(members))
	case value.Kind() == jsontext.String:
		return []Part{{String: node{Value: value}.string()}}, "", nil
	}
	key := dotted.Last(field)
	if key, _, _ = strings.Cut(key, "["); rank(key, 0) < 0 {
		key = "content"
	}
	var found search
	if found.value(field, key, node{Value: value, key: key}, 1); len(found.parts) == 0 && found.err == nil {
		return nil, "", noTextIn(field, value)
	}
	parts, err = found.choose()
	return parts, `{"` + key + `":` + string(value) + "}", err
}

// Parts gives the strings of a record that may be code: what the model says, and what it gives to tools.
func Parts(members []jsontext.Member) ([]Part, error) {
	record := make(object, len(members))
	for i, member := range members {
		record[i] = node{Value: member.Value, key: member.Key}
	}
	var found search
	found.object("", "", record, 0)
	// A data set may well have a name and an input beside its code.
	if len(found.parts) == 0 || len(members) > 2 && record.find("arguments", "toolinput", "actioninput").Value != "" || hasWord(record.text("type"), " call use ") {
		if call := (search{}); call.call("", record, 0) && (len(call.parts) > 0 || call.err != nil) {
			found.parts, found.unclaimed = append(found.parts, call.parts...), ""
			found.fail(call.err)
		}
	}
	for _, member := range record {
		if len(found.parts) == 0 && listed(member.key, lastKeys) && (member.Kind() != jsontext.String || looksLikeCode(member.Text())) {
			found.value(member.key, member.key, member, 1)
		}
	}
	if len(found.parts) > 0 || found.err != nil {
		return found.choose()
	}
	for _, member := range members {
		if rank(member.Key, 0) >= 0 || member.Key == "result" && member.Value.Kind() == jsontext.Object {
			return nil, noTextIn(member.Key, member.Value)
		}
	}
	return nil, fmt.Errorf("%w in any usual field%s; name the field with --field", ErrNoCode, keyList(members))
}

func noTextIn(key string, value jsontext.Value) error {
	if kind := value.Kind(); kind != jsontext.Array && kind != jsontext.Object {
		return fmt.Errorf("%w: %q is %s, not a string", ErrNoCode, key, kind)
	}
	return fmt.Errorf("%w: %q has no answer from a model in it; give a path to the code with --field", ErrNoCode, key)
}

func keyList(members []jsontext.Member) string {
	const most = 8
	if len(members) == 0 {
		return ""
	}
	var keys []string
	for _, member := range members[:min(len(members), most)] {
		keys = append(keys, fmt.Sprintf("%.40q", member.Key))
	}
	if len(members) > most {
		keys = append(keys, "…")
	}
	return " (its keys are " + strings.Join(keys, ", ") + ")"
}
