//go:build unix

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// contender is a command line, and what its runs cost.
type contender struct {
	name    string
	command []string
	samples []sample
}

type sample struct {
	wall, cpu time.Duration
	peakBytes int64
}

// race runs the contenders in turn, so that a noisy moment falls on all of them. A first round warms the file cache.
func race(runs int, contenders ...*contender) error {
	for round := range runs + 1 {
		for _, c := range contenders {
			cost, err := measure(c.command)
			if err != nil {
				return err
			}
			if round > 0 {
				c.samples = append(c.samples, cost)
			}
		}
	}
	return nil
}

func measure(words []string) (sample, error) {
	var complaints bytes.Buffer
	command := exec.Command(words[0], words[1:]...)
	command.Stderr = &complaints
	start := time.Now()
	err := command.Run()
	wall := time.Since(start)
	// Findings and broken programs give a failing status; only a complaint beside it means that the run itself failed.
	state := command.ProcessState
	if state == nil || !state.Exited() || state.ExitCode() > 1 && complaints.Len() > 0 {
		return sample{}, fmt.Errorf("%v: %w: %s", words, err, complaints.Bytes())
	}
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return sample{wall: wall, cpu: state.UserTime() + state.SystemTime(), peakBytes: peak}, nil
}

func median[T cmp.Ordered](c *contender, of func(sample) T) T {
	values := make([]T, len(c.samples))
	for i, s := range c.samples {
		values[i] = of(s)
	}
	slices.Sort(values)
	return values[len(values)/2]
}

func (c *contender) wallMs() float64 {
	return median(c, func(s sample) float64 { return s.wall.Seconds() * 1000 })
}

func (c *contender) cpuMs() float64 {
	return median(c, func(s sample) float64 { return s.cpu.Seconds() * 1000 })
}

func (c *contender) peakMB() float64 {
	return median(c, func(s sample) float64 { return float64(s.peakBytes) / 1e6 })
}
