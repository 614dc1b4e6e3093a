package bytescan

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEveryByteAtEveryPlace(t *testing.T) {
	for _, scan := range []struct {
		end    func(string, int) int
		run    *regexp.Regexp
		filler string
	}{
		{SpacesEnd, regexp.MustCompile(`^ *`), " "},
		{LineEnd, regexp.MustCompile(`^[^\n\r]*`), " "},
		{NameEnd, regexp.MustCompile(`^\w*`), "z"},
		{PythonTextEnd, regexp.MustCompile(`^[^'"\\{}\n\r]*`), "|"},
		{JSONTextEnd, regexp.MustCompile(`^[ !#-\[\]-~]*`), "~"},
	} {
		for c := range 256 {
			for before := range 19 {
				text := "\x00" + strings.Repeat(scan.filler, before) + string([]byte{byte(c)}) + strings.Repeat(scan.filler, 18-before)
				require.Equal(t, 1+len(scan.run.FindString(text[1:])), scan.end(text, 1), "%q", text)
			}
		}
	}
}

func TestTheLastDotIsFoundBesideEveryByte(t *testing.T) {
	for c := range 256 {
		for at := range 19 {
			for _, filler := range []string{"a", "."} {
				text := strings.Repeat(filler, at) + string([]byte{byte(c)}) + strings.Repeat("a", 18-at)
				require.Equal(t, strings.LastIndexByte(text, '.'), LastDot(text), "%q", text)
			}
		}
	}
}
