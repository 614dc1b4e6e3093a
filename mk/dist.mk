PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64

.PHONY: dist

dist:
	GO="$(GO)" bash scripts/dist $(PLATFORMS)
