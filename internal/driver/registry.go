//go:build cgo && linux && (amd64 || arm64)

package driver

import (
	"errors"
	"slices"
	"sync"
	"unsafe"
)

// A registry is the host memory that is registered with a platform. That belongs to the process, not to a device:
// CUDA refuses to register any of it again, and HIP accepts it and then mixes up the two. So devices share a region.
type registry struct {
	mutex   sync.Mutex
	regions []*region
}

// A region is one registration with the platform. It lasts until its last user has released it.
type region struct {
	span
	readOnly, pageable bool // see [Registration]
	users              []span
	// owner keeps the context alive through which the region was registered, as the region would end with it.
	owner *device
}

// A span is the addresses from start up to end.
type span struct{ start, end uintptr }

func (s span) overlaps(t span) bool { return s.start < t.end && t.start < s.end }
func (s span) within(t span) bool   { return t.start <= s.start && s.end <= t.end }

func (d *device) Register(p unsafe.Pointer, bytes int) (Registration, error) {
	wanted, all := span{uintptr(p), uintptr(p) + uintptr(bytes)}, &d.binding.registry
	all.mutex.Lock()
	defer all.mutex.Unlock()
	i := slices.IndexFunc(all.regions, func(r *region) bool { return r.overlaps(wanted) })
	switch {
	case i < 0:
		r, err := d.newRegion(wanted)
		if err != nil {
			return Registration{}, err
		}
		i, all.regions = len(all.regions), append(all.regions, r)
	case !slices.ContainsFunc(all.regions[i].users, wanted.within):
		// To lie within the region is not enough: a part with no user may have been unmapped, and mapped to other pages.
		return Registration{}, errors.New("the slice overlaps memory that is pinned for another device, and does not lie within that device's slice")
	}
	r := all.regions[i]
	r.users = append(r.users, wanted)
	return Registration{ReadOnly: r.readOnly, Pageable: r.pageable, Release: func() error { return all.release(r, wanted) }}, nil
}

// newRegion returns a region with no users. It is pageable if it is read-only, and cannot be registered as such.
func (d *device) newRegion(s span) (*region, error) {
	const forAllDevices = 0x01
	owner, err := d.binding.open(d.ordinal)
	if err != nil {
		return nil, err
	}
	r := &region{span: s, owner: owner}
	if err = owner.do("register", s.start, s.end-s.start, forAllDevices); err == nil {
		return r, nil
	}

	// No status says that the memory is read-only.
	m, problem := mappingOf(s)
	if problem != nil || !m.readOnly || errors.Is(err, ErrDeviceLost) {
		return nil, errors.Join(err, problem, owner.Close())
	}
	// NVIDIA's driver 580 never returns from registering a private mapping of a file as read-only.
	flag := d.binding.registerReadOnly
	r.readOnly = true
	r.pageable = flag == 0 || m.privateFile || owner.do("register", s.start, s.end-s.start, forAllDevices|flag) != nil
	return r, nil
}

func (all *registry) release(r *region, user span) error {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	i := slices.Index(r.users, user)
	if r.users = slices.Delete(r.users, i, i+1); len(r.users) > 0 {
		return nil
	}
	all.regions = slices.DeleteFunc(all.regions, func(other *region) bool { return other == r })
	if r.pageable {
		return r.owner.Close()
	}
	return errors.Join(r.owner.do("unregister", r.start), r.owner.Close())
}
