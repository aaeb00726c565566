package csv

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/rellab-db/rellab/vector"
)

type loadingKey struct{}

// Loading marks the context of a statement that will read all of the files that it opens. Their
// cells are then converted while their types are found, and kept for the first scan. The types are
// guessed from the first block, and a column whose guess proves wrong is read again.
func Loading(ctx context.Context) context.Context { return context.WithValue(ctx, loadingKey{}, true) }

// guessColumns returns the columns as they would be if the file ended after its first block.
func (s *source) guessColumns(first *block) []column {
	guesses := slices.Clone(s.columns)
	for i := range guesses {
		guesses[i].seen, guesses[i].guessed = first.seen[i], true
	}
	proven := habits(guesses)
	for i := range guesses {
		c := &guesses[i]
		c.decide(proven, s.head.delimiter, s.options)
		if !c.declared && c.Type.Kind == vector.KindDecimal {
			c.Type = vector.Decimal(vector.MaxPrecision, int(c.Type.Scale))
		}
	}
	return guesses
}

// surveyAsGuessed gathers a block's evidence by converting its cells as the guesses say, which
// is the fastest way to know that most add nothing. Texts are converted only if they will be kept.
func (s *source) surveyAsGuessed(b *block, text []byte) error {
	b.converted, _ = s.spare.Get().(*[]converter)
	if b.converted == nil {
		b.converted = new(make([]converter, len(s.guesses)))
	}
	converters := *b.converted
	for i := range converters {
		b.seen[i] = s.guesses[i].seen
		converters[i].reset(&s.guesses[i], b.Lines+1, &s.options)
	}
	return s.surveyGrids(b, text, func(g *grid, position int) {
		c, seen := &converters[position], &b.seen[position]
		if !s.loading && (seen.possible == 0 || c.Type == vector.Text) {
			seen.addColumn(g, position, &s.options)
			return
		}
		if usual := c.setUsualCells(g, position, b.rows); !seen.addUsualCells(c.Type, usual, &s.options) {
			seen.addColumn(g, position, &s.options)
		}
		_ = c.eachUnusual(g, position, b.rows, func(row int, from *cell, line int) error {
			seen.add(from, line, &s.options)
			if s.loading && !c.set(row, from) {
				c.failed = true
			}
			return nil // A wrong guess is no fault.
		})
	})
}

// keep appends the converted cells of the next block to the columns that are loaded.
func (s *source) keep(b *block) {
	if b.converted == nil {
		s.builders = nil
		return
	}
	// The rows so far tell how many the file has, unless it is compressed.
	expected := int(1.02 * float64(s.rows) * float64(s.file.Size()) / float64(b.End()))
	s.eachBuilder(func(i int, builder *vector.Builder) {
		if c := &(*b.converted)[i]; c.failed {
			s.builders[i] = nil
		} else {
			builder.Reserve(expected)
			builder.Append(c.finish(b.rows))
		}
	})
	s.spare.Put(b.converted)
	b.converted = nil
}

// eachBuilder visits, in parallel, the columns that are being loaded.
func (s *source) eachBuilder(visit func(position int, builder *vector.Builder)) {
	var group errgroup.Group
	workers := min(runtime.GOMAXPROCS(0), len(s.builders))
	for worker := range workers {
		group.Go(func() error {
			for i := worker; i < len(s.builders); i += workers {
				if s.builders[i] != nil {
					visit(i, s.builders[i])
				}
			}
			return nil
		})
	}
	_ = group.Wait() // Nothing fails.
}

// offerLoaded keeps the loaded columns that were guessed right for the first that asks.
func (s *source) offerLoaded() {
	if s.builders == nil {
		return
	}
	loaded := make([]*vector.Builder, len(s.columns))
	s.builders = s.builders[:len(s.columns)]
	s.eachBuilder(func(i int, builder *vector.Builder) {
		if c, guess := &s.columns[i], &s.guesses[i]; c.doubt == nil &&
			c.Type.Kind == guess.Type.Kind && c.Type.Scale == guess.Type.Scale && c.mark == guess.mark && c.layout == guess.layout {
			builder.Finish(c.Type)
			loaded[i] = builder
		}
	})
	s.builders = nil
	s.loaded.Store(&loaded)
}

// TakeColumns implements [datafile.Loaded].
func (s *source) TakeColumns() []*vector.Builder {
	if loaded := s.loaded.Load(); loaded != nil && !slices.Contains(*loaded, nil) && s.loaded.CompareAndSwap(loaded, nil) {
		return *loaded
	}
	return nil
}

// takeLoaded returns, for each of some columns, all its rows if they were loaded, or else nil.
func (s *source) takeLoaded(columns []int) []*vector.Vector {
	vectors := make([]*vector.Vector, len(columns))
	if loaded := s.loaded.Swap(nil); loaded != nil {
		for i, position := range columns {
			if builder := (*loaded)[position]; builder != nil {
				vectors[i] = builder.Vector()
			}
		}
	}
	return vectors
}
