package gpu

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sync/errgroup"

	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/run/relay"
)

// A route is how an array reaches a kernel.
type route uint8

const (
	resident route = iota // it is on the device
	pinned                // by way of the lane's device memory
	staged                // by way of the lane's pinned memory too
	scratch               // it exists only in the lane's device memory
)

// A flow is one array of a job.
type flow struct {
	view
	output  bool
	route   route
	segment int  // if not zero, it holds partial reductions: a line of 16 for every so many of the job's elements
	width   int  // if not zero, it has so many elements for each of the job's
	whole   bool // every piece needs all of it
	stride  int  // if not zero, the elements from the start of one such width to the next in the array; a lane has them with no gaps
	slot    int  // its offset in a lane's memory
}

// A job is work on n elements that can be cut into pieces.
type job struct {
	n       int
	flows   []flow
	enqueue enqueuer
	// If not zero, these powers of two bound the length of a piece.
	least, largest int
}

// An enqueuer adds the work for count elements to a stream, given where each flow has them.
type enqueuer func(s driver.Stream, addresses []driver.Pointer, count int) error

// spans are ranges of a job's elements.
type spans []struct{ first, end int }

func (s spans) each(do func(first, end int) error) error {
	for _, span := range s {
		if err := do(span.first, span.end); err != nil {
			return err
		}
	}
	return nil
}

// largestPiece keeps a launch within every platform's limit on threads, of which a row takes about one for each column, up to mostThreads.
const largestPiece, mostThreads = 1 << 30, 1024

func (d *Device) flowOf(v view, output bool) flow {
	f := flow{view: v, output: output, route: staged}
	if v.buffer != nil {
		f.route = resident
	} else if v.Len*v.Size > cost.MostDirectBytes && d.isPinned(v.Span) {
		f.route = pinned
	}
	return f
}

// length returns how many of the flow's elements go with n of the job's.
func (f flow) length(n int) int {
	if f.whole {
		return f.Len
	}
	if f.segment != 0 {
		return ceilDiv(n, f.segment) * ir.FoldColumns
	}
	return n * max(f.width, 1)
}

// start returns the first of the flow's elements for a piece that starts at first.
func (f flow) start(first int) int {
	switch {
	case f.whole:
		return 0
	case f.stride != 0:
		return first * f.stride
	}
	return f.length(first)
}

// stretches returns in how many the flow has its elements for n of the job's, and the length of each.
func (f flow) stretches(n int) (count, length int) {
	if f.stride != 0 {
		return n, f.width
	}
	return 1, f.length(n)
}

// stage copies a piece between a flow's array on the host and a lane's memory: to the lane, or from it for an output.
func (f flow) stage(lane []byte, first, count int) {
	stretches, length := f.stretches(count)
	for i := range stretches {
		inArray, inLane := f.bytes(f.start(first+i), length), lane[f.slot+i*length*f.Size:]
		if f.output {
			copy(inArray, inLane)
		} else {
			copy(inLane, inArray)
		}
	}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// layOut gives each flow its slot for pieces of n elements, and returns the memory that they take.
func (j *job) layOut(n int) (bytes int) {
	// A formula may have thousands of flows, for whose padding a lane has no room.
	alignment := 256
	if len(j.flows) > 256 {
		alignment = 16
	}
	for i, f := range j.flows {
		if f.route != resident {
			j.flows[i].slot = bytes
			bytes += ceilDiv(f.length(n)*f.Size, alignment) * alignment
		}
	}
	return bytes
}

// stagedBytes returns how many of a piece of n elements pass through a lane's pinned memory.
func (j *job) stagedBytes(n int) (bytes int) {
	for i := range j.flows {
		if f := &j.flows[i]; f.route == staged {
			bytes += f.length(n) * f.Size
		}
	}
	return bytes
}

// pieceLength returns the largest power of two that fits a lane and, if the job is worth splitting, keeps half the lanes busy.
func (j *job) pieceLength(pool *lanePool) int {
	piece := cmp.Or(j.largest, largestPiece)
	for ; piece > max(j.least, 1); piece /= 2 {
		bytes := j.layOut(piece)
		leavesLanesIdle := bytes > cost.LeastSplitBytes && piece*cap(pool.turns)/2 > j.n
		if bytes <= pool.bytes && !leavesLanesIdle {
			break
		}
	}
	return piece
}

func (d *Device) run(j job) error {
	_, err := d.runPieces(context.Background(), j)
	return err
}

// runPieces does or queues the job in pieces. It stops at the first error, and returns those not done.
func (d *Device) runPieces(ctx context.Context, j job) (left spans, err error) {
	defer runtime.KeepAlive(j.flows)
	if d.canQueue(&j) {
		return nil, d.queuePieces(ctx, &j) // and as only the device has the arrays, nothing can take over
	}
	return d.runInLanes(ctx, j)
}

// runInLanes does several pieces at once, and waits for them.
func (d *Device) runInLanes(ctx context.Context, j job) (left spans, err error) {
	if err := cmp.Or(d.checkWritable(j.flows), d.catchUp(&j)); err != nil {
		return spans{{0, j.n}}, err
	}
	pool := d.lanes
	if j.layOut(1) > 0 && !slices.ContainsFunc(j.flows, func(f flow) bool { return f.route == staged }) {
		pool = d.longLanes
	}
	lanes, piece := cap(pool.turns), j.pieceLength(pool)
	pieces := ceilDiv(j.n, piece)
	bytes := j.layOut(min(piece, j.n))
	switch {
	case bytes > pool.bytes:
		err = fmt.Errorf("%w: one piece needs %d bytes of a lane's staging memory", ErrOutOfMemory, bytes)
	case pieces == 1:
		if err = ctx.Err(); err == nil {
			err = d.runPiece(pool, j, 0, j.n, bytes)
		}
	}
	if err != nil {
		return spans{{0, j.n}}, err
	}
	if pieces <= 1 {
		return nil, nil
	}

	// Each goroutine takes the next piece until none is left, or one has failed.
	var next atomic.Int64
	done := make([]bool, pieces)
	group, failed := errgroup.WithContext(ctx)
	var panics relay.Relay
	panics.Begin()
	for range min(pieces, lanes, max(4, runtime.GOMAXPROCS(0))) {
		group.Go(func() (err error) {
			panics.Help(func() {
				for i := int(next.Add(1) - 1); i < pieces && err == nil && failed.Err() == nil && !panics.Failed(); i = int(next.Add(1) - 1) {
					err = d.runPiece(pool, j, i*piece, min(piece, j.n-i*piece), bytes)
					done[i] = err == nil
				}
			})
			return err
		})
	}
	err = group.Wait()
	panics.End()
	for i := range done {
		if !done[i] {
			left, err = append(left, spans{{i * piece, min((i+1)*piece, j.n)}}...), cmp.Or(err, ctx.Err())
		}
	}
	return left, err
}

// runPiece takes count elements through one lane: it copies the inputs in, enqueues the work, and copies the outputs back.
func (d *Device) runPiece(pool *lanePool, j job, first, count, stagingBytes int) error {
	direct := j.stagedBytes(count) <= cost.MostDirectBytes
	return pool.run(stagingBytes > 0, func(l *lane) error {
		// A flow moves between its address on the host and that on the device, if they differ.
		onHost, onDevice := make([]driver.Pointer, len(j.flows)), make([]driver.Pointer, len(j.flows))
		for i, f := range j.flows {
			onHost[i], onDevice[i] = f.address(f.start(first)), l.device+driver.Pointer(f.slot)
			switch f.route {
			case resident:
				onDevice[i] = onHost[i]
			case scratch:
				onHost[i] = onDevice[i]
			case staged:
				if onHost[i] = driver.Pointer(unsafe.Pointer(&l.host[f.slot])); direct {
					onDevice[i] = onHost[i]
				}
				if !f.output {
					f.stage(l.host, first, count)
				}
			}
		}
		move := func(outputs bool, to, from []driver.Pointer) (err error) {
			for i, f := range j.flows {
				if f.output == outputs && to[i] != from[i] && err == nil {
					err = d.driver.Copy(l.stream, to[i], from[i], f.length(count)*f.Size)
				}
			}
			return err
		}
		if err := move(false, onDevice, onHost); err != nil {
			return err
		}
		if err := j.enqueue(l.stream, onDevice, count); err != nil {
			return err
		}
		return move(true, onHost, onDevice)
	}, func(l *lane) {
		for _, f := range j.flows {
			if f.output && f.route == staged {
				f.stage(l.host, first, count)
			}
		}
	})
}
