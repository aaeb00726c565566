package memory

import "sync/atomic"

// Account counts the memory that one operator holds. It is safe for concurrent use.
type Account struct {
	pool     *Pool
	operator string
	held     atomic.Int64
}

// Add counts more bytes, or fewer if bytes is negative. It reports whether the operator should spill: that is when all
// accounts together hold over a quarter of the limit, and this one holds enough for spilling to help.
func (a *Account) Add(bytes int) (shouldSpill bool) {
	a.pool.NoteAllocation(max(bytes, 0))
	held, used := a.held.Add(int64(bytes)), a.pool.usage.used.Add(int64(bytes))
	return a.pool.Exceeds(used, 4) && a.pool.Exceeds(held, 32)
}

// MinimumReservation is what an operator may always hold. Each thread needs room for one batch, however low the limit
// is.
const MinimumReservation = 8 << 20

// Require is Add for state that cannot be spilled. It fails with an [Error] once all accounts together exceed the
// limit.
func (a *Account) Require(bytes int) error {
	if a.Add(bytes) && a.pool.Exceeds(a.pool.usage.used.Load(), 1) && a.held.Load() > MinimumReservation {
		return a.pool.Exhausted(a.operator)
	}
	return nil
}

// Release returns all that the account holds to the pool. The account can be used again.
func (a *Account) Release() { a.pool.usage.used.Add(-a.held.Swap(0)) }

// NewAccount returns an empty account. Errors name the operator, as in "a sort".
func (p *Pool) NewAccount(operator string) *Account { return &Account{pool: p, operator: operator} }

// Held returns the bytes that the account holds.
func (a *Account) Held() int { return int(a.held.Load()) }

// Operator returns the name of the account's owner.
func (a *Account) Operator() string { return a.operator }
