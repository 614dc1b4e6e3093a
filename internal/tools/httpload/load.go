package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// call is a request, with the answer that it must get.
type call struct {
	method, url string
	body        []byte
	status      int
	want        []byte
}

func (c *call) do(ctx context.Context, client *http.Client) error {
	request, err := http.NewRequestWithContext(ctx, c.method, c.url, bytes.NewReader(c.body))
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && (response.StatusCode != c.status || !bytes.Contains(body, c.want)) {
		err = fmt.Errorf("want %d and %s, got %d and %s", c.status, c.want, response.StatusCode, body)
	}
	return err
}

func newClient(connections int) *http.Client {
	return &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: connections, MaxConnsPerHost: connections}}
}

// load sends its calls in rotation, and keeps what it has measured.
type load struct {
	name      string
	calls     []call
	elapsed   time.Duration
	latencies []time.Duration
	faults    []error
}

func (l *load) send(ctx context.Context, client *http.Client, clients, count int) {
	latencies, faults := make([]time.Duration, count), make([]error, count)
	var taken atomic.Int64
	var group sync.WaitGroup
	started := time.Now()
	for range clients {
		group.Go(func() {
			for i := int(taken.Add(1)) - 1; i < count; i = int(taken.Add(1)) - 1 {
				sent := time.Now()
				faults[i] = l.calls[i%len(l.calls)].do(ctx, client)
				latencies[i] = time.Since(sent)
			}
		})
	}
	group.Wait()
	l.elapsed += time.Since(started)
	l.latencies = append(l.latencies, latencies...)
	l.faults = append(l.faults, slices.DeleteFunc(faults, func(err error) bool { return err == nil })...)
}

func (l *load) rate() float64 { return float64(len(l.latencies)) / l.elapsed.Seconds() }

// String gives the cells of a table's row.
func (l *load) String() string {
	sorted := slices.Sorted(slices.Values(l.latencies))
	p99 := sorted[len(sorted)*99/100]
	return fmt.Sprintf("%d | %.0f | %.1f ms | %d |", len(sorted), l.rate(), p99.Seconds()*1000, len(l.faults))
}
