package main

import (
	_ "embed"
	"fmt"
	"net/http"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/astgate/astgate/internal/jsontext"
)

//go:embed snippets.txtar
var snippets []byte

func healthCalls(url string) []call {
	return []call{{method: http.MethodGet, url: url + "/healthz", status: http.StatusOK}}
}

func checkCalls(url string) []call {
	var calls []call
	for _, file := range txtar.Parse(snippets).Files {
		verdict, name, _ := strings.Cut(file.Name, "/")
		c := call{name: name, method: http.MethodPost, url: url + "/v1/check", status: http.StatusBadRequest}
		c.body = append(jsontext.AppendString([]byte(`{"code":`), string(file.Data)), '}')
		c.want = fmt.Appendf(nil, `"verdict":%q`, verdict)
		if verdict == "valid" {
			c.status = http.StatusOK
		}
		calls = append(calls, c)
	}
	return calls
}
