package budget_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"example.com/gridpath/server/internal/limits/budget"
)

func nothingToEvict() bool { return false }

func isTooLarge(err error) bool {
	_, ok := errors.AsType[*budget.TooLargeError](err)
	return ok
}

func want(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestTheLastSixteenthIsForSmallAccounts(t *testing.T) {
	b := budget.New(1600, nothingToEvict)
	want(t, b.Account().TryReserve(1500), nil)
	want(t, b.Account().TryReserve(26), budget.ErrBusy)
	for range 4 {
		want(t, b.Account().TryReserve(25), nil)
	}
	want(t, b.Account().TryReserve(1), budget.ErrBusy)
}

func TestWhatCanNeverFitCountsHeldAndPinnedMemory(t *testing.T) {
	b := budget.New(1600, nothingToEvict)
	account := b.Account()
	account.Pin(1000)
	want(t, account.TryReserve(500), nil)
	for _, err := range []error{account.TryReserve(1), account.TryReserve(1<<63 - 1), b.CacheAccount().TryReserve(1201)} {
		if !isTooLarge(err) {
			t.Errorf("got %v, want a TooLargeError", err)
		}
	}
}

func TestAReservationEvictsBeforeItFails(t *testing.T) {
	var cached *budget.Account
	b := budget.New(1600, func() bool { cached.Release(400); return true })
	cached = b.CacheAccount()
	want(t, cached.TryReserve(1200), nil)
	want(t, b.Account().TryReserve(1000), nil)
	if all, inCache := b.Used(); all != 1400 || inCache != 400 {
		t.Errorf("%d bytes are used, %d by the cache", all, inCache)
	}
}

func TestLargeAccountsDoNotWaitForEachOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, began := budget.New(1600, nothingToEvict), time.Now()
		smaller, larger := b.Account(), b.Account()
		want(t, errors.Join(smaller.TryReserve(700), larger.TryReserve(800)), nil)
		go func() {
			if smaller.Reserve(t.Context(), 100) != nil {
				smaller.Release(700)
			}
		}()
		synctest.Wait()
		want(t, larger.Reserve(t.Context(), 100), nil)
		if waited := time.Since(began); waited != 0 {
			t.Errorf("waited %v", waited)
		}
	})
}

func TestAReservationWaitsBriefly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := budget.New(1600, nothingToEvict)
		holder, began := b.Account(), time.Now()
		want(t, holder.TryReserve(1000), nil)
		want(t, b.Account().Reserve(t.Context(), 1000), budget.ErrBusy)
		if waited := time.Since(began); waited != budget.Wait {
			t.Errorf("waited %v", waited)
		}

		ctx, cancel := context.WithTimeout(t.Context(), budget.Wait/2)
		defer cancel()
		want(t, b.Account().Reserve(ctx, 1000), context.DeadlineExceeded)

		time.AfterFunc(budget.Wait/2, func() { holder.Release(1000) })
		want(t, b.Account().Reserve(t.Context(), 1000), nil)
	})
}

func TestAClaimIsTakenWholeAndThenNeverWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := budget.New(1600, nothingToEvict)
		wantUsed := func(bytes int64) {
			t.Helper()
			if used, _ := b.Used(); used != bytes {
				t.Errorf("%d bytes are used, want %d", used, bytes)
			}
		}
		first := b.Account()
		want(t, first.Claim(t.Context(), 1000), nil)
		want(t, b.Account().Claim(t.Context(), 501), budget.ErrBusy)
		wantUsed(1000)

		want(t, b.Account().TryReserve(500), nil)
		want(t, first.TryReserve(1000), nil)
		first.Release(600)
		wantUsed(1500)
		first.EndClaim()
		wantUsed(900)
	})
}

func TestAClaimWaitsBehindWorkThatHasBegun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := budget.New(1600, nothingToEvict)
		begun, other := b.Account(), b.Account()
		want(t, errors.Join(begun.TryReserve(800), other.TryReserve(500)), nil)
		grown := make(chan error)
		go func() { grown <- begun.Reserve(t.Context(), 600) }()
		synctest.Wait()
		time.AfterFunc(budget.Wait/2, func() { other.Release(500) })
		want(t, b.Account().Claim(t.Context(), 200), budget.ErrBusy)
		want(t, <-grown, nil)
	})
}
