// Package standin recognises text that stands where a real value belongs, such as "your-api-key".
package standin

import (
	"slices"
	"strings"
	"unicode"
)

var (
	// valueNouns name what a reader is asked to fill in.
	valueNouns = []string{
		"key", "apikey", "token", "secret", "password", "pass", "username", "user", "name", "id", "sid", "email", "mail", "account",
		"domain", "host", "hostname", "server", "url", "uri", "endpoint", "address", "ip", "port", "region", "bucket", "project",
		"database", "db", "dbname", "table", "collection", "schema", "string", "queue", "topic", "index", "model", "app", "api", "org",
		"repo", "website", "site", "number", "path", "file", "filename", "folder", "directory", "dir", "data", "dataset", "image",
		"video", "audio", "document", "script", "module", "column", "csv", "txt", "json", "xlsx", "pdf", "png", "jpg", "py", "here",
	}
	credentials = []string{"token", "password", "secret", "username", "apikey"}
	// keyKinds tell <api key> from a language model's <pad token>.
	keyKinds = []string{"api", "access", "secret", "auth", "bot", "client", "account", "project", "bucket", "insert", "enter", "path"}
)

// Is reports whether text is certain to be a stand-in, whatever it is given to.
func Is(text string) bool {
	const shortest, longest = 6, 160
	if text = strings.TrimPrefix(text, "Bearer "); len(text) < shortest || len(text) > longest || !hasMark(text) {
		return false
	}
	words, lower := Words(text), strings.ToLower(strings.ReplaceAll(text, `\`, "/"))
	if len(words) == 0 {
		return false
	}
	first, last := words[0], words[len(words)-1]
	isNamed := slices.Contains(valueNouns, last)
	switch {
	case isBracketed(text):
		return first == "your" || isNamed && len(words) > 1 && slices.Contains(keyKinds, first) ||
			len(words) == 1 && slices.Contains(credentials, first)
	case strings.ContainsFunc(text, unicode.IsSpace):
		// Any longer phrase is a message, and so is one that ends in punctuation.
		return len(words) <= 5 && first == "your" && strings.HasSuffix(lower, last) &&
			(last == "here" || last == "key" || last == "token") && !slices.Contains(words, "is")
	case strings.HasPrefix(lower, "path/to/"), strings.Contains(lower, "/path/to/"), strings.HasPrefix(lower, "path_to_"):
		return true
	case len(words) > 1 && last == "here":
		return slices.Contains(valueNouns, words[len(words)-2])
	}
	switch strings.Join(words, "") {
	case "changeme", "replaceme":
		return true
	}
	return strings.HasPrefix(lower, "sk-") && strings.Trim(lower[3:], "x.") == "" || namesYours(words)
}

// hasMark is the quick test that nearly every string fails.
func hasMark(text string) bool {
	if text[0] == '<' || strings.HasPrefix(text, "sk-") {
		return true
	}
	if strings.IndexByte(text, ' ') >= 0 {
		// A phrase is a stand-in only if its first word is "your".
		start := strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
		return start != "" && start[0]|0x20 == 'y'
	}
	const lowerCase = 0x20202020
	var window uint32
	for i := range len(text) {
		switch window = window<<8 | uint32(text[i]); window | lowerCase {
		case 'y'<<24 | 'o'<<16 | 'u'<<8 | 'r', 'p'<<24 | 'a'<<16 | 't'<<8 | 'h', 'h'<<24 | 'e'<<16 | 'r'<<8 | 'e':
			return true
		}
	}
	// The end of "change me" or "replace_me", but not of "name".
	return strings.EqualFold(text[len(text)-2:], "me") && (text[len(text)-3]|0x20 == 'e' || !unicode.IsLetter(rune(text[len(text)-3])))
}

// isBracketed reports whether text is a few words in angle brackets, with nothing else that markup has.
func isBracketed(text string) bool {
	inner, opens := strings.CutPrefix(text, "<")
	inner, closes := strings.CutSuffix(inner, ">")
	return opens && closes && !strings.ContainsAny(inner, `<>="'|:%{`) && !strings.HasPrefix(inner, "/")
}

// namesYours finds your_api_key and yourpassword, but not your_turn.
func namesYours(words []string) bool {
	at := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "your") })
	return at >= 0 && slices.ContainsFunc(words[at:], func(word string) bool {
		return slices.Contains(valueNouns, strings.TrimPrefix(word, "your"))
	})
}

var (
	hintMarks = []string{"your", "xxx", "***", "...", "…", "placeholder", "changeme", "example", "${", "{{", "%s", "%(", "{}", "n/a", "needed"}
	hintWords = []string{"here", "insert", "enter", "replace", "change", "todo", "dummy", "fake", "sample", "redacted", "none", "null", "empty"}
)

// MayBe is the wider test for text that is given as a secret, where a hint is enough: no real one says "example".
func MayBe(text string) bool {
	if text == "" || strings.ContainsAny(text[:1], "<[{") && strings.ContainsAny(text[len(text)-1:], ">]}") {
		return true
	}
	lower := strings.ToLower(text)
	return Is(text) || slices.ContainsFunc(hintMarks, func(mark string) bool { return strings.Contains(lower, mark) }) ||
		slices.ContainsFunc(Words(text), func(word string) bool { return slices.Contains(hintWords, word) })
}

// Words splits snake_case, camelCase and kebab-case into lower-case words.
func Words(text string) []string {
	var spaced strings.Builder
	spaced.Grow(len(text) + len(text)/4)
	previous := ' '
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}
