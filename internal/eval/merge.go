package eval

import (
	"slices"

	"github.com/rellab-db/rellab/vector"
)

// branchMerger merges the results of the branches of a CASE or COALESCE into one vector. Each result is a patch with
// the values of some rows, and a later patch overwrites an earlier one.
type branchMerger struct {
	batch   *Batch
	out     vector.Vector
	patches []*vector.Vector
	rows    [][]int32
}

func (b *Batch) newBranchMerger(t vector.Type) *branchMerger {
	return &branchMerger{batch: b, out: vector.Vector{Type: t}}
}

func (p *branchMerger) reset() { p.patches, p.rows = p.patches[:0], p.rows[:0] }

// add adds a plain vector with the values of some rows, which are in ascending order. Both must stay valid until
// vector is called.
func (p *branchMerger) add(patch *vector.Vector, rows []int32) {
	p.patches = append(p.patches, patch)
	p.rows = append(p.rows, rows)
}

// evaluate adds the patch that a branch gives for rows, if there are any.
func (p *branchMerger) evaluate(br branch, rows []int32) error {
	if len(rows) == 0 {
		return nil
	}
	values, err := br.at(rows)
	p.add(values, rows)
	return err
}

// vector returns the n rows, each of which some patch has.
func (p *branchMerger) vector(n int) (*vector.Vector, error) {
	out, layout := &p.out, p.out.Type.Layout()
	if len(p.patches) == 1 {
		out.View(p.patches[0], 0, n)
		out.Constant = false
		return out, nil
	}
	if err := p.batch.CheckCopies(p.patches...); err != nil {
		return nil, err
	}
	if out.Type.IsNested() || layout == vector.Intervals ||
		slices.ContainsFunc(p.patches, func(patch *vector.Vector) bool { return patch.Layout != layout }) {
		return p.concatenate(n), nil
	}
	out.Reset(layout, n)
	out.Bounds = p.patches[0].Bounds
	for i, patch := range p.patches {
		rows := p.rows[i]
		if layout == vector.Spans {
			for j, row := range rows {
				out.SetText(int(row), patch.Text(j))
			}
		} else if len(rows) == n {
			copy(out.Ints(), patch.Ints())
		} else {
			words := out.Ints()
			for j, word := range patch.Ints() {
				words[rows[j]] = word
			}
		}
		if i == 0 && len(rows) == n {
			out.AddNulls(patch.Nulls)
		} else if patch.Nulls != nil || out.Nulls != nil {
			nulls := out.EditNulls()
			for j, row := range rows {
				nulls[row] = patch.IsNull(j)
			}
		}
		if out.Bounds.Known && patch.Bounds.Known {
			out.Bounds = out.Bounds.Union(patch.Bounds)
		} else {
			out.Bounds = vector.Bounds{}
		}
	}
	return out, nil
}

// concatenate is the general case of vector, which works for any layout.
func (p *branchMerger) concatenate(n int) *vector.Vector {
	all, places := vector.NewBuilder(p.out.Type), make([]int32, n)
	for i, patch := range p.patches {
		for j, row := range p.rows[i] {
			places[row] = int32(all.Len() + j)
		}
		all.Append(patch)
	}
	p.out.Gather(all.Vector(), places)
	return &p.out
}
