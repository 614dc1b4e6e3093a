package shell

import (
	"path"
	"slices"
	"strings"
)

// file is what the text writes to one path, from one truncation to the next.
type file struct {
	path     string
	pieces   []stream
	appended bool
	// python and requirements say that a later command uses it as such, whatever its name.
	python, requirements bool
	// isRun says that a later command runs it as a script.
	isRun bool
	// resumes holds the indexes of the pieces before which something else may have changed the file.
	resumes []int
	// patches is how many the text had applied at the last piece.
	patches int
}

func (f *file) isPython() bool {
	start := f.pieces[0].Value
	return f.python || isPythonPath(f.path) || strings.HasPrefix(start, "#!") && strings.Contains(start[:min(lineEnd(start, 0), 100)], "python")
}

func isPythonPath(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".py" || extension == ".pyw"
}

// IsRequirementsPath reports whether a file is named as pip's lists are: requirements-dev.txt, requirements/base.in.
func IsRequirementsPath(name string) bool {
	name = strings.ToLower(name)
	return listed(".txt .in", path.Ext(name)) && (strings.Contains(path.Base(name), "requirements") || path.Base(path.Dir(name)) == "requirements")
}

func (r *reader) write(target word, text stream, appends bool) {
	name := r.resolved(target.Value)
	if isStream(name) {
		return
	}
	// A download that is saved can be looked at before it is run.
	text.downloaded = false
	f := r.files[name]
	if f == nil || !appends {
		f = &file{path: name, appended: appends}
		r.files[name], r.written = f, append(r.written, f)
	} else if isPythonPath(name) && r.mayHaveChanged(f) {
		f.resumes = append(f.resumes, len(f.pieces))
	}
	f.pieces, f.patches, r.namesakes[path.Base(name)] = append(f.pieces, text), r.patches, f
}

// mayHaveChanged reports whether a patch has come since a file's last piece, or a write by what may be its other path.
func (r *reader) mayHaveChanged(f *file) bool {
	return f.patches != r.patches || path.IsAbs(r.namesakes[path.Base(f.path)].path) != path.IsAbs(f.path)
}

// contents gives what is read from a path, if the text itself put it there.
func (r *reader) contents(source word, runs bool) stream {
	if source.piped != nil {
		return *source.piped
	}
	if written := r.files[r.resolved(source.Value)]; written != nil && r.spend(len(written.pieces)) {
		if text := r.joined(written.pieces...); strings.Trim(text.Value, Unknown) != "" {
			written.isRun = written.isRun || runs
			return text
		}
	}
	return stream{}
}

// markPython notes that Python runs a file, and reports whether the text wrote that file.
func (r *reader) markPython(script word) bool {
	written := r.files[r.resolved(script.Value)]
	if written != nil {
		written.python = true
	}
	return written != nil
}

func (r *reader) readWrittenFiles() {
	for _, f := range r.written {
		switch {
		case f.isPython():
			start := 0
			for _, end := range append(f.resumes, len(f.pieces)) {
				text := r.joined(f.pieces[start:end]...).Text
				r.addCode(Code{Text: text, Kind: File, Path: strings.ReplaceAll(f.path, Unknown, "*"), Appended: f.appended || start > 0})
				start = end
			}
		case f.requirements || IsRequirementsPath(f.path):
			r.requirements(r.joined(f.pieces...).Text)
		case !f.isRun && slices.ContainsFunc(f.pieces, mentionsPython):
			r.found.Written = append(r.found.Written, Code{Text: r.joined(f.pieces...).filledWith("$_"), Kind: File, Path: f.path})
		}
	}
}

func mentionsPython(s stream) bool { return strings.Contains(strings.ToLower(s.Value), "py") }

// print gives the output of the programs that only pass text on.
func (r *reader) print(c *call) stream {
	switch {
	case c.role == echo:
		line := joinWords(c.operands)
		if c.has("-e") {
			line.Text = withEscapes(line.Text)
		}
		if c.has("-n") {
			return line.stream()
		}
		return r.joined(line.stream(), stream{Text: standingAt("\n", max(c.at.Start, c.at.End-1))})
	case c.role == printf:
		return r.formatted(c)
	case c.role == tee:
		targets := c.operands
		if c.style == powerShell && len(targets) > 1 {
			targets, c.in = targets[:1], targets[1].stream()
		}
		for _, text := range c.values(c.code) {
			c.in = text.stream()
		}
		for _, target := range targets {
			r.write(target, c.in, c.has("-a --append -append") || c.name == "add-content")
		}
		return c.in
	case len(c.operands) == 0:
		return c.in
	}
	parts := make([]stream, len(c.operands))
	for i, source := range c.operands {
		if parts[i] = r.contents(source, false); source.Value == "-" {
			parts[i] = c.in
		}
	}
	return r.joined(parts...)
}

// formatted gives what printf prints. Any directive but %s, %b, %d and %% gives Unknown.
func (r *reader) formatted(c *call) stream {
	if len(c.operands) == 0 {
		return stream{}
	}
	format, values := withEscapes(c.operands[0].Text), c.operands[1:]
	var out builder
	for again := true; again && r.spend(len(format.Value)); {
		before := len(values)
		for i := 0; i < len(format.Value); i++ {
			if format.Value[i] != '%' || i+1 == len(format.Value) {
				out.add(format.slice(i, i+1))
				continue
			}
			i++
			var value Text
			if format.Value[i] != '%' && len(values) > 0 {
				value, values = values[0].Text, values[1:]
			}
			switch format.Value[i] {
			case '%':
				out.add(format.slice(i, i+1))
			case 's', 'd':
				out.add(value)
			case 'b':
				out.add(withEscapes(value))
			default:
				out.add(standingAt(Unknown, format.Offset(i)))
			}
		}
		again = len(values) > 0 && len(values) < before
	}
	return stream{Text: out.text(), downloaded: joinWords(c.operands).downloaded}
}
