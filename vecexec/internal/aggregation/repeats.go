package aggregation

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// dropRepeats returns the stage that drops the rows whose dictionary code in a column it has passed on before. It is
// for a DISTINCT of that column. Once it has seen each entry of a dictionary, a batch of that takes no time.
func dropRepeats(c *algebra.Column) pipeline.Stage {
	const mostEntries = 1 << 16 // A larger dictionary may be replaced before it has paid for its flags.
	return func(w *pipeline.Worker, in *eval.Batch, next pipeline.Consumer) pipeline.Push {
		column, firsts := in.Column(c), eval.NewBatch(in)
		pass := next(w, firsts)
		var codes seenCodes
		return func() error {
			source, _ := column.Located()
			if source.Dict == nil || source.Dict.Len > mostEntries {
				firsts.Pick(nil)
				return pass()
			}
			if codes.hasAll(source) || len(codes.add(column.Get())) == 0 {
				return nil
			}
			firsts.PickAscending(codes.firsts)
			return pass()
		}
	}
}

// seenCodes has a flag for each entry of a dictionary, and a last one for NULL.
type seenCodes struct {
	dictionary *vector.Vector
	seen       []bool
	count      int
	firsts     []int32
}

// hasAll reports whether no row of v can be new.
func (s *seenCodes) hasAll(v *vector.Vector) bool {
	if v.Dict != s.dictionary {
		s.dictionary, s.seen, s.count = v.Dict, slice.Sized(s.seen, v.Dict.Len+1), 0
		clear(s.seen)
	}
	return s.count == len(s.seen) || s.count == v.Dict.Len && v.Nulls == nil && !s.seen[v.Dict.Len]
}

// add returns the rows of v that have a new code, and keeps them in s.firsts.
func (s *seenCodes) add(v *vector.Vector) []int32 {
	s.firsts = s.firsts[:0]
	seen, forNull := s.seen, int64(v.Dict.Len)
	for row, code := range v.Ints() {
		if v.Nulls != nil {
			code ^= (code ^ forNull) & -vector.Bit(v.Nulls[row])
		}
		if !seen[code] {
			seen[code], s.firsts = true, append(s.firsts, int32(row))
		}
	}
	s.count += len(s.firsts)
	return s.firsts
}
