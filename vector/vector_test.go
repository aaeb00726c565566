package vector

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"weak"

	"github.com/rellab-db/rellab/internal/selection"
)

var testTypes = []Type{
	Boolean, TinyInt, Integer, BigInt, Decimal(9, 2), Decimal(38, 10), Real, Double, Text, Binary, Date, Timestamp, TimestampTZ, Time, Interval,
	List(Text), Struct(Field{"n", BigInt}, Field{"words", List(Text)}), List(Struct(Field{"x", Double})),
}

func randomWide(random *rand.Rand) Int128 {
	x := new(big.Int).SetUint64(random.Uint64())
	x.Lsh(x, 62).Add(x, big.NewInt(random.Int64N(1<<62))).Rsh(x, random.UintN(127))
	wide, _ := FromBig(x)
	if random.IntN(2) == 0 {
		return wide.Neg()
	}
	return wide
}

func randomValue(random *rand.Rand, t Type) Value {
	switch {
	case random.IntN(5) == 0:
		return NullOf(t)
	case t.IsBytes():
		return Value{Type: t, valid: true, text: []string{"", "a", "a\x00", "é", fmt.Sprint(random.Int())}[random.IntN(5)]}
	case t.IsFloat():
		return FloatValue(t, []float64{0, math.Inf(-1), math.Inf(1), random.NormFloat64(), 1e20}[random.IntN(5)])
	case t == Interval:
		return IntervalValue(Duration{Months: random.Int32N(30) - 15, Days: random.Int32N(60) - 30, Micros: random.Int64N(1e12) - 5e11})
	case t.IsNested():
		fields := t.Fields()
		if t.Kind == KindList {
			fields = slices.Repeat(fields, random.IntN(3))
		}
		var items []Value
		for _, field := range fields {
			items = append(items, randomValue(random, field.Type))
		}
		return NestedValue(t, items...)
	}
	for {
		if x := randomWide(random); x.Fits(t) {
			return WideValue(t, x)
		}
	}
}

func randomValues(random *rand.Rand, t Type, n int) []Value {
	values := make([]Value, n)
	for i := range values {
		values[i] = randomValue(random, t)
	}
	return values
}

func requireValues(t *testing.T, v *Vector, want []Value) {
	t.Helper()
	if v.Len != len(want) {
		t.Fatalf("%s: %d rows, want %d", v.Type, v.Len, len(want))
	}
	for row, value := range want {
		if got := v.Value(row); !got.Identical(value) {
			t.Fatalf("%s: row %d is %v, want %v", v.Type, row, got, value)
		}
	}
}

func TestBuildersKeepValuesOfAnyLayout(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 60 {
		for _, typ := range testTypes {
			b := newBuilder(typ, round%2 == 0)
			var all []Value
			var snapshots []*Vector
			for range 5 {
				values := randomValues(random, typ, random.IntN(6))
				part := FromValues(typ, values...)
				switch random.IntN(3) {
				case 0:
					part = Pack(typ, []*Vector{part}).Vector()
				case 1:
					part.Stable = false
				}
				b.Append(part)
				all, snapshots = append(all, values...), append(snapshots, b.Vector())
			}
			for _, snapshot := range snapshots {
				requireValues(t, snapshot, all[:snapshot.Len])
			}
			rows := slices.Clone(selection.All(len(all)))
			slices.Reverse(rows)
			slices.Reverse(all)
			requireValues(t, b.Vector().Take(rows).Plain(new(Vector)), all)
		}
	}
}

func TestStorageIsNarrow(t *testing.T) {
	numbers, repeated, unique := NewStorageBuilder(BigInt), NewStorageBuilder(Text), NewStorageBuilder(Text)
	var texts []Value
	const n = alwaysEncoded + 100
	for i := range n {
		numbers.AppendValue(IntValue(BigInt, int64(i%300)))
		repeated.AppendValue(TextValue(fmt.Sprint(i % 3)))
		texts = append(texts, TextValue(fmt.Sprint(i)))
		unique.AppendValue(texts[i])
	}
	if v := numbers.Vector(); v.Layout != Int16s || v.Bounds != Between(0, 299) || len(v.Zones) != n/BatchSize {
		t.Errorf("small numbers have layout %d, bounds %v and %d zones", v.Layout, v.Bounds, len(v.Zones))
	}
	if v := repeated.Vector(); v.Layout != Int8s || v.Dict.Len != 3 {
		t.Errorf("three texts have layout %d", v.Layout)
	}
	if unique.Vector().Dict != nil {
		t.Error("unique texts have a dictionary")
	}
	requireValues(t, unique.Vector(), texts)
}

func TestArrowRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, typ := range testTypes {
		values := randomValues(random, typ, 50)
		chunk := &Chunk{Len: 50, Columns: []*Vector{Pack(typ, []*Vector{FromValues(typ, values...)}).Vector()}}
		record, err := chunk.Record(ArrowSchema([]Field{{"c", typ}}))
		if err != nil {
			t.Fatal(err)
		}
		back, err := FromRecord(record.NewSlice(7, 40))
		if err != nil {
			t.Fatal(err)
		}
		requireValues(t, back.Columns[0], values[7:40])
	}
}

func TestKeysOrderAsValuesDo(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, typ := range testTypes {
		values := randomValues(random, typ, 40)
		v := FromValues(typ, values...)
		for i, a := range values {
			for j, b := range values {
				if got := bytes.Compare(v.AppendKey(nil, i), v.AppendKey(nil, j)); got != a.Compare(b) {
					t.Fatalf("%s: the keys of %v and %v compare as %d", typ, a, b, got)
				}
			}
		}
	}
	if FloatKey(math.Copysign(0, -1)) != FloatKey(0) || FloatKey(math.NaN()) <= FloatKey(math.Inf(1)) {
		t.Error("-0 must equal 0, and NaN be above infinity")
	}
}

func TestTextParsesBack(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for _, typ := range testTypes {
		for _, value := range randomValues(random, typ, 200) {
			if got, err := Parse(typ, value.String()); !value.IsNull() && !typ.IsNested() && !got.Identical(value) {
				t.Fatalf("%s %v reads back as %v, %v", typ, value, got, err)
			}
		}
	}
}

func TestParse(t *testing.T) {
	for _, c := range []struct {
		typ        Type
		text, want string
	}{
		{Decimal(5, 2), " -1.005 ", "-1.01"}, {Decimal(5, 2), "1e2", "100.00"}, {Decimal(5, 2), "999.995", ""}, {Decimal(5, 2), ".", ""},
		{Decimal(5, 2), "4e-9", "0.00"}, {TinyInt, "128", ""}, {Integer, "1.5", ""}, {Double, "0x10", ""},
		{Date, "2023-02-29", ""}, {Date, "2024/2/29", "2024-02-29"}, {Date, "03/04/2020", ""},
		{TimestampTZ, "2020-01-01T00:30:00+0100", "2019-12-31 23:30:00+00"}, {Time, "25:00", ""},
		{Interval, "1.5 years 2 weeks ago", "-1 years -6 mons -14 days"}, {Interval, "3 04:05:06.5", "3 days 04:05:06.5"},
		{Interval, "1.5 days", "1 day 12:00:00"}, {Interval, "1 fortnight", ""},
	} {
		if got, ok := TryParse(c.typ, c.text); ok != (c.want != "") || ok && got.String() != c.want {
			t.Errorf("%s %q gives %v, %t; want %q", c.typ, c.text, got, ok, c.want)
		}
	}
}

func TestInt128AgreesWithBig(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for range 5000 {
		x, y := randomWide(random), randomWide(random)
		want := new(big.Int).Mul(x.Big(), y.Big())
		if got, fits := x.Mul(y); fits != (want.BitLen() < 128) || fits && got.Big().Cmp(want) != 0 {
			t.Fatalf("%v * %v gives %v, %t", x.Big(), y.Big(), got.Big(), fits)
		}
		if y.Sign() != 0 {
			quotient, remainder := x.QuoRem(y)
			if q, r := want.QuoRem(x.Big(), y.Big(), new(big.Int)); q.Cmp(quotient.Big()) != 0 || r.Cmp(remainder.Big()) != 0 {
				t.Fatalf("%v / %v gives %v and %v", x.Big(), y.Big(), quotient.Big(), remainder.Big())
			}
		}
	}
}

func TestAPackedDictionaryKeepsNoOldHeap(t *testing.T) {
	var parts []*Vector
	for part := range 20 {
		texts := New(Text, BatchSize)
		for row := range BatchSize {
			texts.SetText(row, fmt.Sprint(part, " ", row))
		}
		parts = append(parts, texts)
	}
	b := NewStorageBuilder(Text)
	b.appendAll(parts)
	old := weak.Make(&b.entries.heap[0])
	b.trim(64)
	runtime.GC()
	if old.Value() != nil || b.Len() != 20*BatchSize {
		t.Errorf("the heap with room to spare is still held, or there are %d rows", b.Len())
	}
}
