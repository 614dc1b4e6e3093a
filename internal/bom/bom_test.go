package bom

import (
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
)

func TestDecode(t *testing.T) {
	for data, want := range map[string]string{
		"":                              "",
		"é\xff":                         "é\xff",
		"\xef\xbb":                      "\xef\xbb",
		"\xef\xbb\xbfé":                 "é",
		"\xff\xfe\xe9\x00":              "é",
		"\xfe\xff\xd8\x3d\xde\x00":      "😀",
		"\xff\xfe":                      "",
		"\xff\xfe\xfd\xff":              "\ufffd",
		"\xff\xfea\x00b":                "a\xff",
		"\xfe\xff\xd8\x3d":              "\xff",
		"\xfe\xff\xd8\x3d\x00a\xde\x00": "\xffa\xff",
	} {
		assert.Equal(t, want, string(Decode([]byte(data))))
		assert.NoError(t, iotest.TestReader(NewReader(iotest.OneByteReader(strings.NewReader(data))), []byte(want)))
	}
}
