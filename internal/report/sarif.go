package report

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/base/termtext"
	"github.com/astgate/astgate/internal/gate/fingerprint"
	"github.com/astgate/astgate/internal/input/batch"
	"github.com/astgate/astgate/internal/rules"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// sarifLog is what all the results of a SARIF log share.
type sarifLog struct {
	workDir string
	rules   []*rules.Rule
	// literal keeps text from being read as a placeholder or a link.
	literal *strings.Replacer
}

// sarifFormat writes a SARIF 2.1.0 log, a result a line.
func sarifFormat(options Options) (format, error) {
	log := &sarifLog{
		workDir: workDir(), rules: append(rules.All(), notCheckedRule()),
		literal: strings.NewReplacer("{", "{{", "}", "}}", "](", "] ("),
	}
	var results sarifResults
	driver, err := sarifDriver(options.Version, log.rules)
	return format{
		head: `{"$schema":"` + sarifSchema + `","version":"2.1.0","runs":[{"tool":{"driver":` + string(driver) +
			`},"columnKind":"unicodeCodePoints","newlineSequences":["\r\n","\n","\r"],"results":[`,
		result: func(dst []byte, snippet batch.Snippet, result *astgate.Result) []byte {
			w := sarifWriter{sarifLog: log, out: dst, site: siteOf(log.workDir, &snippet, result)}
			w.results(result)
			return w.out
		},
		hold: results.hold,
		tail: func(dst []byte, summary *Summary) []byte {
			dst, leftOut := results.appendKept(dst)
			return appendSARIFTail(dst, summary, leftOut)
		},
		isJSON: true,
	}, err
}

func appendSARIFTail(dst []byte, summary *Summary, leftOut string) []byte {
	type notification struct{ level, text string }
	var notifications []notification
	if summary.Error > 0 {
		text := termtext.Plural(summary.Error, "snippet") + " could not be checked; see the results of the rule " + notChecked + "."
		notifications = append(notifications, notification{"error", text})
	}
	if leftOut != "" {
		notifications = append(notifications, notification{"warning", leftOut})
	}
	dst = strconv.AppendBool(append(dst, "\n],\"invocations\":[{\"executionSuccessful\":"...), summary.Error == 0)
	if len(notifications) > 0 {
		dst = appendList(dst, `,"toolExecutionNotifications":`, notifications, func(dst []byte, n *notification) []byte {
			return append(appendText(appendText(dst, `{"level":`, n.level), `,"message":{"text":`, n.text), "}}"...)
		})
	}
	return append(dst, "}]}]}\n"...)
}

// sarifWriter writes the results for one snippet.
type sarifWriter struct {
	*sarifLog
	out  []byte
	site site
	seen rankCounts
}

func (w *sarifWriter) results(result *astgate.Result) {
	// GitHub shows no notification beside the code, so what could not be read is a result.
	if err := result.Error; err != nil {
		w.out = w.appendResult(w.out, &astgate.Finding{
			Rule: notChecked, Severity: astgate.SeverityError, Message: "Not checked: " + err.Message,
			Cell: err.Cell, Line: err.Line, Column: err.Column,
		}, notChecked, "")
	}
	open, waived := fingerprint.Of(result)
	for i := range result.Findings {
		w.out = w.appendResult(w.out, &result.Findings[i], open[i].String(), "")
	}
	for i := range result.Waived {
		w.out = w.appendResult(w.out, &result.Waived[i].Finding, waived[i].String(), result.Waived[i].Reason)
	}
}

// appendResult appends a line for [sarifResults.hold]: a finding, which was waived if there is a reason.
func (w *sarifWriter) appendResult(dst []byte, finding *astgate.Finding, identity, reason string) []byte {
	rank := rankError
	if reason != "" {
		rank = rankWaived
	} else if finding.Severity == astgate.SeverityWarning {
		rank = rankWarning
	}
	if !w.seen.add(rank) {
		return append(dst, rank, '\n') // it is only counted
	}
	site, at := w.site.follow(regionOf(finding))
	dst = appendText(append(dst, rank), `{"ruleId":`, finding.Rule)
	dst = appendInt(dst, `,"ruleIndex":`, slices.IndexFunc(w.rules, func(rule *rules.Rule) bool { return rule.ID == finding.Rule }))
	dst = appendText(dst, `,"level":`, string(finding.Severity))
	dst = w.appendMessage(dst, append([]string{site.label(at) + finding.Message}, advice(finding)...)...)
	dst = append(site.appendOpenLocation(append(dst, `,"locations":[`...), at), "}]"...)
	// GitHub matches alerts by this key alone.
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%q%s", site.file, site.record, identity))
	dst = fmt.Appendf(dst, `,"partialFingerprints":{"primaryLocationLineHash":"%x"}`, sum[:20])
	if len(finding.Flow) > 0 {
		dst = append(appendList(dst, `,"codeFlows":[{"threadFlows":[{"locations":`, finding.Flow, w.appendStep), "}]}]"...)
	}
	if reason != "" {
		dst = append(appendText(dst, `,"suppressions":[{"kind":"external","status":"accepted","justification":`, reason), "}]"...)
	}
	return append(dst, "}\n"...)
}

func (w *sarifWriter) appendStep(dst []byte, step *astgate.Step) []byte {
	site, at := w.site.follow(region{cell: step.Cell, line: step.Line, column: step.Column})
	dst = site.appendOpenLocation(append(dst, `{"location":`...), at)
	return append(w.appendMessage(dst, site.label(at)+step.Note), "}}"...)
}

func (w *sarifWriter) appendMessage(dst []byte, lines ...string) []byte {
	const longestLine = 2000
	for i, line := range lines {
		lines[i] = w.literal.Replace(termtext.Escape(termtext.Shorten(line, longestLine)))
	}
	return append(appendText(dst, `,"message":{"text":`, strings.Join(lines, "\n")), '}')
}

// appendOpenLocation leaves the closing brace to the caller.
func (s site) appendOpenLocation(dst []byte, at region) []byte {
	at = s.inFile(at)
	dst = appendText(dst, `{"physicalLocation":{"artifactLocation":{"uri":`, uriOf(s.file))
	dst = appendIntIfSet(appendInt(dst, `},"region":{"startLine":`, at.line), `,"startColumn":`, at.column)
	dst = append(appendIntIfSet(appendIntIfSet(dst, `,"endLine":`, at.endLine), `,"endColumn":`, at.endColumn), "}}"...)
	if s.record != "" {
		dst = append(appendText(dst, `,"logicalLocations":[{"kind":"object","name":`, s.record), "}]"...)
	}
	return dst
}

func uriOf(file string) string {
	switch {
	case file == "":
		return "stdin" // GitHub refuses a log in which a result has no file
	case filepath.IsAbs(file):
		return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(file, "/")}).String()
	}
	// A colon would make the start of the path a scheme.
	return strings.ReplaceAll((&url.URL{Path: file}).EscapedPath(), ":", "%3A")
}
