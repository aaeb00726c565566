package csv

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/rellab-db/rellab/vector"
)

func TestShortNumbersAgreeWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 300_000 {
		scale := random.IntN(18)
		digits := random.Int64N(int64(vector.Pow10(1 + random.IntN(18)).Lo))
		if i%3 == 0 { // Halfway between two doubles.
			digits, scale = (1<<53+2*random.Int64N(1000)+1)*10, 1
		}
		exact := vector.Wide(digits * int64(1-i%2*2))
		text := exact.AppendDecimal(nil, scale)
		var n shortNumber
		ok := n.parse(text)
		want, _ := strconv.ParseFloat(string(text), 64)
		if got, kept := n.float(); !ok || math.Float64bits(got) != math.Float64bits(want) || kept && !spells(text, got, scale) {
			t.Fatalf("%s is read as %v (%v, %v)", text, got, ok, kept)
		}
		exact, _ = exact.Mul(vector.Wide(random.Int64()))
		text = exact.AppendDecimal(nil, scale)
		if got, ok := n.parseDecimal(text, vector.Decimal(38, scale)); !ok || got != exact {
			t.Fatalf("%s is read as %v", text, got)
		}
		text[random.IntN(len(text))] = ":/ x\xfa\xb1"[i%6]
		if _, ok := n.parseDecimal(text, vector.Decimal(38, scale)); ok || n.parse(text) {
			t.Fatalf("%q is read as a number", text)
		}
	}
}

func TestISOMomentsAgreeWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 50_000 {
		text := time.UnixMicro(random.Int64N(1<<52)).UTC().AppendFormat(nil, "2006-01-02 15:04:05.999999")
		text = append(text, []string{"", "Z", "+05", "-09:30", "+00:00"}[random.IntN(5)]...)
		if _, _, ok := parseISOInstant(text); !ok {
			t.Fatalf("%s is refused", text)
		}
		text[random.IntN(len(text))] = byte('0' + random.IntN(11))
		want, _, valid := parseMoment(text, dateLayouts[0])
		if got, _, ok := parseISOInstant(text); ok && (!valid || got != want.UnixMicro()) {
			t.Fatalf("%s is read as %d", text, got)
		}
	}
}

func TestIntegersOfNineteenDigits(t *testing.T) {
	for _, text := range []string{
		"9223372036854775807", "-9223372036854775807", "1000000000000000000",
		"9223372036854775808", "9999999999999999999", "18446744073709551617", "922337203685477580.", "12345678901234567.8",
	} {
		var n shortNumber
		want, err := strconv.ParseInt(text, 10, 64)
		if ok := n.parseInteger([]byte(text)); ok != (err == nil) || ok && n.signed() != want {
			t.Errorf("%s is read as %d, %t", text, n.signed(), ok)
		}
	}
}
