package summary

import (
	"math"

	"github.com/rellab-db/rellab/function/native"
)

// moments holds means and sums of squared deviations, which unlike sums of squares do not cancel.
type moments struct{ n, meanX, meanY, xx, yy, xy float64 }

// sums is moments in a form that takes a value without a division: sums of the distances
// from a point near the means. That point is the first value, and is moved now and then.
type sums struct{ n, originX, originY, x, y, xx, yy, xy, moveAt float64 }

func (s *sums) addPair(y, x float64) {
	if s.n == 0 {
		s.originX, s.originY, s.moveAt = x, y, 64
	} else if s.n >= s.moveAt {
		*s = s.moments().sums()
	}
	dx, dy := x-s.originX, y-s.originY
	s.n, s.x, s.y, s.xx, s.yy, s.xy = s.n+1, s.x+dx, s.y+dy, s.xx+dx*dx, s.yy+dy*dy, s.xy+dx*dy
}

func (s *sums) add(x float64) { s.addPair(0, x) }

func (s *sums) moments() moments {
	dx, dy := s.x/max(s.n, 1), s.y/max(s.n, 1)
	return moments{s.n, s.originX + dx, s.originY + dy, max(s.xx-s.x*dx, 0), max(s.yy-s.y*dy, 0), s.xy - s.x*dy}
}

func (m moments) sums() sums { return sums{m.n, m.meanX, m.meanY, 0, 0, m.xx, m.yy, m.xy, 4 * m.n} }

// merge follows Chan, Golub and LeVeque's parallel algorithm.
func (s *sums) merge(other *sums) {
	m, o := s.moments(), other.moments()
	n, dx, dy := m.n+o.n, o.meanX-m.meanX, o.meanY-m.meanY
	portion := o.n / n
	weight := m.n * portion
	*s = moments{n, m.meanX + portion*dx, m.meanY + portion*dy, m.xx + o.xx + weight*dx*dx, m.yy + o.yy + weight*dy*dy, m.xy + o.xy + weight*dx*dy}.sums()
}

// ratio is NULL if the divisor is zero.
func ratio(dividend, divisor float64) (float64, error) {
	if divisor == 0 {
		return 0, native.ErrNull
	}
	return dividend / divisor, nil
}

func root(x float64, err error) (float64, error) { return math.Sqrt(x), err }

func finish(result func(m *moments) (float64, error)) func(*sums) (float64, error) {
	return func(s *sums) (float64, error) { return result(new(s.moments())) }
}

func addMoments(s section) {
	ofOne := func(names, doc string, result func(m *moments) (float64, error)) {
		s.Add(names, doc, native.Aggregate1("", (*sums).add, (*sums).merge, finish(result)))
	}
	ofTwo := func(names, doc string, result func(m *moments) (float64, error)) {
		s.Add(names, doc, native.Aggregate2("", (*sums).addPair, (*sums).merge, finish(result)))
	}
	ofOne("var_samp variance", "The variance of a sample.", func(m *moments) (float64, error) { return ratio(m.xx, m.n-1) })
	ofOne("var_pop", "The variance of a population.", func(m *moments) (float64, error) { return ratio(m.xx, m.n) })
	ofOne("stddev_samp stddev", "The standard deviation of a sample.", func(m *moments) (float64, error) { return root(ratio(m.xx, m.n-1)) })
	ofOne("stddev_pop", "The standard deviation of a population.", func(m *moments) (float64, error) { return root(ratio(m.xx, m.n)) })
	ofTwo("covar_samp", "The covariance of a sample.", func(m *moments) (float64, error) { return ratio(m.xy, m.n-1) })
	ofTwo("covar_pop", "The covariance of a population.", func(m *moments) (float64, error) { return ratio(m.xy, m.n) })
	ofTwo("corr", "The correlation coefficient.", func(m *moments) (float64, error) { return ratio(m.xy, math.Sqrt(m.xx*m.yy)) })
	ofTwo("regr_slope", "The slope of the least-squares line through the points (y, x).", func(m *moments) (float64, error) { return ratio(m.xy, m.xx) })
	ofTwo("regr_intercept", "The intercept of the least-squares line through the points (y, x).", func(m *moments) (float64, error) {
		slope, err := ratio(m.xy, m.xx)
		return m.meanY - slope*m.meanX, err
	})
	ofTwo("regr_r2", "The square of the correlation coefficient.", func(m *moments) (float64, error) {
		if m.yy == 0 {
			return ratio(m.xx, m.xx)
		}
		return ratio(m.xy*m.xy, m.xx*m.yy)
	})
	ofTwo("regr_avgx", "The mean of x.", func(m *moments) (float64, error) { return m.meanX, nil })
	ofTwo("regr_avgy", "The mean of y.", func(m *moments) (float64, error) { return m.meanY, nil })
	ofTwo("regr_sxx", "The sum of the squared deviations of x.", func(m *moments) (float64, error) { return m.xx, nil })
	ofTwo("regr_syy", "The sum of the squared deviations of y.", func(m *moments) (float64, error) { return m.yy, nil })
	ofTwo("regr_sxy", "The sum of the products of the deviations.", func(m *moments) (float64, error) { return m.xy, nil })
}
