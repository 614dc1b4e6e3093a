.PHONY: picture
picture: build ## Remake the README's picture from the real UI
	cd examples && $(GO) run ../internal/tools/picture -width 112 -height 39 -await INVALID -keys nn \
		../docs/ui.svg ../bin/astgate tui --isolated --allow sqlite3,openai reply.md
