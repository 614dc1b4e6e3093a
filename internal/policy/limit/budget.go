package limit

import (
	"fmt"
	"math"
)

// Resource is something that checking a snippet uses up.
type Resource uint8

// The resources, in the order of the stages that draw on them.
const (
	// Lines counts the lines that are held apart, to tell code from prose or to apply an edit.
	Lines Resource = iota
	// Tokens counts the parser's work, attempts that failed included.
	Tokens
	// Nodes counts the syntax that is held at one time.
	Nodes
	// NameSteps and FlowSteps count the work of resolving names and of following data.
	NameSteps
	FlowSteps
	// LongUses counts the bytes of very long names and strings, which are read again at each use.
	LongUses
	Findings
	Effects
	// Output counts the text of findings and effects, and TreeText the long names in a tree, both by [Written].
	Output
	TreeText
	// Memory counts bytes that are held, by estimate. The resources above draw on it too, since a text could use much of each.
	Memory
	resources
)

// allowances gives what a snippet of 1 MiB and one of 16 MiB may use. docs/limits.md repeats them.
var allowances = [resources]struct {
	unit string
	curve
	// bytesEach is what one unit draws on [Memory].
	bytesEach int64
}{
	Lines:     {"lines", curve{1_100_000, 3_000_000}, 0},
	Tokens:    {"tokens read", curve{20_000_000, 40_000_000}, 0},
	Nodes:     {"syntax nodes", curve{1_100_000, 6_000_000}, 128},
	NameSteps: {"steps to resolve its names", curve{30_000_000, 100_000_000}, 0},
	FlowSteps: {"steps to follow its data", curve{70_000_000, 200_000_000}, 0},
	LongUses:  {"bytes in uses of very long names and strings", curve{400 << 20, 1 << 30}, 0},
	Findings:  {"findings", curve{140_000, 300_000}, 600},
	Effects:   {"effects", curve{100_000, 300_000}, 500},
	Output:    {"bytes of output", curve{24 << 20, 96 << 20}, 1},
	TreeText:  {"bytes of output in the tree", curve{24 << 20, 96 << 20}, 2},
	Memory:    {"bytes of memory", mostMemory, 0},
}

// Budget is what one snippet may use, over all its programs and all stages. A stage draws before it
// works, and stops when it is refused; the snippet's verdict is then an error, with what was found so far.
// A Budget is for one goroutine.
type Budget struct {
	spent, allowed [resources]int64
	size, maxSize  int
	// err tells of the first resource that ran out.
	err         error
	windingDown bool
	// suggesting is what [Budget.MaySuggest] has drawn.
	suggesting int64
}

// NewBudget gives the budget for size bytes of text. A maxSize above [DefaultSize] raises it in proportion.
func NewBudget(size, maxSize int) *Budget {
	b := &Budget{maxSize: max(maxSize, DefaultSize)}
	b.Extend(size)
	return b
}

// NewBudgetBeside is for a file of a project or an environment, which is read while a snippet is held. It may be that
// snippet again, so a large one gets only a third of the memory. Real code needs less, as no rule runs on it.
func NewBudgetBeside(size int) *Budget {
	b := NewBudget(size, DefaultSize)
	b.allowed[Memory] = min(b.allowed[Memory], max(b.allowed[Memory], mostMemory.atOneMiB)/3)
	const bytesPerNode = 200 // with its scopes, which are built in one go
	b.allowed[Nodes] = min(b.allowed[Nodes], b.allowed[Memory]/bytesPerNode)
	return b
}

// Extend allows for more text that the snippet brings in, such as the file that a diff edits.
func (b *Budget) Extend(size int) {
	if b.err != nil {
		return
	}
	b.size = min(b.size+size, b.maxSize)
	for r := range resources {
		b.allowed[r] = allowances[r].at(b.size, b.maxSize)
	}
}

// Spend draws an amount, and reports whether there was that much.
func (b *Budget) Spend(r Resource, amount int) bool {
	if b.spent[r] += int64(amount); b.Exceeded(r) {
		b.refuse(r)
		return false
	}
	if bytes := allowances[r].bytesEach; bytes > 0 {
		if b.spent[Memory] += bytes * int64(amount); b.Exceeded(Memory) {
			b.refuse(Memory)
		}
	}
	return true
}

// MaySuggest draws on the work allowed for "did you mean", in letters compared. A finding does without one, so
// running out is no error.
func (b *Budget) MaySuggest(letters int) bool {
	const most = 400_000_000
	b.suggesting += int64(letters)
	return b.suggesting <= most
}

// SpendText draws on [Output].
func (b *Budget) SpendText(texts ...string) bool { return b.Spend(Output, Written(texts...)) }

// Written is about how many bytes texts take once they are escaped.
func Written(texts ...string) (size int) {
	const escapeLength = len(`\u0000`)
	for _, text := range texts {
		size += len(text)
		for i := range len(text) {
			if text[i] < ' ' {
				size += escapeLength - 1
			}
		}
	}
	return size
}

// Left is how much of a resource may still be drawn.
func (b *Budget) Left(r Resource) int {
	return int(min(max(b.allowed[r]-b.spent[r], 0), math.MaxInt32))
}

// Exceeded reports whether a draw on a resource was refused.
func (b *Budget) Exceeded(r Resource) bool { return b.spent[r] > b.allowed[r] }

// Err names the first limit that was passed, or is nil.
func (b *Budget) Err() error { return b.err }

func (b *Budget) refuse(r Resource) {
	if b.err == nil {
		b.err = fmt.Errorf("past the limit of %d %s for a text of this size; split it, or raise the limit with --max-size",
			b.allowed[r], allowances[r].unit)
	}
	if r == Memory && !b.windingDown {
		b.windDown()
	}
	// Each further step could read or copy a long text again.
	if r == LongUses || r == Output {
		b.stop(NameSteps)
		b.stop(FlowSteps)
	}
}

// windDown leaves so little of the other resources that each stage soon stops, yet the first findings are listed.
func (b *Budget) windDown() {
	const share = 200
	b.windingDown = true
	for r := range Memory {
		b.allowed[r] = min(b.allowed[r], b.spent[r]+b.allowed[r]/share)
	}
	// Each step of following data may take more memory.
	b.stop(FlowSteps)
}

func (b *Budget) stop(r Resource) { b.allowed[r] = min(b.allowed[r], b.spent[r]) }
