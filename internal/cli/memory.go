package cli

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// A command may hold four times its input plus 64 MiB. Left alone, Go's collector lets garbage take as much room as what is live.
const (
	heapForInput = 3        // times its size
	heapAnyway   = 30 << 20 // the program's own code takes most of the rest
)

// heapBudget has the collector work harder as the heap nears what a command may hold.
type heapBudget struct {
	mu     sync.Mutex
	inputs map[string]int64 // their sizes, by path
	most   int64            // what the command aims to stay under whatever its input
}

var budget heapBudget

// start lasts for the rest of the process.
func (b *heapBudget) start() {
	b.mu.Lock()
	started := b.inputs != nil
	if !started {
		b.inputs, b.most = map[string]int64{}, math.MaxInt64
	}
	if b.mu.Unlock(); !started {
		b.afterCollecting(struct{}{})
	}
}

// afterCollecting has itself called again after the next collection, which frees the object that it makes.
func (b *heapBudget) afterCollecting(none struct{}) {
	b.change(func() {})
	runtime.AddCleanup(new(*byte), b.afterCollecting, none)
}

// reads allows for a file that the command is about to read.
func (b *heapBudget) reads(path string) {
	if info, err := os.Stat(path); err == nil {
		b.change(func() { b.inputs[path] = info.Size() })
	}
}

// lists allows for a folder of sessions that the command is about to go through. It takes each to be as small as one can be.
func (b *heapBudget) lists(folder string) {
	const smallest = 1 << 10
	if dir, err := os.Open(folder); err == nil {
		defer dir.Close()
		names, _ := dir.Readdirnames(0)
		b.change(func() { b.inputs[folder] = smallest * int64(len(names)) })
	}
}

// atMost is for a command that needs little whatever its input, and collects seldom until it holds that much.
func (b *heapBudget) atMost(size int64) { b.change(func() { b.most = size }) }

func (b *heapBudget) change(edit func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.inputs == nil {
		return
	}
	edit()
	allowed := int64(heapAnyway)
	for _, size := range b.inputs {
		allowed += heapForInput * size
	}
	debug.SetMemoryLimit(max(min(allowed, b.most), leastHeap()))
}

// leastHeap leaves some room above what is live, or the collector would run without end.
func leastHeap() int64 {
	read := func(name string) int64 {
		sample := []metrics.Sample{{Name: name + ":bytes"}}
		metrics.Read(sample)
		return int64(sample[0].Value.Uint64())
	}
	const classes = "/memory/classes/"
	overhead := read(classes+"total") - read(classes+"heap/objects") - read(classes+"heap/free") - read(classes+"heap/released")
	live := read("/gc/heap/live")
	return overhead + live + live/8 + 8<<20
}
