package batch

import "iter"

// A worker takes small files several at a time, and reads them all before it checks any. Going back and forth between
// the kernel's code and ours for each one makes a folder of short programs a tenth slower.
const mostInHand, bytesInHand = 16, 64 << 10

// handfuls yields the items in order: files that are yet to be read up to *count at a time, and any other by itself.
// A handful holds only until the next.
func handfuls(items iter.Seq[item], count *int) iter.Seq[[]item] {
	return func(yield func([]item) bool) {
		var hand []item
		pass := func() bool {
			passed := hand
			hand = hand[:0]
			return len(passed) == 0 || yield(passed)
		}
		for it := range items {
			if !it.unread && !pass() {
				return
			}
			if hand = append(hand, it); (!it.unread || len(hand) >= *count) && !pass() {
				return
			}
		}
		pass()
	}
}

// nextHandful says how many files to take after a count of them that held so many bytes. It grows by steps, so that a
// few files are still shared among the workers.
func nextHandful(count, bytes int) int {
	return max(1, min(2*count, mostInHand, count*bytesInHand/max(bytes, 1)))
}

// readAhead reads the first of the tasks' files, as far as they are small.
func (b *Batch) readAhead(tasks []task) {
	if len(tasks) == 1 {
		return
	}
	for i, bytes := 0, 0; i < len(tasks) && bytes < bytesInHand; i++ {
		bytes += b.weigh(&tasks[i].item)
	}
}
