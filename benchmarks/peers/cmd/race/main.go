// Command race runs TPC-H, TPC-DS, the wide suite or the graph suite on rellab and DuckDB, compares the rows, and prints both times.
// It exits with 1 if a query fails or gives other rows than DuckDB's, and with 2 on any other error.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rellab-db/rellab/benchmarks/peers/oracle"
	"github.com/rellab-db/rellab/benchmarks/peers/race"
	"github.com/rellab-db/rellab/benchmarks/peers/suites"
)

var (
	suite    = flag.String("suite", "tpch", "tpch, tpcds, wide or graph")
	inPlace  = flag.Bool("parquet", false, "query the Parquet files, without loading them")
	scale    = flag.Float64("sf", 1, "scale factor")
	cache    = flag.String("cache", suites.DefaultCache(), "folder for the generated data")
	runs     = flag.Uint("runs", 5, "timed runs of each query, after one that warms up")
	threads  = flag.Int("threads", runtime.GOMAXPROCS(0), "threads of each engine")
	timeout  = flag.Duration("timeout", time.Minute, "limit for one run of a query")
	profile  = flag.String("cpuprofile", "", "write a CPU profile of the queries to this `file`")
	explain  = flag.Bool("explain", false, "print rellab's EXPLAIN ANALYZE of each query")
	variants = flag.Int("variants", 0, "run this many variants of each TPC-H query in its place")
	seed     = flag.Uint64("seed", 1, "seed of the variants")
	engine   = flag.String("engine", "phases", "rellab's engine: phases or memo")
	only     []int

	errFailed = errors.New("some queries failed")
)

func main() {
	flag.Func("only", "run only these query `numbers`, such as 1,5", func(list string) error {
		for text := range strings.SplitSeq(list, ",") {
			number, err := strconv.Atoi(text)
			if err != nil {
				return err
			}
			only = append(only, number)
		}
		return nil
	})
	flag.Parse()
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "race:", err)
		if errors.Is(err, errFailed) {
			os.Exit(1)
		}
		os.Exit(2)
	}
}

func run(ctx context.Context) (err error) {
	if *variants > 0 && suites.Suite(*suite) != suites.H {
		return errors.New("-variants needs -suite tpch")
	}
	folder, err := suites.Suite(*suite).Generate(ctx, *cache, *scale)
	if err != nil {
		return err
	}
	track, err := race.Open(ctx, folder, *threads, *inPlace)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, track.Close()) }()
	if err := track.UseEngine(ctx, *engine); err != nil {
		return err
	}
	fmt.Printf("%s, scale factor %g, %d threads; loaded by rellab in %.1f s, by DuckDB in %.1f s\n",
		*suite, *scale, *threads, track.RellabLoad.Seconds(), track.DuckLoad.Seconds())
	queries, err := chooseQueries(ctx, track)
	if err != nil {
		return err
	}
	runtime.GC()
	if *profile != "" {
		file, createErr := os.Create(*profile)
		if createErr != nil {
			return createErr
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	return report(ctx, track, queries)
}

func chooseQueries(ctx context.Context, track *race.Track) ([]suites.Query, error) {
	queries, err := suites.Suite(*suite).Queries(ctx, track.Duck)
	if err != nil {
		return nil, err
	}
	for _, number := range only {
		if number < 1 || number > len(queries) {
			return nil, fmt.Errorf("%s has no query %d", *suite, number)
		}
	}
	queries = slices.DeleteFunc(queries, func(q suites.Query) bool { return only != nil && !slices.Contains(only, q.Number) })
	if *variants > 0 {
		return suites.Variants(ctx, track.Duck, queries, *scale, *variants, *seed)
	}
	return queries, nil
}

func report(ctx context.Context, track *race.Track, queries []suites.Query) error {
	fmt.Printf("%-6s %8s %10s %10s %7s\n", "query", "rows", "rellab ms", "DuckDB ms", "speed")
	var right int
	var rellabLogs, duckLogs float64
	for _, query := range queries {
		timing, err := track.Run(ctx, query.SQL, int(*runs), *timeout)
		if err != nil {
			fmt.Printf("%-6s FAILED: %v\n", query.Name(), err)
			if query.Variant > 0 {
				fmt.Println(query.SQL)
			}
		} else {
			rellab, duck := 1000*timing.Rellab.Seconds(), 1000*timing.Duck.Seconds()
			fmt.Printf("%-6s %8d %10.1f %10.1f %6.2fx\n", query.Name(), timing.Rows, rellab, duck, timing.Speed())
			right++
			rellabLogs += math.Log(rellab)
			duckLogs += math.Log(duck)
		}
		if *explain {
			printPlan(ctx, track, query)
		}
	}
	if right > 0 {
		rellab, duck := math.Exp(rellabLogs/float64(right)), math.Exp(duckLogs/float64(right))
		fmt.Printf("%-15s %10.1f %10.1f %6.2fx\n", "geometric mean", rellab, duck, duck/rellab)
	}
	fmt.Printf("%d of %d queries give DuckDB's rows\n", right, len(queries))
	if right < len(queries) {
		return errFailed
	}
	return nil
}

func printPlan(ctx context.Context, track *race.Track, query suites.Query) {
	ctx, cancel := context.WithTimeout(ctx, *timeout)
	defer cancel()
	plan, err := oracle.Fetch(ctx, track.Rellab, "EXPLAIN ANALYZE "+query.SQL)
	if err != nil {
		fmt.Println("EXPLAIN ANALYZE:", err)
	}
	for _, line := range plan.Rows {
		fmt.Println(line...)
	}
}
