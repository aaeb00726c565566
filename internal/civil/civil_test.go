package civil

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestCalendarAgreesWithPackageTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		date := random.Int64N(200_000_000) - 100_000_000
		wantYear, wantMonth, wantDay := time.Unix(date*86400, 0).UTC().Date()
		year, month, day := Fields(date)
		if year != int64(wantYear) || month != int64(wantMonth) || day != int64(wantDay) || DateOf(year, month, day) != date {
			t.Fatalf("day %d is %d-%d-%d, want %d-%d-%d", date, year, month, day, wantYear, wantMonth, wantDay)
		}
	}
}

func TestParseMoment(t *testing.T) {
	for _, c := range []struct {
		text      string
		digits    int
		want      string // in UTC, or empty if the text is refused
		irregular bool
	}{
		{"2024-02-29", 6, "2024-02-29T00:00:00Z", false},
		{"2024-02-29T23:59:59.25-09:30", 6, "2024-03-01T09:29:59.25Z", false},
		{"2024-02-29 01:02:03Z", 6, "2024-02-29T01:02:03Z", false},
		{"2024/2/9  1:02 +0100", 6, "2024-02-09T00:02:00Z", true},
		{"2024-02-29 24:00:00 UTC", 6, "2024-03-01T00:00:00Z", true},
		{"2024-02-29 01:02:03.9999995", 6, "2024-02-29T01:02:04Z", true},
		{"2024-02-29 01:02:03.12345678949", 9, "2024-02-29T01:02:03.123456789Z", true},
		{"-0044-03-15", 6, "-0044-03-15T00:00:00Z", true},
		{"2023-02-29", 6, "", false},
		{"2024-02/29", 6, "", false},
		{"24-02-29", 6, "", false},
		{"2024-02-291", 6, "", false},
		{"2024-02-29 24:00:00.000000001", 9, "", false},
		{"2024-02-29 01:60", 6, "", false},
		{"2024-02-29 01:02:03.", 6, "", false},
		{"2024-02-29 01:02:03+16", 6, "", false},
		{"2024-02-29 01:02:03+01:5", 6, "", false},
		{"", 6, "", false},
	} {
		var got string
		m, ok := ParseMoment(c.text, c.digits)
		if ok {
			got = time.UnixMicro(m.Date*MicrosPerDay + m.Micros - m.Offset).Add(time.Duration(m.Nanos)).UTC().Format(time.RFC3339Nano)
		}
		if got != c.want || ok && m.Irregular != c.irregular {
			t.Errorf("%q is %q, irregular: %t", c.text, got, m.Irregular)
		}
	}
}
