package calibrate

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// nonNegativeLeastSquares returns the x ≥ 0 that brings a·x closest to b, for an a with independent
// columns. It is the active-set method of Lawson and Hanson, "Solving Least Squares Problems".
func nonNegativeLeastSquares(a *mat.Dense, b *mat.VecDense) ([]float64, error) {
	const tolerance = 1e-10
	_, n := a.Dims()
	x := make([]float64, n)
	var free []int
	for range 3 * n {
		var residual, gradient mat.VecDense
		residual.MulVec(a, mat.NewVecDense(n, x))
		residual.SubVec(b, &residual)
		gradient.MulVec(a.T(), &residual)
		for _, j := range free {
			gradient.SetVec(j, 0)
		}
		steepest := floats.MaxIdx(gradient.RawVector().Data)
		if gradient.AtVec(steepest) <= tolerance {
			break
		}
		for free = append(free, steepest); len(free) > 0; {
			target, err := leastSquares(a, b, free)
			if err != nil {
				return nil, err
			}
			// Go toward the target until a variable reaches zero, and fix that one there.
			step, blocked := 1.0, -1
			for i, j := range free {
				if to := target.AtVec(i); to < 0 && x[j]/(x[j]-to) < step {
					step, blocked = x[j]/(x[j]-to), i
				}
			}
			for i, j := range free {
				x[j] = max(0, x[j]+step*(target.AtVec(i)-x[j]))
			}
			if blocked < 0 {
				break
			}
			x[free[blocked]] = 0
			free = slices.Delete(free, blocked, blocked+1)
		}
	}
	return x, nil
}

// leastSquares solves for some columns of a alone.
func leastSquares(a *mat.Dense, b *mat.VecDense, columns []int) (*mat.VecDense, error) {
	part, x := mat.NewDense(b.Len(), len(columns), nil), new(mat.VecDense)
	for i, j := range columns {
		part.SetCol(i, mat.Col(nil, j, a))
	}
	return x, x.SolveVec(part, b)
}
