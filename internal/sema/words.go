package sema

import "slices"

// wordFilter is a Bloom filter of the names and attributes in a program. Most rules look for a few
// rare words, and this spares each of them a pass over the whole.
type wordFilter [wordFilterBits / 64]uint64

const wordFilterBits = 1 << 15

// wordBit hashes only a word's length and three of its bytes: a wrong guess costs time, and nothing else.
func wordBit(word string) (index int, mask uint64) {
	if word == "" {
		return 0, 1
	}
	sample := uint32(len(word)) | uint32(word[0])<<8 | uint32(word[len(word)/2])<<16 | uint32(word[len(word)-1])<<24
	bit := sample * 0x9E3779B1 >> 17
	return int(bit / 64), 1 << (bit % 64)
}

func (f *wordFilter) add(word string) {
	index, mask := wordBit(word)
	f[index] |= mask
}

// MayMention is false if the program has none of the words as a name that it reads, an attribute or an imported name.
func (m *Module) MayMention(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		index, mask := wordBit(word)
		return m.words[index]&mask != 0
	})
}
