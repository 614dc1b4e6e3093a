package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"slices"
	"text/tabwriter"
)

// mark is a rule firing on a line, or with line 0 anywhere in a file.
type mark struct {
	Rule string `json:"rule"`
	Line int    `json:"line"`
}

type labelled struct {
	path string
	want []mark
}

type tally struct{ found, falseAlarms, missed int }

type scorer struct {
	binary, rule, flags string

	cases   int
	tallies map[string]*tally
	// faults describes each miss, false alarm and case that could not be checked.
	faults []string
}

func (s *scorer) score(source, folder string, flags []string, cases []labelled, byLine bool) error {
	if len(cases) == 0 {
		return nil
	}
	args := slices.Concat([]string{"check", "--format", "jsonl"}, flags, []string{"--"})
	for _, c := range cases {
		args = append(args, c.path)
	}
	var stdout, stderr bytes.Buffer
	command := exec.Command(s.binary, args...)
	command.Dir, command.Stdout, command.Stderr = folder, &stdout, &stderr
	// Findings give a failing status too, so only a missing result is a failure.
	status := command.Run()

	results := json.NewDecoder(&stdout)
	for _, c := range cases {
		var result struct {
			Findings []mark                    `json:"findings"`
			Error    *struct{ Message string } `json:"error"`
		}
		if results.Decode(&result) != nil {
			return fmt.Errorf("%s: no result for %s: %s (%w)", source, c.path, bytes.TrimSpace(stderr.Bytes()), status)
		}
		if result.Error != nil {
			s.faults = append(s.faults, fmt.Sprintf("%s: %s: not checked: %s", source, c.path, result.Error.Message))
		}
		if !byLine {
			for i := range result.Findings {
				result.Findings[i].Line = 0
			}
		}
		s.compare(source+": "+c.path, c.want, result.Findings)
	}
	return nil
}

func (s *scorer) compare(name string, want, got []mark) {
	s.cases++
	for _, m := range want {
		if slices.Contains(got, m) {
			s.tally(m.Rule).found++
		} else {
			s.tally(m.Rule).missed++
			s.faults = append(s.faults, fmt.Sprintf("%s: missed %s", name, m))
		}
	}
	for i, m := range got {
		if !slices.Contains(want, m) && !slices.Contains(got[:i], m) {
			s.tally(m.Rule).falseAlarms++
			s.faults = append(s.faults, fmt.Sprintf("%s: false alarm %s", name, m))
		}
	}
}

func (m mark) String() string {
	if m.Line == 0 {
		return m.Rule
	}
	return fmt.Sprintf("%s on line %d", m.Rule, m.Line)
}

func (s *scorer) tally(rule string) *tally {
	if s.tallies == nil {
		s.tallies = map[string]*tally{}
	}
	if s.tallies[rule] == nil {
		s.tallies[rule] = &tally{}
	}
	return s.tallies[rule]
}

func (s *scorer) print(w io.Writer) {
	for _, fault := range s.faults {
		fmt.Fprintln(w, fault)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "rule\tfound\tfalse alarms\tmissed\tprecision\trecall\tF1")
	for _, rule := range slices.Sorted(maps.Keys(s.tallies)) {
		t := s.tallies[rule]
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%s\t%s\t%s\n", rule, t.found, t.falseAlarms, t.missed,
			share(t.found, t.falseAlarms), share(t.found, t.missed), share(2*t.found, t.falseAlarms+t.missed))
	}
	table.Flush()
	fmt.Fprintf(w, "%d cases\n", s.cases)
}

func share(right, wrong int) string {
	if right+wrong == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f", float64(right)/float64(right+wrong))
}
