package memory

import "sync/atomic"

// Account is one operator's part of the memory.
type Account struct {
	pool     *Pool
	operator string
	held     atomic.Int64
}

// Add counts more bytes, and reports whether the operator should spill. A small one need not for the sake of others.
func (a *Account) Add(bytes int) (crowded bool) {
	a.pool.NoteAllocation(max(bytes, 0))
	held, used := a.held.Add(int64(bytes)), a.pool.usage.used.Add(int64(bytes))
	return a.pool.Exceeds(used, 4) && a.pool.Exceeds(held, 32)
}

// MinimumReservation is what an operator may always hold. Each thread takes a batch at a time, however low the limit is.
const MinimumReservation = 8 << 20

// Require is add for state that cannot be spilled.
func (a *Account) Require(bytes int) error {
	if a.Add(bytes) && a.pool.Exceeds(a.pool.usage.used.Load(), 1) && a.held.Load() > MinimumReservation {
		return a.pool.Exhausted(a.operator)
	}
	return nil
}

func (a *Account) Release() { a.pool.usage.used.Add(-a.held.Swap(0)) }

// NewAccount returns an empty account. Errors name the operator, as in "a sort".
func (p *Pool) NewAccount(operator string) *Account { return &Account{pool: p, operator: operator} }

// Held returns the bytes that the account holds.
func (a *Account) Held() int { return int(a.held.Load()) }

// Operator returns the name of the account's owner.
func (a *Account) Operator() string { return a.operator }
