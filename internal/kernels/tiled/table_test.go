package tiled

import (
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/devmath-go/devmath/num"
)

// A table is filled once, when that has been paid for, and no caller sees it half full.
func TestTableIsFilledOnce(t *testing.T) {
	const callers, longest = 4, 100
	var (
		results  = new(table)
		computed atomic.Int64
		f        func(dst, x *num.Float16, count int)
	)
	f = func(dst, x *num.Float16, count int) {
		if lookUp(results, f, dst, x, count) {
			return
		}
		computed.Add(int64(count))
		for i, v := range unsafe.Slice(x, count) {
			unsafe.Slice(dst, count)[i] = num.Float16FromBits(^v.Bits())
		}
	}
	call := func(first uint16, count int) {
		var x [longest + 1]uint16
		for i := range x {
			x[i] = first + uint16(i)
		}
		inPlace := &num.Float16Slice(x[:])[0]
		f(inPlace, inPlace, count)
		for i, got := range x {
			want := first + uint16(i)
			if i < count {
				want = ^want
			}
			if got != want {
				t.Errorf("element %d of %d is %#x, want %#x", i, count, got, want)
			}
		}
	}
	if call(0, longest); results.full.Load() {
		t.Fatal("one short call filled the table")
	}
	var group sync.WaitGroup
	for range callers {
		group.Go(func() {
			for i := range fillCost / callCost / callers {
				call(uint16(37*i), i%longest)
			}
		})
	}
	group.Wait()
	before := computed.Load()
	if call(0xFFF0, longest); computed.Load() != before || before > fillCost+entries {
		t.Errorf("%d elements were computed, and then %d more", before, computed.Load()-before)
	}
}
