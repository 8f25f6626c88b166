package work

import "errors"

// ErrOverLimit means that a reservation would take an Account past its Limit.
var ErrOverLimit = errors.New("the work would outgrow its limit")

// An Account is a Meter that remembers what it reserved from another, so that an
// engine can give it all back at once.
type Account struct {
	Meter
	// Limit, unless it is 0, is the most that the account may hold.
	Limit int64

	held, growing int64
}

// Reserve implements Meter.
func (a *Account) Reserve(bytes int64) error {
	if a.Limit != 0 && a.held+bytes > a.Limit {
		return ErrOverLimit
	}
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

// Held returns what is reserved.
func (a *Account) Held() int64 { return a.held }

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
