//go:build !linux

package main

// hugePages does nothing, since only Linux takes the advice.
type hugePages struct{}

func reserveHugePages(int) hugePages { return hugePages{} }

func (hugePages) use(int) {}
