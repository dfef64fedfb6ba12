package defs

// A Property is something that follows from an instance, and is worth computing only once.
// The instance keeps the value, so that those of a formula's own instances, such as its loops, are freed with it.
type Property[T any] struct {
	Compute func(*Instance) T
}

// Of returns the value for an instance. Any goroutine may call it.
func (p *Property[T]) Of(in *Instance) T {
	value, known := in.properties.Load(p)
	if !known {
		value, _ = in.properties.LoadOrStore(p, p.Compute(in))
	}
	return value.(T)
}
