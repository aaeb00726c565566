package columns

import (
	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// The rules here are the steps that [PruneColumns] takes all at once.

// PushProjectIntoFilter drops columns before a filter, but for those that it reads.
var PushProjectIntoFilter = engine.Rule{
	Name:  "push-project-into-filter",
	Law:   "π[A](σ[p](R)) = π[A](σ[p](π[A ∪ what p reads](R))), if R is not a table",
	Unmet: "the projection and the condition read every column between them",
	Match: engine.Over(func(p *Project, f *Filter) Rel {
		if len(f.Input.Inputs()) == 0 {
			return engine.Refusal("the selection is straight on a table")
		}
		return WithInputs(p, WithInputs(f, narrowed(f.Input, p.Props().Uses.Union(f.Props().Uses))))
	}),
}

// PushProjectIntoJoin drops columns before a join, but for those that it reads.
var PushProjectIntoJoin = engine.Rule{
	Name:  "push-project-into-join",
	Law:   "π[A](R ⋈[p] S) = π[A](π[B](R) ⋈[p] π[C](S)), where B and C are what A and p read of R and S",
	Unmet: "the projection and the condition read every column between them",
	Match: engine.Over(func(p *Project, j *Join) Rel {
		read := p.Props().Uses.Union(j.Props().Uses).Union(j.Right.Props().Outer)
		return WithInputs(p, WithInputs(j, narrowed(j.Left, read), narrowed(j.Right, read)))
	}),
}

// PushProjectIntoUnion drops columns in each branch.
var PushProjectIntoUnion = engine.Rule{
	Name: "push-project-into-union",
	Law:  "π[A](R ∪ S) = π[A](R) ∪ π[A](S), for UNION ALL; a union that drops repeated rows would drop more",
	Match: engine.Over(func(p *Project, s *SetOp) Rel {
		read := p.Props().Uses
		if s.Kind != Union || !s.All {
			return engine.Refusal("only UNION ALL does not compare whole rows")
		} else if s.Props().Cols.SubsetOf(read) {
			return engine.Refusal("the projection reads every column")
		}
		return WithInputs(p, narrowedUnion(s, read, narrowed))
	}),
}

// narrowed returns r without the columns that are not in read.
func narrowed(r Rel, read ColSet) Rel { return Keep(r, read.Pick(r.Props().Output)) }

// narrowedUnion returns a UNION ALL of only the columns needed, with narrow applied to each branch.
func narrowedUnion(s *SetOp, needed ColSet, narrow func(Rel, ColSet) Rel) Rel {
	branches := make([]Branch, len(s.Branches))
	for b, branch := range s.Branches {
		var columns []*Column
		for i, c := range s.Columns {
			if needed.Has(c.ID) {
				columns = append(columns, branch.Columns[i])
			}
		}
		branches[b] = Branch{Input: narrow(branch.Input, SetOf(columns...)), Columns: columns}
	}
	return NewSetOp(Union, true, needed.Pick(s.Columns), branches...)
}
