package config

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/base/suggest"
	"github.com/astgate/astgate/internal/base/tomltext"
	"github.com/astgate/astgate/internal/base/utftext"
)

// file is a policy file that is being read.
type file struct {
	path, dir string
	// prefix leads to the policy's table: empty, or "tool.astgate.".
	prefix string
	lines  map[string]int
}

// read returns nil for a pyproject.toml that holds no policy.
func read(path string) (*Config, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the policy file: %w", err)
	}
	data = utftext.Bytes(data)
	isPyproject := filepath.Base(path) == pyprojectName
	if isPyproject && !bytes.Contains(data, []byte("astgate")) {
		return nil, nil
	}
	table, err := tomltext.Decode(path, data)
	if err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	f := file{path: path, dir: dir, lines: keyLines(data)}
	tools, _ := table["tool"].(map[string]any)
	nested, found := tools["astgate"]
	switch {
	case !found && isPyproject:
		return nil, nil
	case !found, !isPyproject && slices.ContainsFunc(settings, func(s setting) bool { return table[s.key] != nil }):
		return f.config(table)
	}
	if table, found = nested.(map[string]any); !found {
		return nil, fmt.Errorf("%s: must be a table", f.place("tool.astgate"))
	}
	f.prefix = "tool.astgate."
	return f.config(table)
}

// place names a key with its file and line. A key inside an inline table gets the line of that table.
func (f *file) place(key string) string {
	name := dotted.Last(key)
	for key = f.prefix + key; key != ""; key, _ = dotted.Split(key) {
		if line := f.lines[key]; line > 0 {
			return fmt.Sprintf("%s:%d: %s", f.path, line, name)
		}
	}
	return f.path + ": " + name
}

func (f *file) config(table map[string]any) (*Config, error) {
	var keys []string
	for _, setting := range settings {
		keys = append(keys, setting.key)
	}
	if err := f.refuseUnknown("", table, keys); err != nil {
		return nil, err
	}
	config := &Config{Path: f.path, Policy: astgate.Policy{Root: f.dir}}
	for i := range settings {
		setting := &settings[i]
		raw, given := table[setting.key]
		if !given {
			continue
		}
		value, err := f.value(setting.key, setting.shape, raw)
		if err != nil {
			return nil, err
		}
		if err := config.set(f.place(setting.key), setting, value); err != nil {
			return nil, err
		}
	}
	return config, nil
}

func (f *file) refuseUnknown(prefix string, table map[string]any, known []string) error {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if !slices.Contains(known, key) {
			return fmt.Errorf("%s: unknown key; %s", f.place(prefix+key), keyAdvice(key, known))
		}
	}
	return nil
}

func keyAdvice(key string, known []string) string {
	for _, setting := range settings {
		switch {
		case setting.key == key:
			return "it belongs above the first [[layers]]"
		case setting.flag == key && key != "" && slices.Contains(known, setting.key):
			return fmt.Sprintf("did you mean %q?", setting.key)
		}
	}
	if nearest, near := suggest.Nearest(key, known); near {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "the keys are " + strings.Join(known, ", ")
}

// value turns what TOML gave into a value of the given shape.
func (f *file) value(key string, shape shape, raw any) (any, error) {
	text, isText := raw.(string)
	list, isList := stringList(raw)
	integer, isInteger := raw.(int64)
	_, isBool := raw.(bool)
	switch {
	case shape == tables:
		return f.layers(key, raw)
	case shape == names && isList:
		return list, nil
	case shape == patterns && isList:
		return exclusions(list, f.dir), nil
	case shape == paths && isText:
		return f.resolve(text), nil
	case shape == paths && isList:
		return f.resolve(list...), nil
	case shape == onePath && isText:
		return f.resolve(text)[0], nil
	case shape == size && isInteger:
		return strconv.FormatInt(integer, 10), nil
	case shape == size && isText, shape == word && isText, shape == number && isInteger, shape == toggle && isBool:
		return raw, nil
	}
	return nil, f.mistyped(key, shape)
}

func (f *file) mistyped(key string, shape shape) error {
	wanted := [...]string{
		names:    `a list of strings, such as ["a", "b"]`,
		patterns: `a list of strings, such as ["build/"]`,
		paths:    "a path or a list of paths, in quotes",
		onePath:  "a path, in quotes",
		word:     "a name, in quotes",
		number:   "a whole number, with no quotes",
		size:     `a number of bytes or a size such as "64MiB"`,
		toggle:   "true or false, with no quotes",
		tables:   "a list of tables, each under [[layers]]",
	}
	return fmt.Errorf("%s: must be %s", f.place(key), wanted[shape])
}

func (f *file) resolve(paths ...string) []string {
	resolved := make([]string, len(paths))
	for i, path := range paths {
		if resolved[i] = path; !filepath.IsAbs(path) {
			resolved[i] = filepath.Join(f.dir, path)
		}
	}
	return resolved
}

func stringList(raw any) ([]string, bool) {
	items, ok := raw.([]any)
	list := make([]string, len(items))
	for i := 0; ok && i < len(items); i++ {
		list[i], ok = items[i].(string)
	}
	return list, ok
}

func (f *file) layers(key string, raw any) ([]astgate.Layer, error) {
	items, ok := raw.([]any)
	if !ok {
		return nil, f.mistyped(key, tables)
	}
	layers := make([]astgate.Layer, len(items))
	for i, item := range items {
		table, ok := item.(map[string]any)
		if !ok {
			return nil, f.mistyped(key, tables)
		}
		if err := f.layer(key+"."+strconv.Itoa(i)+".", table, &layers[i]); err != nil {
			return nil, err
		}
	}
	return layers, nil
}

func (f *file) layer(prefix string, table map[string]any, layer *astgate.Layer) error {
	if err := f.refuseUnknown(prefix, table, []string{"name", "paths", "may-import", "pure"}); err != nil {
		return err
	}
	var ok bool
	if layer.Name, _ = table["name"].(string); layer.Name == "" {
		return fmt.Errorf("%s: each layer needs one, in quotes", f.place(prefix+"name"))
	}
	if layer.Paths, ok = stringList(table["paths"]); !ok {
		return f.mistyped(prefix+"paths", names)
	}
	if layer.MayImport, ok = stringList(table["may-import"]); !ok && table["may-import"] != nil {
		return f.mistyped(prefix+"may-import", names)
	}
	if layer.Pure, ok = table["pure"].(bool); !ok && table["pure"] != nil {
		return f.mistyped(prefix+"pure", toggle)
	}
	return nil
}
