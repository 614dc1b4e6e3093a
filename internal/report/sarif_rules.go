package report

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/astgate/astgate/internal/rules"
)

// notChecked stands for a rule where a format has no other place for the verdict error.
const notChecked = "not-checked"

func notCheckedRule() *rules.Rule {
	return &rules.Rule{
		ID: notChecked, Group: "input",
		Summary: "Text that could not be fully checked.",
		Details: "The file could not be read, is not valid Python, holds no Python, or is past a limit.",
		Why:     "What was not fully read is never valid: the unread part may do anything.",
		Fix:     "Mend what the message names, and check again.",
	}
}

type sarifText struct {
	Text     string `json:"text"`
	Markdown string `json:"markdown,omitempty"`
}

type sarifRule struct {
	ID      string    `json:"id"`
	Short   sarifText `json:"shortDescription"`
	Full    sarifText `json:"fullDescription"`
	Help    sarifText `json:"help"`
	Default struct {
		Level string `json:"level"`
	} `json:"defaultConfiguration"`
	Properties struct {
		Tags []string `json:"tags"`
		// SecuritySeverity is on GitHub's scale, where 7 is high and 4 medium.
		SecuritySeverity string `json:"security-severity,omitempty"`
	} `json:"properties"`
}

func sarifDriver(version string, all []*rules.Rule) ([]byte, error) {
	driver := struct {
		Name    string      `json:"name"`
		Version string      `json:"version,omitempty"`
		Rules   []sarifRule `json:"rules"`
	}{Name: "astgate", Version: version}
	for _, rule := range all {
		driver.Rules = append(driver.Rules, sarifRuleOf(rule))
	}
	return json.Marshal(driver)
}

func sarifRuleOf(rule *rules.Rule) sarifRule {
	page := RulePage(rule)
	described := sarifRule{
		ID: rule.ID, Short: sarifText{Text: rule.Summary}, Full: sarifText{Text: rule.Summary + " " + rule.Why},
		Help: sarifText{Text: page, Markdown: page},
	}
	described.Default.Level = severity(rule)
	tags := []string{rule.Group}
	for _, id := range rule.CWE {
		tags = append(tags, fmt.Sprintf("external/cwe/cwe-%03d", id))
	}
	if id, _, _ := strings.Cut(rule.OWASP, " "); id != "" {
		tags = append(tags, "external/owasp/"+strings.ToLower(id))
	}
	// A misplaced or invented thing has a CWE too, but is no security alert.
	if len(tags) > 1 && rules.ReviewStage(rule.ID) == rules.StageRest {
		tags, described.Properties.SecuritySeverity = append(tags, "security"), "8.0"
		if rule.Warning {
			described.Properties.SecuritySeverity = "5.0"
		}
	}
	described.Properties.Tags = tags
	return described
}
