package work

// An Account is a Meter that remembers what it reserved from another, so that an
// engine can give it all back at once.
type Account struct {
	Meter
	held, growing int64
}

// Reserve implements Meter.
func (a *Account) Reserve(bytes int64) error {
	err := a.Meter.Reserve(bytes)
	if err == nil {
		a.held += bytes
	}
	return err
}

// Release implements Meter.
func (a *Account) Release(bytes int64) {
	a.held -= bytes
	a.Meter.Release(bytes)
}

// Cover accounts for slices that grow by append, which now take this many bytes.
// It keeps double that reserved, which is room for their next doubling.
func (a *Account) Cover(bytes int64) error {
	if 2*bytes <= a.growing {
		return nil
	}
	err := a.Reserve(2*bytes - a.growing)
	if err == nil {
		a.growing = 2 * bytes
	}
	return err
}

// Checkpoint is Cover and then Check.
func (a *Account) Checkpoint(bytes int64) error {
	if err := a.Cover(bytes); err != nil {
		return err
	}
	return a.Check()
}

// Close gives back all that is reserved.
func (a *Account) Close() {
	a.Release(a.held)
	a.growing = 0
}
