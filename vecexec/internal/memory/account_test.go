package memory

import (
	"errors"
	"testing"
)

const megabyte = 1 << 20

func TestOnlyALargeAccountInAFullPoolShouldSpill(t *testing.T) {
	pool := NewPool(128*megabyte, new(Usage))
	large, small := pool.NewAccount("a join"), pool.NewAccount("a sort")
	if large.Add(32 * megabyte) {
		t.Error("a quarter of the limit should fit")
	}
	if !large.Add(1) {
		t.Error("more than a quarter of the limit should spill")
	}
	if small.Add(megabyte) {
		t.Error("a small account should not spill for the sake of another")
	}
	large.Release()
	if small.Add(30*megabyte) || large.Held() != 0 || small.Held() != 31*megabyte {
		t.Errorf("after a release the accounts hold %d and %d bytes", large.Held(), small.Held())
	}
}

func TestQueriesWithOneUsageShareTheLimit(t *testing.T) {
	const limit = 64 * megabyte
	usage := new(Usage)
	first, second := NewPool(limit, usage).NewAccount("a join"), NewPool(limit, usage).NewAccount("a window")
	if err := first.Require(40 * megabyte); err != nil {
		t.Fatal(err)
	}
	err := second.Require(40 * megabyte)
	if refusal, ok := errors.AsType[*Error](err); !ok || *refusal != (Error{"a window", limit}) || !IsOutOfMemory(err) {
		t.Errorf("got %v", err)
	}
	first.Release()
	if err := second.Require(megabyte); err != nil {
		t.Errorf("once the other query has ended: %v", err)
	}
}

func TestAnOperatorMayHoldTheMinimumUnderAnyLimit(t *testing.T) {
	account := NewPool(1, new(Usage)).NewAccount("a sort")
	if err := account.Require(MinimumReservation); err != nil {
		t.Error(err)
	}
	if account.Require(1) == nil {
		t.Error("more than the minimum was allowed")
	}
}
