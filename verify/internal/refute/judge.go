package refute

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vecexec"
	"github.com/rellab-db/rellab/vector"
	"github.com/rellab-db/rellab/verify/smalldb"
)

// difference is how the plans differ on a database.
type difference struct {
	// culprit is the plan that fails, or that gives rows which the other may not.
	culprit int
	failure error
	// rows has the result of each plan that works. isChosen is set if the culprit's is not the one that the executor gives.
	rows     [2]smalldb.Rows
	isChosen bool
}

// largeDatabase is the size from which the plans as written, with their products, would take too long.
const largeDatabase = 100

// Work is counted in operators that are run. rowsPerUnit rows count as one more, and a run that is given up counts as giveUp.
const rowsPerUnit, giveUp = 16, 5000

// load readies a database for runs.
func (s *Search) load(d smalldb.Database) bool {
	s.size = d.Size()
	s.Work += 1 + s.size/2
	return s.schema.IsFilled(d) && s.schema.Load(d) == nil
}

// run returns the rows of a plan on the loaded database. A profile may be nil.
func (s *Search) run(ctx context.Context, plan algebra.Rel, profile *vecexec.Profile) (smalldb.Rows, error) {
	profile = cmp.Or(profile, new(vecexec.Profile))
	profile.MostRows = mostRowsOf(plan, s.size)
	rows, err := smalldb.RunOn(ctx, plan, profile, s.size)
	algebra.WalkAll(plan, func(r algebra.Rel) { s.Work += 1 + int(profile.Rows(r))/rowsPerUnit })
	if _, lacksMemory := errors.AsType[*vecexec.MemoryError](err); lacksMemory {
		s.Work += giveUp
	}
	return rows, err
}

// mostRowsOf bounds the rows of all operators in a run on a database of some size. A recursion gets little, since the
// number of paths through a few rows can be exponential.
func mostRowsOf(plan algebra.Rel, size int) int64 {
	const forProducts, forRecursion = 5_000_000, 100_000
	most, recurses := 4*int64(size)*int64(size), false
	algebra.WalkAll(plan, func(r algebra.Rel) { recurses = recurses || algebra.Is[*algebra.Recursive](r) })
	if recurses {
		return most + forRecursion
	}
	return most + forProducts
}

// outcome runs a form of a side.
func (s *Search) outcome(ctx context.Context, of side, f *form, asWritten bool, profile *vecexec.Profile) (results, error) {
	plan := f.plan
	if !asWritten || s.size >= largeDatabase {
		plan = f.optimized()
	}
	if s.neverEnds(ctx, f.plan) {
		return results{}, ErrEndless
	}
	rows, err := s.run(ctx, plan, profile)
	return f.results(rows, of.width), err
}

// isFault reports whether an error is the plan's own. Overflow is not, and neither is a budget that has run out.
func isFault(ctx context.Context, err error) bool {
	_, lacksMemory := errors.AsType[*vecexec.MemoryError](err)
	excused := []error{smalldb.ErrTooManyRows, function.ErrOverflow, vector.ErrTooLong, vector.ErrBatchTooLong}
	return !lacksMemory && ctx.Err() == nil && !strings.Contains(err.Error(), "out of range") && !strings.HasPrefix(err.Error(), "panic") &&
		!slices.ContainsFunc(excused, func(kind error) bool { return errors.Is(err, kind) })
}

// compare returns how the plans differ on the loaded database, or nil. It prefers a difference that the executor shows.
// It is right only where the other plan has no choice below its last sort, which [Search.confirm] checks.
func (s *Search) compare(ctx context.Context, asWritten bool, profiles [2]*vecexec.Profile) *difference {
	var own [2]results
	var errs [2]error
	found := new(difference)
	for i, side := range s.sides {
		own[i], errs[i] = s.outcome(ctx, side, side.own, asWritten, profiles[i])
		found.rows[i] = own[i].choice(asTheyCome)
	}
	s.hasGivenRows = s.hasGivenRows || errs[1] == nil && len(found.rows[1]) > 0
	if errs[0] == nil && errs[1] != nil && (len(found.rows[0]) > 0 || s.Tried == 1) {
		s.obstacle = errs[1]
	}
	for _, found.culprit = range s.suspects {
		switch culprit, other := found.culprit, 1-found.culprit; {
		case errs[other] != nil:
		case errs[culprit] != nil && isFault(ctx, errs[culprit]):
			found.failure, found.rows[culprit] = errs[culprit], nil
			return found
		case errs[culprit] == nil && !own[other].allow(found.rows[culprit], s.rules.InOrder):
			return found
		}
	}
	for i := 0; i < len(s.suspects) && errs == [2]error{}; i++ {
		found.culprit, found.isChosen = s.suspects[i], true
		side, choices := s.sides[found.culprit], []results{own[found.culprit]}
		// The search takes turns among the ways to choose, and confirming tries all.
		for way, f := range side.chosen {
			if !asWritten && way != s.Tried%len(side.chosen) {
				continue
			}
			if chosen, err := s.outcome(ctx, side, f, asWritten, nil); err == nil {
				choices = append(choices, chosen)
			}
		}
		for _, choice := range choices {
			for _, direction := range [...]int{descending, ascending} {
				if rows := choice.choice(direction); !own[1-found.culprit].allow(rows, s.rules.InOrder) {
					found.rows[found.culprit] = rows
					return found
				}
			}
		}
	}
	return nil
}

// confirm returns how the plans as written differ on d, unless the other plan may give the culprit's rows after all.
func (s *Search) confirm(ctx context.Context, d smalldb.Database) *difference {
	if !s.load(d) {
		return nil
	}
	found := s.compare(ctx, true, [2]*vecexec.Profile{})
	if found == nil {
		return nil
	} else if found.failure != nil {
		// A failure that depends on the order of evaluation is none of the query's.
		if _, err := s.outcome(ctx, s.sides[found.culprit], s.sides[found.culprit].own, false, nil); err == nil {
			return nil
		}
		return found
	}
	if slices.ContainsFunc(s.sides[:], func(own side) bool { return s.hasLateRows(ctx, own) }) {
		return nil
	}
	// The other plan's choices must not matter, or at least not to the number of its rows if the culprit has another.
	other, rows := s.sides[1-found.culprit], found.rows[found.culprit]
	if other.chosen == nil {
		return found
	}
	own, _ := s.outcome(ctx, other, other.own, true, nil) // It has just run.
	// The orders of rows are the same each time, or else shrinking would go on until it had some luck.
	const shuffles = 8
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range len(other.chosen) + shuffles {
		f := other.onTables
		if trial < len(other.chosen) {
			f = other.chosen[trial]
		}
		if trial >= len(other.chosen) && !s.load(d.Shuffled(random)) {
			return nil
		}
		varied, err := s.outcome(ctx, other, f, true, nil)
		if err != nil || varied.size() != own.size() || own.size() == len(rows) && !varied.isLike(own, s.rules.InOrder) {
			return nil
		}
	}
	return found
}

// hasLateRows reports whether the result of a plan lacks rows of the loaded database because they come late in a stream.
func (s *Search) hasLateRows(ctx context.Context, of side) bool {
	if of.onTables == of.own {
		return false
	}
	streamed, _ := s.outcome(ctx, of, of.own, true, nil) // It has just run.
	whole, err := s.outcome(ctx, of, of.onTables, true, nil)
	return err != nil || !whole.isLike(streamed, false)
}
