package gpu

import (
	"context"
	"errors"
	"math/bits"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// Nothing stops a kernel from outside, and a loop may keep one going for ever. So a job that could take
// long is watched: now and then its loops read an allowance from the host's memory, and end if that is negative.
// Their results are then wrong. So a watched job computes into the lane's memory, and copies
// from there only once its kernels are done, and the context is known not to have been cancelled.

// watches reports whether a job on the graph should be watched.
func (o *offload) watches(j *graphJob, g *formula.Graph) bool {
	return o.ctx.Done() != nil && g.HasLoop() && cost.WorthWatching(float64(j.n)*float64(j.unit), g.WorstOperations())
}

// longestWatched returns the bound on a watched job's pieces, given its elements for each unit.
func longestWatched(unit int) int {
	const enoughTeams = 1024 // to fill a device
	return 1 << (bits.Len(uint(max(cost.LongestWatchedPiece/unit, enoughTeams))) - 1)
}

// watching has launch queue some kernels that take the address of an allowance, and waits for them.
// Unless it returns an error, they have run to their end.
func (o *offload) watching(s driver.Stream, launch func(allowance uint64) error) error {
	allowance, err := o.device.allowances.take(o.device.driver)
	if err != nil {
		return err
	}
	defer o.device.allowances.put(allowance)
	allowance.Store(cost.OperationsBetweenLooks)
	withdrawn := make(chan struct{})
	stop := context.AfterFunc(o.ctx, func() {
		allowance.Store(-1)
		close(withdrawn)
	})
	err = launch(uint64(uintptr(unsafe.Pointer(allowance))))
	if waited := o.device.driver.Wait(s); err == nil {
		err = waited
	}
	if !stop() {
		<-withdrawn
		return errors.Join(err, o.ctx.Err())
	}
	return err
}

// An allowancePool has words of pinned memory, which is slow to allocate. It holds as many as were ever in use at once.
type allowancePool struct {
	mutex sync.Mutex
	idle  []*atomic.Int32
}

func (p *allowancePool) take(d driver.Device) (*atomic.Int32, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		word := p.idle[last]
		p.idle = p.idle[:last]
		return word, nil
	}
	word, err := d.AllocHost(int(unsafe.Sizeof(atomic.Int32{})))
	return (*atomic.Int32)(word), err
}

func (p *allowancePool) put(word *atomic.Int32) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = append(p.idle, word)
}

// close frees the words, which must all be idle.
func (p *allowancePool) close(d driver.Device) (err error) {
	for _, word := range p.idle {
		err = errors.Join(err, d.FreeHost(unsafe.Pointer(word)))
	}
	p.idle = nil
	return err
}
