package serve

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"time"
	"unsafe"
)

var (
	errTooLarge = errors.New("too large")
	errBusy     = errors.New("busy")
)

const (
	// smallBody is the most that a request may bring and still be quick to judge. So much is read
	// however full the server is; the limit on connections bounds the sum.
	smallBody = 128 << 10
	// leastRoom is what the bodies and answers of larger requests may hold together.
	leastRoom = 256 << 20
)

// limits bounds the memory and the work of all requests together. A request takes its turn only
// once its body has arrived, and gives it up before it is answered, so a slow client delays nobody.
type limits struct {
	maxBody int
	room    int64
	held    atomic.Int64
	// Large requests take turns apart, one at a time: their trees are many times their size, and
	// small ones must not wait behind them.
	smallTurns, largeTurns chan struct{}
}

func newLimits(maxBody, jobs int) *limits {
	return &limits{
		maxBody: maxBody, room: max(leastRoom, 2*int64(maxBody)),
		smallTurns: make(chan struct{}, jobs), largeTurns: make(chan struct{}, 1),
	}
}

// claim is what one request holds of the limits.
type claim struct {
	*limits
	bytes     int
	turn      chan struct{}
	bodyEnded bool
}

// add reports whether there was room for the bytes.
func (c *claim) add(bytes int) bool {
	c.bytes += bytes
	return c.held.Add(int64(bytes)) <= c.room || c.bytes <= smallBody
}

func (c *claim) release() {
	c.held.Add(-int64(c.bytes))
	if c.turn != nil {
		<-c.turn
	}
	c.bytes, c.turn = 0, nil
}

// readBody claims bytes as they arrive: a length that is only announced costs nothing.
func (c *claim) readBody(r *http.Request) (string, error) {
	if r.ContentLength > int64(c.maxBody) {
		return "", errTooLarge
	}
	body := make([]byte, 0, min(max(r.ContentLength, 511)+1, smallBody))
	for {
		if len(body) == cap(body) {
			body = append(body, 0)[:len(body)]
		}
		n, err := r.Body.Read(body[len(body):cap(body)])
		body = body[:len(body)+n]
		switch {
		case len(body) > c.maxBody:
			return "", errTooLarge
		case !c.add(n):
			return "", errBusy
		case errors.Is(err, io.EOF):
			c.bodyEnded = true
			return unsafe.String(unsafe.SliceData(body), len(body)), nil // nothing else holds the bytes
		case err != nil:
			return "", err
		}
	}
}

func (c *claim) awaitTurn(ctx context.Context, size int, patience time.Duration) error {
	turns := c.smallTurns
	if size > smallBody {
		turns = c.largeTurns
	}
	select {
	case turns <- struct{}{}:
	default:
		select {
		case turns <- struct{}{}:
		case <-time.After(patience):
			return errBusy
		case <-ctx.Done():
			return errBusy
		}
	}
	c.turn = turns
	return nil
}
