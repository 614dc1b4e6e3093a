// Package report writes results, trees and rule pages in the output formats.
package report

import (
	"bufio"
	"fmt"
	"io"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/input/batch"
)

// Options are what formats may need besides the results.
type Options struct {
	Policy astgate.Policy
	Colour bool
	// Version is astgate's.
	Version string
	// Since is the revision that only changes from are checked, or empty.
	Since string
}

// format lays out the results of one run. Any of its parts but result may be missing.
type format struct {
	head string
	// result appends one result, and may append nothing. It is called from many goroutines.
	result func(dst []byte, snippet batch.Snippet, result *astgate.Result) []byte
	// separator stands between results that are not empty.
	separator string
	// hold, if set, takes the results in place of the output, for tail to write.
	hold   func(rendered []byte)
	tail   func(dst []byte, summary *Summary) []byte
	isJSON bool
}

// formats lists the values of --format.
var formats = []struct {
	name string
	make func(Options) (format, error)
}{
	{"text", textFormat},
	{"json", jsonFormat},
	{"jsonl", jsonlFormat},
	{"sarif", sarifFormat},
	{"github", githubFormat},
	{"review", reviewFormat},
	{"prompt", promptFormat},
}

// Formats names the formats, the default first.
func Formats() []string {
	var names []string
	for _, format := range formats {
		names = append(names, format.name)
	}
	return names
}

// Report writes the results of one run. Render may be called from any goroutine; the other methods
// are called by one at a time.
type Report struct {
	out     *bufio.Writer
	format  format
	summary Summary
	written bool
}

// New starts a report in the named format.
func New(out io.Writer, name string, options Options) (*Report, error) {
	for _, known := range formats {
		if known.name != name {
			continue
		}
		format, err := known.make(options)
		if err != nil {
			return nil, err
		}
		report := &Report{out: newBuffer(out), format: format, summary: newSummary(&options)}
		_, err = report.out.WriteString(format.head)
		return report, err
	}
	return nil, fmt.Errorf("unknown format %q", name)
}

func newBuffer(out io.Writer) *bufio.Writer { return bufio.NewWriterSize(out, 64<<10) }

// Render appends a result to dst, for [Report.Write].
func (r *Report) Render(dst []byte, snippet batch.Snippet, result *astgate.Result) ([]byte, Tally) {
	bracket := bracketInText
	if r.format.isJSON {
		bracket = bracketInJSON
	}
	rendered := disarm(r.format.result(dst, snippet, result), len(dst), bracket)
	if r.format.tail == nil {
		return rendered, Tally{verdict: result.Verdict} // no summary will be shown
	}
	return rendered, tallyOf(result)
}

// Write adds a rendered result.
func (r *Report) Write(rendered []byte, tally Tally) error {
	r.summary.add(tally)
	if len(rendered) == 0 {
		return nil
	}
	if r.format.hold != nil {
		r.format.hold(rendered)
		return nil
	}
	if r.written {
		r.out.WriteString(r.format.separator) //nolint:errcheck // the next write gives the same error
	}
	r.written = true
	_, err := r.out.Write(rendered)
	return err
}

// Flush passes on what has been written.
func (r *Report) Flush() error { return r.out.Flush() }

// Close ends the report, and returns the worst verdict in it.
func (r *Report) Close(leftOut batch.LeftOut) (astgate.Verdict, error) {
	r.summary.LeftOut, r.summary.followsResults = leftOut, r.written
	if r.format.tail != nil {
		r.out.Write(r.format.tail(nil, &r.summary)) //nolint:errcheck // Flush gives the same error
	}
	return r.summary.verdict(), r.out.Flush()
}
