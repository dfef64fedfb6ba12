package gpu

import (
	"cmp"
	"context"
	"errors"
	"math/bits"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/devmath-go/devmath/internal/driver"
)

// A Stream is a [Device] whose calls on buffers return once they are queued, and run in order.
// It is the same type, so it goes wherever a device does. It shares the device's buffers, pins and kernels.
//
// A call on a stream waits, for the work before it too, only where the host has a part in it: if an array is a Go
// slice, pinned or not, or the function returns a value, as [Sum] does. docs/gpu.md lists the few formulas that wait.
//
// Streams are not ordered with each other. A call on the device itself that takes a buffer first waits for all of them.
type Stream = Device

// A queue is what a stream has of its own.
type queue struct {
	stream driver.Stream
	closed bool                  // guarded by the card's mutex
	failed atomic.Pointer[error] // the first failure that Wait has yet to return
	lent   atomic.Bool           // whether another library has the stream's handle

	// A call holds the mutex, so that no other's work comes between its launches. Then all can use the same temporaries.
	mutex     sync.Mutex
	spare     []block
	addresses []driver.Pointer // room for those of a piece
	arguments [64]uint64       // room for those of a lone launch, if they are not very many
}

// A block is memory on the device.
type block struct {
	address driver.Pointer
	bytes   int
}

// asBuffer returns the root by which a formula's arrays refer to the block.
func (b block) asBuffer(c *card) *bufferRoot {
	return &bufferRoot{&allocation{card: c, address: b.address}}
}

// NewStream returns a new stream of the device. It ends with [Device.Close] of either, or once it is unreachable.
func (d *Device) NewStream() (*Stream, error) {
	q := &queue{}
	err := d.shared("NewStream", func() (err error) {
		if q.stream, err = d.driver.NewStream(); err == nil {
			d.queues.Store(q, true)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	s := &Stream{card: d.card, queue: q}
	runtime.AddCleanup(s, func(orphan Stream) {
		if !orphan.queue.lent.Load() {
			go orphan.Close()
		}
	}, *s)
	return s, nil
}

// Wait returns when the work that is queued on a stream is done. Its error is the first failure of that work since
// the last Wait. A call that was refused has returned its own error, and queued nothing.
//
// On the device itself, Wait does this for all of its streams.
func (d *Device) Wait() error {
	return d.shared("Wait", func() (err error) {
		for q := range d.ownQueues {
			d.drain(q)
			err = cmp.Or(err, q.takeFailure())
		}
		return err
	})
}

// Handle returns a stream's CUstream or hipStream_t, on which another library can queue its work in order with this one's.
// From then on, only [Device.Close] ends the stream. For the device itself, or once it is closed, the handle is zero.
func (d *Device) Handle() (handle uintptr) {
	d.shared("Handle", func() error { // whose only error is that it is not open
		if q := d.queue; q != nil {
			q.lent.Store(true)
			handle = uintptr(q.stream)
		}
		return nil
	})
	return handle
}

// ownQueues yields that of a stream, or all of a device's.
func (d *Device) ownQueues(yield func(*queue) bool) {
	if d.queue != nil {
		yield(d.queue)
	} else {
		d.allQueues(yield)
	}
}

func (c *card) allQueues(yield func(*queue) bool) {
	c.queues.Range(func(q, _ any) bool { return yield(q.(*queue)) })
}

// note keeps an error for Wait, unless there is an earlier one, and returns it.
func (q *queue) note(err error) error {
	if err != nil {
		q.failed.CompareAndSwap(nil, new(err))
	}
	return err
}

func (q *queue) takeFailure() error {
	if err := q.failed.Swap(nil); err != nil {
		return *err
	}
	return nil
}

// drain waits for the work on a queue.
func (c *card) drain(q *queue) error { return q.note(c.driver.Wait(q.stream)) }

// closeQueue ends a stream, and returns any failure that Wait has not. No call may be running.
func (c *card) closeQueue(q *queue) error {
	c.drain(q)
	q.closed = true
	c.queues.Delete(q)
	err := q.takeFailure()
	for _, b := range q.spare {
		err = errors.Join(err, c.driver.Free(b.address))
	}
	return errors.Join(err, c.driver.DestroyStream(q.stream))
}

// catchUp waits for the queued work that must precede a job which is done at once.
func (d *Device) catchUp(j *job) error {
	if d.queue == nil && !slices.ContainsFunc(j.flows, func(f flow) bool { return f.route == resident }) {
		return nil
	}
	return d.drainOwn()
}

// drainOwn waits for a stream, or for all of a device's.
func (d *Device) drainOwn() (err error) {
	for q := range d.ownQueues {
		err = cmp.Or(err, d.drain(q))
	}
	return err
}

// canQueue reports whether a job can be left to a stream, as the host has no part in it.
func (d *Device) canQueue(j *job) bool {
	for i := range j.flows {
		if route := j.flows[i].route; route == pinned || route == staged {
			return false
		}
	}
	return d.queue != nil
}

// queuePieces adds all the pieces of a job to the stream.
func (d *Device) queuePieces(ctx context.Context, j *job) (err error) {
	q, piece := d.queue, j.pieceLength(d.lanes)
	var room block
	if bytes := j.layOut(min(piece, j.n)); bytes > 0 {
		if room, err = d.borrow(bytes); err != nil {
			return err
		}
		defer d.giveBack(room) // which cannot fail on a stream
	}
	for first := 0; first < j.n && err == nil; first += piece {
		q.addresses = q.addresses[:0]
		for i := range j.flows {
			if f := &j.flows[i]; f.route == scratch {
				q.addresses = append(q.addresses, room.address+driver.Pointer(f.slot))
			} else {
				q.addresses = append(q.addresses, f.address(f.start(first)))
			}
		}
		if err = ctx.Err(); err == nil {
			err = j.enqueue(q.stream, q.addresses, min(piece, j.n-first))
		}
	}
	if err != nil && ctx.Err() == nil {
		q.note(err)
	}
	return err
}

// borrow returns memory for a call's temporaries. A stream lends the same again and again, as its work runs in order.
func (d *Device) borrow(bytes int) (b block, err error) {
	q := d.queue
	if q != nil && len(q.spare) > 0 {
		b, q.spare = q.spare[len(q.spare)-1], q.spare[:len(q.spare)-1]
		if b.bytes >= bytes {
			return b, nil
		}
		if err := errors.Join(d.drain(q), d.driver.Free(b.address)); err != nil {
			return block{}, err
		}
	}
	// Growing makes a stream wait, so a need that creeps up is met by a quarter of a power of two at a time.
	step := max(1<<bits.Len(uint(bytes))/8, 1<<16)
	b.bytes = (bytes/step + 1) * step
	b.address, err = d.driver.Alloc(b.bytes)
	return b, err
}

// giveBack ends a loan. The last to begin ends first.
func (d *Device) giveBack(b block) error {
	if d.queue == nil {
		return d.driver.Free(b.address)
	}
	d.queue.spare = append(d.queue.spare, b)
	return nil
}
