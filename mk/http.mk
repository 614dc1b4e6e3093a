.PHONY: bench-http
bench-http: build ## Requests a second and latency of /v1/check beside /healthz, on loopback
	$(GO) run ./internal/tools/httpload -snippets "$(SNIPPETS)" bin/astgate
