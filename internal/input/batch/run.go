package batch

import (
	"iter"
	"sync"

	"github.com/astgate/astgate/internal/policy/limit"
)

// What bounds memory, together with [limit.WorkingMemory], whatever the number of workers that is asked for.
const (
	// mostWorkers is more than could be admitted at once.
	mostWorkers = 128
	// mostBytesWaiting and mostWaiting bound the output that waits behind a slow snippet.
	mostBytesWaiting = 4 << 20
	mostWaiting      = 1024
	// Buffers for output start at usualOutput. Those up to largestReused are kept for later, to mostBytesWaiting in all.
	largestReused, usualOutput = 1 << 20, 2 << 10
)

// Job is what to do with each snippet. T carries what Emit needs besides the bytes.
type Job[T any] struct {
	// Workers is the most snippets that are worked on at once.
	Workers int
	// Work appends a snippet's output to dst. It is called from many goroutines.
	Work func(dst []byte, snippet Snippet) ([]byte, T)
	// Emit gets each output in input order, one call at a time, and must not keep it.
	Emit func(output []byte, note T) error
	// Flush, if set, follows the output for what came from a pipe, whose writer may be waiting for it.
	Flush func() error
}

// Run does the job for every snippet of the batch. It stops at the first error from Emit or Flush.
func Run[T any](b *Batch, job Job[T]) error {
	r := &run[T]{batch: b, job: job, waiting: map[int]done[T]{}, workers: 1, total: -1}
	r.changed.L, r.ended.L = &r.mu, &r.mu
	r.pull, r.stopPulling = iter.Pull(handfuls(b.items, &r.handful))
	go r.work()
	r.mu.Lock()
	defer r.mu.Unlock()
	// A worker that is blocked on a pipe is not waited for; it ends when that read does.
	for r.err == nil && r.emitted != r.total {
		r.ended.Wait()
	}
	return r.err
}

type done[T any] struct {
	output []byte
	note   T
	live   bool
}

// run has no goroutine but its workers: each takes the next items itself, and whichever finishes
// the oldest one emits it.
type run[T any] struct {
	batch *Batch
	job   Job[T]

	inputMu     sync.Mutex
	pull        func() ([]item, bool)
	stopPulling func()
	pulled      int
	handful     int
	workers     int

	mu             sync.Mutex
	changed, ended sync.Cond
	waiting        map[int]done[T]
	spare          [][]byte
	bytesSpare     int
	bytesWaiting   int
	costAtWork     int64
	emitted        int
	// total is -1 until the input has ended.
	total int
	err   error
}

// task is an item with its place in the input and, once admitted, its size and a buffer for its output.
type task struct {
	item
	index, size int
	admitted    bool
	buffer      []byte
}

func (r *run[T]) work() {
	for tasks := r.next(nil); len(tasks) > 0; tasks = r.next(tasks) {
		r.batch.readAhead(tasks)
		for i := range tasks {
			t := &tasks[i]
			if !t.admitted {
				r.admit(t)
			}
			output, note := r.job.Work(t.buffer, r.batch.load(t.item))
			result := done[T]{output, note, t.live}
			t.item, t.buffer = item{}, nil // their memory is no longer counted
			if !r.finish(t, result, i+1 < len(tasks)) {
				r.inputMu.Lock()
				r.stopPulling()
				r.inputMu.Unlock()
				return
			}
		}
	}
}

// next gives a worker its tasks in place of those that it has done, or none once the input has ended.
func (r *run[T]) next(finished []task) []task {
	bytes := 0
	for i := range finished {
		bytes += finished[i].size
	}
	r.inputMu.Lock()
	defer r.inputMu.Unlock()
	r.handful = nextHandful(len(finished), bytes)
	items, ok := r.pull()
	if !ok {
		r.mu.Lock()
		r.total = r.pulled
		r.ended.Signal()
		r.mu.Unlock()
		return nil
	}
	// Workers start as work turns up, so that one file costs one goroutine.
	if r.workers < min(r.job.Workers, mostWorkers) && !items[0].Alone {
		r.workers++
		go r.work()
	}
	tasks := finished[:0]
	for i := range items {
		tasks = append(tasks, task{item: items[i], index: r.pulled})
		r.pulled++
	}
	clear(items) // the handful would keep a text alive after its task
	if !tasks[0].unread {
		r.admit(&tasks[0]) // its text is in memory, so no more input is read while it waits
	}
	return tasks
}

// admit waits until there is room for a task. One that fits beside nothing runs alone, when its turn has come.
func (r *run[T]) admit(t *task) {
	t.size, t.admitted = r.batch.weigh(&t.item), true
	if t.Path != "" && r.batch.options.Brings != nil {
		t.size += r.batch.options.Brings(t.Path)
	}
	cost := limit.Cost(t.size)
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.err == nil && r.costAtWork+int64(r.bytesWaiting)+cost > limit.WorkingMemory && (r.costAtWork > 0 || t.index != r.emitted) {
		r.changed.Wait()
	}
	r.costAtWork += cost
	if last := len(r.spare) - 1; last >= 0 {
		t.buffer, r.spare = r.spare[last], r.spare[:last]
		r.bytesSpare -= cap(t.buffer)
	} else {
		t.buffer = make([]byte, 0, usualOutput)
	}
}

// finish hands in an output, and waits while too much else does, unless all that waits for the worker's own next task.
// It reports whether to go on.
func (r *run[T]) finish(t *task, result done[T], holdsNext bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.costAtWork -= limit.Cost(t.size)
	if t.index == r.emitted {
		r.emitFrom(result)
	} else {
		r.waiting[t.index] = result
		r.bytesWaiting += cap(result.output)
	}
	r.changed.Broadcast()
	if r.err != nil || r.emitted == r.total {
		r.ended.Signal()
	}
	for r.err == nil && (r.bytesWaiting > mostBytesWaiting || len(r.waiting) > mostWaiting) && (!holdsNext || r.emitted != t.index+1) {
		r.changed.Wait()
	}
	return r.err == nil
}

// emitFrom emits the oldest output, and those that have waited for it.
func (r *run[T]) emitFrom(next done[T]) {
	flush := false
	for ready := true; ready && r.err == nil; {
		r.err = r.job.Emit(next.output, next.note)
		r.emitted++
		if size := cap(next.output); size <= largestReused && r.bytesSpare+size <= mostBytesWaiting {
			r.spare, r.bytesSpare = append(r.spare, next.output[:0]), r.bytesSpare+size
		}
		flush = flush || next.live
		if next, ready = r.waiting[r.emitted]; ready {
			delete(r.waiting, r.emitted)
			r.bytesWaiting -= cap(next.output)
		}
	}
	if flush && r.err == nil && r.job.Flush != nil {
		r.err = r.job.Flush()
	}
}
