package peers

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/devmath-go/devmath/bench/workload"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

//go:embed fused/worker.py
var workerScript string

// Python runs formulas with JAX, torch.compile and Numba. Compiling takes them
// seconds, so there is a process for each core; each then times what it compiled.
type Python struct {
	// Loaded says of each peer which version it is, or why it is missing.
	Loaded []Reply

	folder  string // of temporary files, if there is one
	workers []*worker
	mutex   sync.Mutex
	owners  map[string]*worker // by the key of a formula and size
}

// A Reply is what one peer says to a request.
type Reply struct {
	Peer, Version, Error string
	Nanoseconds          float64  // of a run
	FirstNanoseconds     float64  // of the run that compiled, where that is measured
	Results              [][]byte // as from [workload.Data.Results]
}

type request struct {
	Do      string // "load", "compile" or "time"
	Key     string
	Formula pythonFormula // to compile
	Example *Example      // to compile, in place of a formula
	Want    ExampleArray  // to time an example: the start of its first output
	Runs    [][]byte      // to time: what each array repeats
	Queued  int           // to time on a GPU: how many runs share a wait
	Seconds float64       // to time each peer for
}

type pythonFormula struct {
	Name, Source string
	Bits         int
	Arrays       []pythonArray
	Returned     int // the most values of an output that a reply holds
}

type pythonArray struct {
	Input, Output bool
	Shape         []int
}

// StartPython compiles every workload at every size, for an instruction set.
// Its error matches [ErrAbsent] if the interpreter or NumPy is missing.
func StartPython(interpreter string, level isa.Level, workloads []*workload.Workload, sizes []int) (*Python, error) {
	if runtime.GOOS != "linux" {
		return nil, fmt.Errorf("%w: only on Linux can they be held to one core", ErrAbsent)
	}
	if err := exec.Command(interpreter, "-c", "import numpy").Run(); err != nil {
		return nil, fmt.Errorf("%w: %s with NumPy: %w", ErrAbsent, interpreter, err)
	}
	return new(Python).start(runtime.GOMAXPROCS(0), compilations(workloads, sizes), func(number int) *exec.Cmd {
		command := exec.Command(interpreter, "-c", workerScript, strconv.Itoa(number), level.String())
		// With these, a peer's temporaries come from memory that it has touched before, in large pages if the system has them.
		command.Env = append(os.Environ(), "GLIBC_TUNABLES=glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=0x4000000000:glibc.malloc.arena_max=1:glibc.malloc.hugetlb=1")
		return command
	})
}

// A compilation is what one process compiles together.
type compilation func(*Python, *worker) error

// compilations returns one for each workload, at all sizes.
func compilations(workloads []*workload.Workload, sizes []int) (all []compilation) {
	for _, w := range workloads {
		all = append(all, func(p *Python, worker *worker) (err error) {
			for _, size := range sizes {
				if n := w.Fit(size); n > 0 && err == nil {
					err = p.compileFormula(worker, w, n)
				}
			}
			return err
		})
	}
	return all
}

// start shares the compiling among so many processes.
func (p *Python) start(processes int, work []compilation, command func(number int) *exec.Cmd) (*Python, error) {
	queue := make(chan compilation, len(work))
	for _, c := range slices.Backward(work) { // the last take the longest
		queue <- c
	}
	close(queue)

	p.owners = map[string]*worker{}
	var group errgroup.Group
	for number := range min(processes, len(work)) {
		w, err := startWorker(command(number))
		if err != nil {
			group.Go(func() error { return err })
			break
		}
		p.workers = append(p.workers, w)
		group.Go(func() error { return p.compileAll(w, queue) })
	}
	if err := group.Wait(); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *Python) compileAll(worker *worker, queue <-chan compilation) error {
	loaded, err := worker.ask(request{Do: "load"})
	if err != nil {
		return err
	}
	p.mutex.Lock()
	p.Loaded = loaded
	p.mutex.Unlock()
	for compile := range queue {
		if err := compile(p, worker); err != nil {
			return err
		}
	}
	return nil
}

func (p *Python) compileFormula(worker *worker, w *workload.Workload, n int) error {
	s := source{Workload: w}
	text, err := s.write("formula.py.tmpl")
	if err != nil {
		return err
	}
	formula := pythonFormula{Name: w.Name, Source: text, Bits: s.Bits(), Returned: workload.LongestRun}
	for _, a := range w.Arrays {
		shape := []int{w.Length(a, n)}
		if w.Columns > 0 && !a.Column {
			rows := n / w.Columns
			shape = []int{rows, w.Length(a, n) / rows}
		}
		formula.Arrays = append(formula.Arrays, pythonArray{a.Input, a.Result != nil, shape})
	}
	return p.compile(worker, request{Do: "compile", Key: key(w, n), Formula: formula})
}

func (p *Python) compile(worker *worker, r request) error {
	failures, err := worker.ask(r)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.owners[r.Key] = worker
	worker.failures[r.Key] = failures
	return err
}

func key(w *workload.Workload, n int) string { return fmt.Sprintf("%s on %d", w.Title(), n) }

// Time runs each peer on a copy of the data, for about the budget. One that could not compile the formula has an Error.
func (p *Python) Time(d *workload.Data, budget time.Duration) ([]Reply, error) {
	return p.TimeQueued(d, d.N, 1, budget)
}

// TimeQueued is Time for a GPU, on n elements that repeat those of the data, with so many runs queued before each wait.
func (p *Python) TimeQueued(d *workload.Data, n, queued int, budget time.Duration) ([]Reply, error) {
	r := request{Do: "time", Key: key(d.Workload, n), Queued: queued, Seconds: budget.Seconds()}
	for _, run := range d.Runs {
		r.Runs = append(r.Runs, run.Bytes)
	}
	return p.time(r)
}

func (p *Python) time(r request) ([]Reply, error) {
	worker := p.owners[r.Key]
	replies, err := worker.ask(r)
	return append(replies, worker.failures[r.Key]...), err
}

// Close ends the processes.
func (p *Python) Close() {
	for _, w := range p.workers {
		w.close()
	}
	if p.folder != "" {
		os.RemoveAll(p.folder)
	}
}

// A worker is one process that runs worker.py, torch_gpu.py or activations.py.
type worker struct {
	process    *exec.Cmd
	requests   *json.Encoder
	replies    *json.Decoder
	complaints bytes.Buffer
	failures   map[string][]Reply // to compile, by key
}

func startWorker(process *exec.Cmd) (*worker, error) {
	w := &worker{process: process, failures: map[string][]Reply{}}
	w.process.Stderr, w.process.WaitDelay = &w.complaints, time.Second
	in, inErr := w.process.StdinPipe()
	out, outErr := w.process.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	w.requests, w.replies = json.NewEncoder(in), json.NewDecoder(out)
	return w, w.process.Start()
}

func (w *worker) close() {
	w.process.Process.Kill()
	w.process.Wait()
}

func (w *worker) ask(r request) (replies []Reply, err error) {
	if err = w.requests.Encode(r); err == nil {
		err = w.replies.Decode(&replies)
	}
	if errors.Is(err, io.EOF) {
		err = w.process.Wait()
		return nil, fmt.Errorf("the Python peers ended (%v) when asked to %s %s: %s", err, r.Do, r.Key, lastPart(w.complaints.String()))
	}
	return replies, err
}

// lastPart returns the end of what Python printed, where it names the cause of a failure.
func lastPart(complaints string) string { return complaints[max(0, len(complaints)-500):] }
