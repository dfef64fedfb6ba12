package gpu

import (
	"errors"
	"sync"
	"unsafe"

	"github.com/devmath-go/devmath/internal/driver"
)

// A lane is a stream with its staging memory, like a lane of a road: one piece of a job passes through it at
// a time. With several lanes, the copies of one piece overlap the kernels and copies of the others.
type lane struct {
	stream    driver.Stream
	hasStream bool
	host      []byte         // pinned memory
	device    driver.Pointer // as much on the device
}

const leastStaging = 1 << 20

// A lanePool makes a lane's stream and memory when they are first needed.
type lanePool struct {
	driver driver.Device
	bytes  int           // of staging memory in a lane
	pinned bool          // whether a lane has that on the host as well as on the device
	turns  chan struct{} // holds a token for each lane in use
	mutex  sync.Mutex
	idle   []*lane // a stack, so that a lone caller keeps to one lane, and no other gets memory
}

// newLanePool divides the staging memory among so many lanes, or fewer if they would be small. Each gets whole pages.
func newLanePool(d driver.Device, staging, lanes int, pinned bool) *lanePool {
	lanes = min(lanes, staging/(leastStaging/2))
	return &lanePool{driver: d, bytes: staging / lanes &^ 4095, pinned: pinned, turns: make(chan struct{}, lanes)}
}

// run takes a lane, has enqueue fill its stream, waits for that, and if all went well calls finish.
// The lane need have memory only if staging is true.
func (p *lanePool) run(staging bool, enqueue func(*lane) error, finish func(*lane)) error {
	l := p.take()
	defer p.put(l)
	if err := p.prepare(l, staging); err != nil {
		return err
	}
	// After a failure too, nothing may still be writing when the call returns.
	err := enqueue(l)
	if waited := p.driver.Wait(l.stream); err == nil {
		err = waited
	}
	if err == nil && finish != nil {
		finish(l)
	}
	return err
}

func (p *lanePool) take() *lane {
	p.turns <- struct{}{}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.idle) == 0 {
		return &lane{}
	}
	l := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return l
}

func (p *lanePool) put(l *lane) {
	p.mutex.Lock()
	p.idle = append(p.idle, l)
	p.mutex.Unlock()
	<-p.turns
}

// prepare makes what the lane still lacks.
func (p *lanePool) prepare(l *lane, staging bool) error {
	if !l.hasStream {
		stream, err := p.driver.NewStream()
		if err != nil {
			return err
		}
		l.stream, l.hasStream = stream, true
	}
	if staging && l.device == 0 {
		device, err := p.driver.Alloc(p.bytes)
		if err != nil {
			return err
		}
		l.device = device
	}
	if staging && p.pinned && l.host == nil {
		host, err := p.driver.AllocHost(p.bytes)
		if err != nil {
			return err
		}
		l.host = unsafe.Slice((*byte)(host), p.bytes)
	}
	return nil
}

// close frees the lanes, which must all be idle.
func (p *lanePool) close() (err error) {
	for _, l := range p.idle {
		if l.host != nil {
			err = errors.Join(err, p.driver.FreeHost(unsafe.Pointer(&l.host[0])))
		}
		if l.device != 0 {
			err = errors.Join(err, p.driver.Free(l.device))
		}
		if l.hasStream {
			err = errors.Join(err, p.driver.DestroyStream(l.stream))
		}
	}
	p.idle = nil
	return err
}
