package main

import (
	"bytes"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/ongpu"
)

// checkSequence returns how many random numbers of one batch differ. Each batch has a seed of its own.
func (w worker) checkSequence(s suite.Sequence, number int64) (mismatches int64, err error) {
	both := suite.Slice{Elem: s.Elem, Bytes: w.memory}
	got, want, r := both.Cut(0, batch), both.Cut(batch, 2*batch), suite.Seeded(uint64(number))
	seed, offset := r.Uint64(), r.Uint64()>>r.IntN(64)
	if number < int64(len(suite.EdgeOffsets)) {
		offset = suite.EdgeOffsets[number]
	}
	s.Draw(want, seed, offset)
	if err := ongpu.Draw(w.device, s, got, seed, offset, ongpu.Host); err != nil || bytes.Equal(got.Bytes, want.Bytes) {
		return 0, err
	}
	for i := range batch {
		if got.At(i) != want.At(i) {
			mismatches++
		}
	}
	return mismatches, nil
}
