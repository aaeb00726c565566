package prove_test

import (
	"testing"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/testing/testdb"
	"github.com/rellab-db/rellab/verify/internal/prove"
)

// Each pair that must not be proved differs from the one before it only in what makes the proof valid.
func TestEquivalent(t *testing.T) {
	db := testdb.Open(t, "CREATE TABLE r (id INTEGER PRIMARY KEY, a INTEGER); CREATE TABLE s (b INTEGER)")
	for _, c := range []struct {
		a, b   string
		proved bool
	}{
		{"SELECT id FROM r WHERE id = id", "SELECT id FROM r", true},
		{"SELECT id FROM r WHERE a = a", "SELECT id FROM r", false},
		{"SELECT DISTINCT id FROM r", "SELECT id FROM r", true},
		{"SELECT DISTINCT a FROM r", "SELECT a FROM r", false},
		{"SELECT b FROM s WHERE b IN (SELECT id FROM r)", "SELECT b FROM s JOIN r ON b = id", true},
		{"SELECT b FROM s WHERE b IN (SELECT a FROM r)", "SELECT b FROM s JOIN r ON b = a", false},
		{"SELECT a FROM r LEFT JOIN s ON a = b WHERE b > 0", "SELECT a FROM r JOIN s ON a = b WHERE a >= 1", true},
		{"SELECT a FROM r LEFT JOIN s ON a = b WHERE a > 0", "SELECT a FROM r JOIN s ON a = b WHERE a >= 1", false},
		{"SELECT a FROM r WHERE NOT a < 1 ORDER BY a", "SELECT a FROM r WHERE a >= 1 ORDER BY a", true},
		{"SELECT a FROM r WHERE NOT a < 1 ORDER BY a", "SELECT a FROM r WHERE a >= 1 ORDER BY a DESC", false},
	} {
		if got := prove.Equivalent(t.Context(), [2]algebra.Rel{testdb.Plan(t, db, c.a), testdb.Plan(t, db, c.b)}); got != c.proved {
			t.Errorf("%s\n%s\nare proved equivalent: %t", c.a, c.b, got)
		}
	}
}
