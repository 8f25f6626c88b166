package work

// A Pacer turns many small steps of work into occasional calls of Check.
type Pacer struct {
	meter Meter
	spent int
}

// Pace returns a pacer for a meter.
func Pace(meter Meter) Pacer { return Pacer{meter: meter} }

// Spend counts effort, in units of about a nanosecond, and checks the meter when
// a millisecond's worth has added up.
func (p *Pacer) Spend(effort int) error {
	const effortPerCheck = 1 << 20
	p.spent += effort
	if p.spent < effortPerCheck {
		return nil
	}
	p.spent = 0
	return p.meter.Check()
}
