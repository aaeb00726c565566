// Package number has the mathematical functions.
package number

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/function/internal/library"
	"github.com/rellab-db/rellab/function/native"
	"github.com/rellab-db/rellab/vector"
)

// Add adds the functions to a registry.
func Add(r *function.Registry) {
	s := library.Scalars{Family: &r.Scalars, Topic: "Numbers"}
	addRounding(s)
	addBits(s)
	s.Generic("mod", "(number, number) → number", "The same as %.", 2, 2, func(args []function.Arg) (*function.Scalar, error) {
		return r.Scalars.Resolve("%", args)
	})
	s.Generic("div", "(bigint, bigint) → bigint", "The quotient, truncated.", 2, 2, func([]function.Arg) (*function.Scalar, error) {
		return function.Arithmetic(function.OpDivide, vector.BigInt, vector.BigInt)
	})
	s.Generic("div", "(number, number, digits) → decimal", "The quotient of integers or decimals, rounded half away from zero to so many digits after the point.", 3, 3, bindQuotient)
	s.Add("power pow ^", "The first to the power of the second.", library.Failing(native.Checked2("", power)))
	s.Add("sqrt", "The square root.", partial("sqrt", math.Sqrt))
	s.Add("cbrt", "The cube root.", native.Func1("", math.Cbrt))
	s.Add("exp", "e to a power.", partial("exp", math.Exp))
	s.Add("ln", "The natural logarithm.", partial("ln", math.Log))
	s.Add("log log10", "The logarithm to base 10.", partial("log", log10))
	s.Add("log", "The logarithm of the second to the base of the first.", library.Failing(native.Checked2("", logarithm)))
	s.Add("log2", "The logarithm to base 2.", partial("log2", math.Log2))
	s.Add("pi", "π.", constant(math.Pi))
	s.Add("degrees", "Radians as degrees.", native.Func1("", func(x float64) float64 { return x / (math.Pi / 180) }))
	s.Add("radians", "Degrees as radians.", native.Func1("", func(x float64) float64 { return x * (math.Pi / 180) }))
	for _, f := range []struct {
		name, doc string
		compute   func(float64) float64
	}{
		{"sin", "sine", math.Sin}, {"cos", "cosine", math.Cos}, {"tan", "tangent", math.Tan},
		{"cot", "cotangent", func(x float64) float64 { return 1 / math.Tan(x) }},
		{"asin", "inverse sine", math.Asin}, {"acos", "inverse cosine", math.Acos}, {"atan", "inverse tangent", math.Atan},
		{"sinh", "hyperbolic sine", math.Sinh}, {"cosh", "hyperbolic cosine", math.Cosh}, {"tanh", "hyperbolic tangent", math.Tanh},
	} {
		s.Add(f.name, "The "+f.doc+".", partial(f.name, f.compute))
	}
	s.Add("atan2", "The angle of the point (second, first).", native.Func2("", math.Atan2))
	s.Add("gcd", "The greatest common divisor.", library.Having(function.MayOverflow, native.Checked2("", gcd)))
	s.Add("lcm", "The least common multiple.", library.Having(function.MayOverflow, native.Checked2("", lcm)))
	s.Add("factorial", "1 × 2 × … × n.", library.ByValue(function.Strict|function.MayFail, factorial, vector.Decimal(vector.MaxPrecision, 0), vector.BigInt))
	s.Add("width_bucket", "The bucket of a value, among so many of equal width between two bounds.", library.Failing(native.Checked4("", widthBucket)))
	s.Add("isnan", "Whether it is NaN.", native.Func1("", math.IsNaN))
	s.Add("isfinite", "Whether it is neither infinite nor NaN.", native.Func1("", isFinite))
	s.Add("random", "A random number from 0 up to 1.", native.Func0("", rand.Float64))
}

func constant(x float64) *function.Scalar {
	f := native.Func0("", func() float64 { return x })
	f.Traits &^= function.Volatile
	return f
}

func isFinite(x float64) bool { return -math.MaxFloat64 <= x && x <= math.MaxFloat64 }

// partial returns a function that fails where a finite argument has no finite result, or an infinite one has none at all.
func partial(name string, f func(float64) float64) *function.Scalar {
	return library.Kernel(function.Strict|function.Costly|function.MayFail, func(out *vector.Vector, args []*vector.Vector, n int) error {
		function.Start(out, args, n)
		results := out.Floats()
		for row, x := range args[0].Floats() {
			results[row] = f(x)
			if !isFinite(results[row]) && (isFinite(x) || math.IsNaN(results[row]) && !math.IsNaN(x)) && !out.IsNull(row) {
				return fmt.Errorf("%s(%g) is undefined or out of range", name, x)
			}
		}
		return nil
	}, vector.Double, vector.Double)
}

// log10 is exact for powers of ten, which math.Log10 is not.
func log10(x float64) float64 {
	y := math.Log10(x)
	if whole := math.Round(y); math.Abs(whole) < 309 && math.Pow10(int(whole)) == x {
		return whole
	}
	return y
}

func power(x, y float64) (float64, error) {
	if result := math.Pow(x, y); isFinite(result) || !isFinite(x) || !isFinite(y) {
		return result, nil
	}
	return 0, fmt.Errorf("power(%g, %g) is undefined or out of range", x, y)
}

func logarithm(base, x float64) (float64, error) {
	if base <= 0 || base == 1 || x <= 0 {
		return 0, fmt.Errorf("log(%g, %g) is undefined", base, x)
	}
	y := math.Log(x) / math.Log(base)
	if whole := math.Round(y); math.Pow(base, whole) == x {
		return whole, nil
	}
	return y, nil
}

func gcd(a, b int64) (int64, error) {
	for b != 0 {
		a, b = b, a%b
	}
	return narrow("a divisor", vector.Wide(a).Abs())
}

func lcm(a, b int64) (int64, error) {
	divisor, err := gcd(a, b)
	if divisor == 0 || err != nil {
		return 0, err
	}
	multiple, _ := vector.Wide(a / divisor).Mul(vector.Wide(b))
	return narrow("a multiple", multiple.Abs())
}

func factorial(args []vector.Value) (vector.Value, error) {
	const most = 33 // 34! has 39 digits
	product := vector.Wide(1)
	if n := args[0].Int(); n < 0 || n > most {
		return vector.Value{}, fmt.Errorf("factorial(%d) is undefined or out of range", n)
	}
	for factor := range args[0].Int() {
		product, _ = product.Mul(vector.Wide(factor + 1))
	}
	return vector.WideValue(vector.Decimal(vector.MaxPrecision, 0), product), nil
}

func narrow(what string, x vector.Int128) (int64, error) {
	if small, fits := x.Int64(); fits {
		return small, nil
	}
	return 0, function.Overflow(what, vector.BigInt)
}

func widthBucket(x, low, high float64, count int64) (int64, error) {
	if count <= 0 || count > math.MaxInt32 || low == high || !isFinite(high-low) || math.IsNaN(x) {
		return 0, errors.New("width_bucket needs a number, two different finite bounds and a positive count")
	}
	return int64(min(max(math.Floor(float64(count)*(x-low)/(high-low)), -1), float64(count))) + 1, nil
}

func addBits(s library.Scalars) {
	s.Add("&", "Bitwise AND.", native.Func2("", func(a, b int64) int64 { return a & b }))
	s.Add("|", "Bitwise OR.", native.Func2("", func(a, b int64) int64 { return a | b }))
	s.Add("# xor", "Bitwise exclusive OR.", native.Func2("", func(a, b int64) int64 { return a ^ b }))
	s.Add("~", "Bitwise NOT.", native.Func1("", func(a int64) int64 { return ^a }))
	s.Add("<<", "Shifts bits to the left.", native.Func2("", func(a, n int64) int64 { return a << uint64(n) }))
	s.Add(">>", "Shifts bits to the right, keeping the sign.", native.Func2("", func(a, n int64) int64 { return a >> uint64(n) }))
}
