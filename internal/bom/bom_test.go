package bom

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestDecode(t *testing.T) {
	for data, want := range map[string]string{
		"":                         "",
		"é\xff":                    "é\xff",
		"\xef\xbb":                 "\xef\xbb",
		"\xef\xbb\xbfé":            "é",
		"\xff\xfe\xe9\x00":         "é",
		"\xfe\xff\xd8\x3d\xde\x00": "😀",
	} {
		assert.Equal(t, want, string(Decode([]byte(data))))
	}
}
