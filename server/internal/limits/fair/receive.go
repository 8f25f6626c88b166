package fair

import (
	"context"
	"sync"
	"time"

	"example.com/gridpath/server/internal/limits/budget"
)

const (
	// SmallRequest is the most bytes of a request that are read without waiting.
	SmallRequest = 64 << 10
	// The lobby has one part in lobbyShare of the budget, so that it leaves room to
	// search, and at most lobbyPerCore, which bounds what is read and then shed.
	lobbyShare   = 8
	lobbyPerCore = 64 << 20
	// A request may take one part in lobbyPlaces of the lobby.
	lobbyPlaces = 4
	// claimTime is how long a request has to arrive, before it gives up what was set
	// aside for it. The waits of others outlast it.
	claimTime = budget.Wait / 2
)

// Receive runs read, which takes in a request of a size, reserving as it goes.
//
// A large request is not read until the job has all the memory that it will need
// to read and decode it, and a seat or a place in the lobby. So calls wait before
// they hold memory, and are shed before they cost work. The claim on that memory
// lasts until [Meter.EndClaim], but a slow sender holds only what it has sent.
func (m *Meter) Receive(size, need int64, read func() error) error {
	if size <= SmallRequest {
		return read()
	}
	j := m.job
	m.EndTurn()
	if j.admitted {
		return m.claimAndRead(need, read, func() {})
	}
	defer func() { m.since = time.Now() }()
	if need > j.lobbyBytes/lobbyPlaces {
		if err := j.admit(m.ctx); err != nil {
			return err
		}
		return m.claimAndRead(need, read, func() {})
	}

	// The lobby lets requests cross the network while others have the seats.
	if err := j.queue(m.ctx, func(ctx context.Context) error { return j.lobby.Acquire(ctx, need) }); err != nil {
		return err
	}
	leaveLobby := sync.OnceFunc(func() { j.lobby.Release(need) })
	defer leaveLobby()
	if err := m.claimAndRead(need, read, leaveLobby); err != nil {
		return err
	}
	j.inLobby = true
	return j.admit(m.ctx)
}

func (m *Meter) claimAndRead(need int64, read func() error, ifSlow func()) error {
	if err := m.awaitMemory(m.job.account.Claim, need); err != nil {
		return err
	}
	m.claimed = true
	defer time.AfterFunc(claimTime, func() {
		m.job.account.EndClaim()
		ifSlow()
	}).Stop()
	return read()
}

// EndClaim gives back what [Meter.Receive] claimed and the job has not reserved.
func (m *Meter) EndClaim() {
	if m.claimed {
		m.claimed = false
		m.job.account.EndClaim()
	}
}
