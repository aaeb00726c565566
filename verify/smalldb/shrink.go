package smalldb

import (
	"iter"
	"slices"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vector"
)

// Shrink takes rows out of a database, and then makes its values plain, for as long as it shows a fault.
// That is last called with true for the one returned, if it is not d.
func (s *Schema) Shrink(d Database, showsFault func(Database) bool) Database {
	passes := func(d Database) bool { return s.isValid(d) && showsFault(d) }
	for d = s.smallest(d, passes); ; {
		plain := s.plainest(d, passes)
		d = s.smallest(plain, passes)
		if d.Size() == plain.Size() {
			return d
		}
	}
}

func (s *Schema) smallest(d Database, passes func(Database) bool) Database {
	for shrunk := true; shrunk; {
		shrunk = false
		for smaller := range s.smaller(d) {
			shrunk = passes(smaller)
			if shrunk {
				d = smaller
				break
			}
		}
	}
	return d
}

// smaller yields d without one of its rows. Those that referred to it go too, or refer to nothing, or to another row.
func (s *Schema) smaller(d Database) iter.Seq[Database] {
	const mostHeirs = 4
	return func(yield func(Database) bool) {
		for _, t := range slices.Backward(s.tables) {
			for i, row := range d[t.index] {
				fewer := d.clone()
				fewer[t.index] = slices.Delete(fewer[t.index], i, i+1)
				alone := fewer.clone()
				s.dropOrphans(alone)
				if !yield(alone) {
					return
				} else if alone.Size() == fewer.Size() {
					continue
				}
				rest := fewer[t.index]
				for _, heir := range append(slices.Clone(rest[:min(mostHeirs, len(rest))]), nil) {
					if !yield(s.redirected(fewer, t, row, heir)) {
						return
					}
				}
			}
		}
	}
}

// redirected returns d with references to heir in place of those to a row of target. With no heir they are NULL where they may be.
func (s *Schema) redirected(d Database, target *table, row, heir []vector.Value) Database {
	d = d.clone()
	for _, t := range s.tables {
		for _, key := range t.ForeignKeys {
			for i, referrer := range d[t.index] {
				if key.Target != &target.Table || !agree(referrer, key.Columns, row, key.TargetColumns) {
					continue
				}
				for k, column := range key.Columns {
					value := vector.NullOf(t.Columns[column].Type)
					if heir != nil {
						value, _ = converted(heir[key.TargetColumns[k]], value.Type)
					}
					if !value.IsNull() || !t.Columns[column].NotNull {
						d.set(t, i, column, value)
					}
				}
			}
		}
	}
	s.dropOrphans(d)
	return d
}

// isValid reports whether d keeps all constraints.
func (s *Schema) isValid(d Database) bool {
	for _, t := range s.tables {
		for i, row := range d[t.index] {
			dangles := func(key catalog.ForeignKey) bool { return s.dangles(d, row, key) }
			if t.lacksValue(row) || t.takenKey(d[t.index][:i], row) >= 0 || slices.ContainsFunc(t.ForeignKeys, dangles) || t.brokenCheck(row) != nil {
				return false
			}
		}
	}
	return true
}
