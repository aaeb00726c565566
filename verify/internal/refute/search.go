// Package refute looks for a small database on which two plans give different rows.
//
// It mutates databases, and keeps those that bring a new number of rows to some operator, so
// that it works its way through filters and joins. A find is confirmed on the plans as written.
package refute

import (
	"cmp"
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/internal/streaming"
	"github.com/rellab-db/rellab/vecexec"
	"github.com/rellab-db/rellab/vector"
	"github.com/rellab-db/rellab/verify/smalldb"
)

// Counterexample is a database on which two plans differ.
type Counterexample struct {
	// Setup has the SQL statements that create and fill the tables.
	Setup []string
	// Results has the rows of each plan.
	Results [2]*vector.Chunk
}

// Search is a search that can be continued.
type Search struct {
	// Plans are the two plans on the search's own tables, and Optimized the same after rewriting.
	Plans, Optimized [2]algebra.Rel
	// Tried counts the databases so far.
	Tried int
	// Failure is set once one plan has failed where the other has not.
	Failure *Failure

	schema  *smalldb.Schema
	random  *rand.Rand
	corpus  []smalldb.Database
	reached map[feature]bool
	// failures counts the databases on which a plan has failed.
	failures int
}

// feature is an operator with some number of rows, given that of its first input.
type feature struct {
	operator    algebra.Rel
	rows, input int
}

// NewSearch prepares a search. It never reads the rows of the plans' tables.
func NewSearch(ctx context.Context, plans [2]algebra.Rel, optimize func(algebra.Rel) algebra.Rel) (_ *Search, err error) {
	s := &Search{Plans: plans, random: rand.New(rand.NewPCG(1, 1)), reached: map[feature]bool{}}
	if s.schema, err = smalldb.Adopt(ctx, s.Plans[:]); err != nil {
		return nil, err
	}
	s.Optimized, s.corpus = [...]algebra.Rel{optimize(s.Plans[0]), optimize(s.Plans[1])}, []smalldb.Database{s.schema.Empty()}
	return s, nil
}

// Run tries up to most databases, or until ctx ends. It returns nil if the plans agree on all.
func (s *Search) Run(ctx context.Context, most int) *Counterexample {
	if slices.ContainsFunc(s.Plans[:], logical.DependsOnChance) {
		return nil
	}
	for ; most > 0 && ctx.Err() == nil && (s.Tried == 0 || len(s.corpus[0]) > 0); most-- {
		d := s.next()
		s.Tried++
		var found *Counterexample
		showsDifference := func(d smalldb.Database) bool {
			confirmed := s.confirm(ctx, d)
			found = cmp.Or(confirmed, found)
			return confirmed != nil
		}
		if s.seemsToDiffer(ctx, d) && showsDifference(d) {
			d = s.schema.Shrink(d, showsDifference)
			found.Setup = s.schema.Statements(d)
			return found
		}
	}
	return nil
}

func (s *Search) next() smalldb.Database {
	switch empty := s.corpus[0]; {
	case s.Tried == 0:
		return empty
	case s.random.IntN(8) == 0:
		return s.schema.Mutated(s.random, empty, 2+s.random.IntN(4*len(empty)))
	}
	// Later finds have come further.
	chosen := max(s.random.IntN(len(s.corpus)), s.random.IntN(len(s.corpus)))
	return s.schema.Mutated(s.random, s.corpus[chosen], 1+s.random.IntN(4))
}

func (s *Search) seemsToDiffer(ctx context.Context, d smalldb.Database) bool {
	if s.schema.Load(d) != nil {
		return false
	}
	var results [2]smalldb.Rows
	before := len(s.reached)
	for i, plan := range s.Optimized {
		var err error
		profile := new(vecexec.Profile)
		if results[i], err = smalldb.Run(ctx, plan, profile); err != nil {
			s.noteFailure(ctx, d, i)
			return false
		}
		magnitude := func(r algebra.Rel) int { return bits.Len64(uint64(profile.Rows(r))) }
		algebra.WalkAll(plan, func(r algebra.Rel) {
			f := feature{operator: r, rows: min(3, magnitude(r))}
			if inputs := r.Inputs(); len(inputs) > 0 {
				f.input = min(4, magnitude(inputs[0]))
			}
			s.reached[f] = true
		})
	}
	if len(s.reached) > before {
		s.corpus = append(s.corpus, d)
	}
	return !sameRows(results[0], results[1])
}

// confirm returns the results if the plans as written differ on d, and the difference
// depends neither on the order of the tables' rows, which makes some late, nor on how ties are broken.
func (s *Search) confirm(ctx context.Context, d smalldb.Database) *Counterexample {
	if s.schema.Load(d) != nil {
		return nil
	}
	a, errA := smalldb.Run(ctx, s.Plans[0], nil)
	b, errB := smalldb.Run(ctx, s.Plans[1], nil)
	if errA != nil || errB != nil || sameRows(a, b) {
		return nil
	}
	isStable := sameRows
	if len(a) != len(b) {
		isStable = func(a, b smalldb.Rows) bool { return len(a) == len(b) }
	}
	found := new(Counterexample)
	for i, result := range [...]smalldb.Rows{a, b} {
		plan := streaming.OverTables(s.Plans[i])
		for trial := 0; trial < 10 && mayChoose(s.Plans[i]); trial++ {
			variant := plan
			if trial < 2 {
				variant = withTiesBroken(plan, trial == 0)
			}
			if s.schema.Load(d.Shuffled(s.random)) != nil {
				return nil
			} else if rows, err := smalldb.Run(ctx, variant, nil); err != nil || !isStable(rows, result) {
				return nil
			}
		}
		found.Results[i] = result.Chunk(algebra.Fields(plan.Props().Output))
	}
	return found
}
