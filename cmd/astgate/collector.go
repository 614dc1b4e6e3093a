package main

import "os"

// ballast raises the heap at which collection starts. Snippets leave little alive, so by default the
// collector would run every few megabytes. It is never touched, so it takes no real memory itself.
var ballast []byte

func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 24<<20)
	}
}
