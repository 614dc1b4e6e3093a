package charset

import (
	"compress/gzip"
	_ "embed" // for the names
	"fmt"
	"io"
	"sort"
	"strconv"
	"strings"
	"sync"
)

// numberedName is a range of characters that are each named by a prefix and their code point.
type numberedName struct {
	prefix string
	runeRange
}

//go:embed names.gz
var packedNames string

// listedNames holds sorted lines of a name or alias, a tab and a hexadecimal code point.
var listedNames = sync.OnceValue(func() string {
	var text strings.Builder
	reader, err := gzip.NewReader(strings.NewReader(packedNames))
	if err == nil {
		_, err = io.Copy(&text, reader)
	}
	if err != nil {
		panic(fmt.Sprintf("charset: the embedded names are damaged: %v", err))
	}
	return text.String()
})

// Lookup returns the character that \N{name} stands for. Case does not matter.
func Lookup(name string) (rune, bool) {
	if strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > 'z' }) {
		return 0, false
	}
	name = strings.ToUpper(name)
	for _, numbered := range numberedNames {
		if digits, ok := strings.CutPrefix(name, numbered.prefix); ok {
			if r := parseHex(digits); numbered.first <= r && r <= numbered.last && digits == fmt.Sprintf("%04X", r) {
				return r, true
			}
		}
	}
	text, key := listedNames(), name+"\t"
	lineAt := func(offset int) string { return text[strings.LastIndexByte(text[:offset], '\n')+1:] }
	offset := sort.Search(len(text), func(offset int) bool { return lineAt(offset) >= key })
	rest, ok := strings.CutPrefix(text[offset:], key)
	if !ok {
		return 0, false
	}
	digits, _, _ := strings.Cut(rest, "\n")
	return parseHex(digits), true
}

func parseHex(digits string) rune {
	code, err := strconv.ParseInt(digits, 16, 32)
	if err != nil {
		return -1
	}
	return rune(code)
}
