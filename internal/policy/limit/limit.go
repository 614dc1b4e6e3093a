// Package limit holds the bounds of a policy, the budget that each stage of a check draws on, and the cost by which
// batches and the server admit work.
package limit

const (
	// DefaultLoopDepth is the loop limit of a policy that sets none.
	DefaultLoopDepth = 3
	// DeepestLoops is the highest loop limit. The lowest is 1.
	DeepestLoops = 100
	// DefaultSize is the size limit, in bytes, of a policy that sets none.
	DefaultSize = 16 << 20
	// LargestSize is the highest size limit, in bytes. It keeps offsets within the 32 bits that positions have.
	LargestSize = 1 << 30
)

// MostFiles bounds the files that are each checked with all the others beside them, which takes time by the square.
const MostFiles = 1000
