package serve

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
)

// ReadToken returns the token in a file or, with no file named, in ASTGATE_TOKEN. It is never a
// flag's value, which other users could read. It is empty only if neither is given.
func ReadToken(file string) (string, error) {
	token, origin := os.Getenv("ASTGATE_TOKEN"), "ASTGATE_TOKEN"
	if file != "" {
		content, err := os.ReadFile(file)
		if err != nil {
			return "", fmt.Errorf("cannot read the token: %w", err)
		}
		token, origin = string(content), file
	} else if token == "" {
		return "", nil
	}
	token = strings.TrimSpace(token)
	if token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", errors.New(origin + " must hold one token, in printable ASCII with no spaces")
	}
	return token, nil
}

// hasToken compares digests, so that its time tells neither the token nor its length.
func hasToken(r *http.Request, token string) bool {
	scheme, sent, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	got, want := sha256.Sum256([]byte(strings.TrimSpace(sent))), sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}

// mayBeFromWebPage guards a loopback server from the pages in its user's browser. A browser names
// the page's origin in every POST, and a page whose own name has been pointed at 127.0.0.1 still
// sends that name as the host.
func mayBeFromWebPage(r *http.Request) bool {
	if r.Header.Get("Origin") != "" {
		return true
	}
	host := (&url.URL{Host: r.Host}).Hostname()
	if _, err := netip.ParseAddr(host); err == nil {
		return false
	}
	return host != "" && !strings.EqualFold(strings.TrimSuffix(host, "."), "localhost")
}
