package rellab_test

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/vecexec"
)

// TestQueriesUnderResourceLimits runs itself in a process that has little room left, where an allocation too many is fatal.
func TestQueriesUnderResourceLimits(t *testing.T) {
	const variable, room = "RELLAB_TEST_RESOURCE", 640 << 20
	// Each resource has the field of /proc/self/statm that says how much of it is taken.
	fields := map[int]int{syscall.RLIMIT_AS: 0, syscall.RLIMIT_DATA: 5}
	resource, err := strconv.Atoi(os.Getenv(variable))
	if err != nil {
		for resource := range fields {
			child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
			child.Env = append(os.Environ(), variable+"="+strconv.Itoa(resource), "GOMAXPROCS=2", "MALLOC_ARENA_MAX=1")
			if output, err := child.CombinedOutput(); err != nil {
				t.Errorf("resource %d: %v\n%.2000s", resource, err, output)
			}
		}
		return
	}
	runtime.GC()
	pages := check(strconv.Atoi(strings.Fields(string(check(os.ReadFile("/proc/self/statm"))))[fields[resource]]))
	most := uint64(pages*os.Getpagesize() + room)
	must(t, syscall.Setrlimit(resource, &syscall.Rlimit{Cur: most, Max: most}))

	t.Chdir(t.TempDir())
	db := check(rellab.Open("?files=any"))
	expectRows(t, db, `COPY (SELECT repeat('x', 200000) || i AS s FROM range(1500) r(i)) TO 'long.parquet';
		SELECT sum(length(s)) FROM 'long.parquet'`, "300004890")
	for _, setting := range []string{"RESET memory_limit", "SET memory_limit = '500MB'"} {
		check(db.Exec(ctx, setting))
		for _, statement := range []string{
			"SELECT string_agg(repeat('x', 100) || i, ',') FROM range(100000000) r(i)",
			"SELECT array_agg(i) FROM range(1000000000) r(i)",
			"SELECT repeat('x', 260000000) || 'y'",
			"CREATE TABLE big AS SELECT repeat('x', 100) || i FROM range(100000000) r(i)",
		} {
			_, err := db.Exec(ctx, statement)
			if _, ok := errors.AsType[*vecexec.MemoryError](err); !ok {
				t.Errorf("%s; %s: %v", setting, statement, err)
			}
		}
		expectRows(t, db, "SELECT length(string_agg(lpad(i::text, 99), ',')) FROM range(500000) r(i)", "49999999")
	}
	check(db.Exec(ctx, "SET memory_limit = '100MB'; CREATE TABLE t AS SELECT i FROM range(200000) r(i)"))
	expectRows(t, db, "SELECT count(*) FROM t WHERE "+numbered(15_000, " AND ", "i <> 3 * @"), "185000")
}
