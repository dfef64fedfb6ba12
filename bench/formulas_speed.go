package main

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/devmath-go/devmath/bench/peers"
	"github.com/devmath-go/devmath/bench/workload"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// A field is the peers of the report on speed, all compiled.
type field struct {
	*study
	fused   map[isa.Level]map[*workload.Workload][]peers.Fused
	workers *peers.Python // or nil
}

// speed times each formula on one core, beside every peer that the machine has.
func (s *study) speed(sizes []int) error {
	f := &field{study: s, fused: map[isa.Level]map[*workload.Workload][]peers.Fused{}}
	fmt.Fprintln(s.out)
	for _, level := range s.levels {
		if err := f.compileC(level); errors.Is(err, peers.ErrAbsent) {
			fmt.Fprintf(s.out, "Fused C is %v\n", err)
		} else if err != nil {
			return err
		}
	}
	if err := f.startPython(sizes); errors.Is(err, peers.ErrAbsent) {
		fmt.Fprintf(s.out, "JAX, torch.compile and Numba are %v\n", err)
	} else if err != nil {
		return err
	}
	if f.workers != nil {
		defer f.workers.Close()
	}

	var faults []error
	for _, n := range sizes {
		title := fmt.Sprintf("Formulas on one core, %d elements: nanoseconds an element, and devmath's speed over each peer's", n)
		g := newGrid(s.out, title, "formula", f.columns()...)
		for d := range each(s.workloads, n) {
			r, err := f.measure(d)
			g.add(d.Title(), r)
			faults = append(faults, err)
		}
		g.summarize()
	}
	return errors.Join(faults...)
}

func (f *field) compileC(level isa.Level) error {
	compiled := make([][]peers.Fused, len(f.workloads))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, w := range f.workloads {
		group.Go(func() (err error) {
			compiled[i], err = peers.CompileFused(w, level)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	f.fused[level] = map[*workload.Workload][]peers.Fused{}
	for i, w := range f.workloads {
		f.fused[level][w] = compiled[i]
	}
	return nil
}

func (f *field) startPython(sizes []int) (err error) {
	if f.python == "" {
		return nil
	}
	fmt.Fprintf(f.out, "Compiling the peers in %s for %v.\n", f.python, f.levels[0])
	if f.workers, err = peers.StartPython(f.python, f.levels[0], f.workloads, sizes); err != nil {
		return err
	}
	for _, peer := range f.workers.Loaded {
		fmt.Fprintf(f.out, "%s: %s\n", peer.Peer, cmp.Or(peer.Version, "left out, for "+peer.Error))
	}
	return nil
}

// Each peer has a column for its time, and one for the ratio.
func over(peer string) string       { return "/" + peer }
func fusedC(level isa.Level) string { return "C " + level.String() }

func (r row) addPeer(name string, theirs, ours float64) {
	r[name], r[over(name)] = perElement(theirs), ratio(theirs/ours)
}

func (f *field) columns() (columns []string) {
	addPeer := func(name string) { columns = append(columns, name, over(name)) }
	for _, level := range f.levels {
		columns = append(columns, level.String())
		if f.fused[level] != nil {
			addPeer(fusedC(level))
		}
	}
	addPeer("Go")
	if f.workers != nil {
		for _, peer := range f.workers.Loaded {
			if peer.Error == "" {
				addPeer(peer.Peer)
			}
		}
	}
	if f.mkl != "" {
		addPeer("MKL")
	}
	return columns
}

// measure returns the row of one formula, and an error for each contender that fails or computes something else.
func (f *field) measure(d *workload.Data) (row, error) {
	// The Go loop is too slow to wait for memory, or for us to wait for it, so it gets no more than this.
	const mostForGo = 64 << 10
	var failure error
	var all []*contender
	for _, level := range f.levels {
		all = append(all, bound(&failure, d, level, 1))
		for _, loop := range f.fused[level][d.Workload] {
			all = append(all, &contender{name: fusedC(level), repeat: func(times int) { loop.Repeat(d, times) }})
		}
	}
	if chain := peers.Chain(d, f.levels[0], f.mkl); chain != nil {
		all = append(all, &contender{name: "MKL", repeat: chain})
	}
	var faults []error
	forGo := d
	if d.N > mostForGo {
		forGo = d.NewData(mostForGo)
	}
	plain := calling("Go", forGo.Loop())
	if forGo == d {
		all = append(all, plain)
	} else {
		faults = append(faults, raceChecked(f.budget, forGo, bound(&failure, forGo, f.levels[0], 1), plain))
	}
	faults = append(faults, raceChecked(f.budget, d, all...))

	// The forms of the C loop share a name, and the fastest counts.
	times := map[string]float64{}
	for _, c := range slices.SortedFunc(slices.Values(all), slowestFirst) {
		times[c.name] = c.perCall() / float64(d.N)
	}
	r, ours := row{}, times[f.levels[0].String()]
	for _, level := range f.levels {
		r[level.String()] = perElement(times[level.String()])
		if theirs, present := times[fusedC(level)]; present {
			r.addPeer(fusedC(level), theirs, times[level.String()])
		}
	}
	r.addPeer("Go", plain.perCall()/float64(forGo.N), ours)
	if theirs, present := times["MKL"]; present {
		r.addPeer("MKL", theirs, ours)
	}
	if f.workers != nil {
		faults = append(faults, f.addPython(r, d, d.Results(all[0].once), ours))
	}
	return r, errors.Join(append(faults, failure)...)
}

func slowestFirst(a, b *contender) int { return cmp.Compare(b.perCall(), a.perCall()) }

func (f *field) addPython(r row, d *workload.Data, results [][]byte, ours float64) error {
	replies, err := f.workers.Time(d, f.budget)
	for _, reply := range replies {
		if reply.Error != "" {
			err = errors.Join(err, fmt.Errorf("%s cannot compile %s: %s", reply.Peer, d.Title(), reply.Error))
			continue
		}
		err = errors.Join(err, agree(d, results, reply.Peer, reply.Results))
		r.addPeer(reply.Peer, reply.Nanoseconds/float64(d.N), ours)
	}
	return err
}
