package sight

// Stride is how many rows a search follows a beam before that waits its turn on the frontier.
const Stride = 16

// Parked numbers the beams that wait on a frontier, each with a tag of the search's.
type Parked struct {
	all  []parkedBeam
	free []int32
}

type parkedBeam struct {
	Beam
	tag int32
}

// Clear forgets them all.
func (p *Parked) Clear() { p.all, p.free = p.all[:0], p.free[:0] }

// Bytes returns the memory that they take.
func (p *Parked) Bytes() int64 { return int64(40*cap(p.all) + 4*cap(p.free)) }

// Add returns the beam's number.
func (p *Parked) Add(b *Beam, tag int32) (number int32) {
	if last := len(p.free) - 1; last >= 0 {
		number, p.free = p.free[last], p.free[:last]
		p.all[number] = parkedBeam{*b, tag}
		return number
	}
	p.all = append(p.all, parkedBeam{*b, tag})
	return int32(len(p.all) - 1)
}

// Resume takes out a beam, and starts a look that goes on with it to the next horizon.
func (p *Parked) Resume(number int32, e *Eye) (from Point, tag int32, horizon int) {
	b := &p.all[number]
	p.free = append(p.free, number)
	e.blink()
	e.beams = append(e.beams, b.Beam)
	return b.From, b.tag, int(b.depth/2) + Stride
}
