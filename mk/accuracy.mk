CASES ?= testdata/cases

.PHONY: accuracy
accuracy: build ## precision, recall and F1 for each rule; CASES=, RULE= and FLAGS= name other cases
	go run ./internal/tools/accuracy -rule '$(RULE)' -flags '$(FLAGS)' $(CASES)
