package limit

// WorkingMemory is the [Cost] that a batch or a server may have at work at once. A snippet that
// costs more runs alone. The rest of 2 GiB is for input, output and the collector.
const WorkingMemory = 1 << 30

// Cost is the most memory, in bytes, that a text of some size may hold within its [Budget].
// Like [WorkingMemory], it is for the default size limit: a higher one raises both alike.
func Cost(size int) int64 { return mostMemory.at(size, DefaultSize) }

var mostMemory = curve{170 << 20, 1100 << 20}

// curve is an amount that grows with a text's size, in straight lines through two points.
// It is steeper at first, since a short text may fairly be denser than a long one.
type curve struct{ atOneMiB, atDefaultSize int64 }

func (c curve) at(size, maxSize int) int64 {
	const oneMiB, headStart = 1 << 20, 64 << 10
	amount, bytes := c.atOneMiB, int64(min(size, DefaultSize))
	if bytes <= oneMiB {
		amount = amount * (bytes + headStart) / (oneMiB + headStart)
	} else {
		amount += (c.atDefaultSize - amount) * (bytes - oneMiB) / (DefaultSize - oneMiB)
	}
	return amount * int64(maxSize) / DefaultSize
}
