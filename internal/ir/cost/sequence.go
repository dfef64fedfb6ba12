package cost

// SequenceNanoseconds estimates the time for one of many consecutive random numbers, of so many bytes.
func SequenceNanoseconds(size int) float64 { return 0.1 * float64(size) }

// WorstOfSequence is the time of the slowest kind, a normal float64.
var WorstOfSequence = Worst{Vector: 3, Portable: 40}
