package benchmarks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/klauspost/cpuid/v2"
	"github.com/pbnjay/memory"
	"github.com/zeebo/xxh3"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/benchmarks/internal/report"
	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/internal/version"
	"github.com/rellab-db/rellab/verify"
	"github.com/rellab-db/rellab/verify/laws"
)

// Run measures a workload on the tables of db. If config has a folder Out, it writes the results and report.html there.
//
// A query that fails, runs out of time or runs out of memory is recorded, and the run goes on. If ctx ends, Run
// returns its error, and a later run with the same configuration and data resumes where this one stopped.
func Run(ctx context.Context, db *rellab.DB, config Config) (_ *results.Run, err error) {
	started := time.Now()
	s, err := open(ctx, db, config)
	if err != nil {
		return nil, err
	}
	if _, err := db.PrepareIn(ctx, rellab.SQL, "inserts", s.Inserts); err != nil {
		return nil, err
	}
	stop, err := s.preparePrograms(ctx)
	defer func() {
		stop()
		err = errors.Join(err, s.stopSystems(ctx))
	}()
	if err != nil {
		return nil, err
	}
	statistics, err := s.openEstimators(ctx)
	if err != nil {
		return nil, err
	}
	run := &results.Run{Setup: s.setup()}
	journal, err := s.openJournal(ctx, run.Setup)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, journal.close(err == nil)) }()
	run.Queries = journal.done
	if len(run.Queries) > 0 {
		run.Setup.Notes = append(run.Setup.Notes, fmt.Sprintf("The run was resumed after %d queries.", len(run.Queries)))
	}
	for _, q := range s.queries[len(run.Queries):] {
		measured := s.measure(ctx, q)
		if err := cmp.Or(s.counter.Cache.Save(), ctx.Err()); err != nil {
			return nil, err
		}
		if err := journal.add(measured); err != nil {
			return nil, err
		}
		run.Queries = append(run.Queries, measured)
		if s.Progress != nil {
			s.Progress(len(run.Queries), len(s.queries), measured)
		}
	}
	if run.Diagram, err = s.diagram(ctx); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		run.Setup.Notes = append(run.Setup.Notes, fmt.Sprintf("There is no plan diagram: %v.", err))
	}
	run.Setup.Notes = append(run.Setup.Notes, notesOn(run)...)
	run.Setup.Statistics = s.withOutsideStatistics(statistics)
	var insertsErr error
	if s.Inserts != "" {
		if run.AfterInserts, err = s.measureAfterInserts(ctx); err != nil {
			insertsErr = fmt.Errorf("the results are written, but the estimates were not measured after the inserts: %w", err)
		}
	}
	run.Setup.Started, run.Setup.Seconds = started, time.Since(started).Seconds()
	return run, errors.Join(insertsErr, write(run, s.Out))
}

func notesOn(run *results.Run) (notes []string) {
	pushed := 0
	for _, q := range run.Queries {
		if slices.ContainsFunc(q.Results, func(r results.Result) bool { return r.Pushed }) {
			pushed++
		}
	}
	if pushed > 0 && run.Setup.Repeats > 0 {
		notes = append(notes, fmt.Sprintf("Queries timed with aggregates pushed below their joins, whose times say little about join order: %d.", pushed))
	}
	if len(run.Setup.RunOn) > 0 {
		notes = append(notes, "The other systems are made to follow each variant's join order, and their EXPLAIN is checked for it. That is not the same as "+
			"injecting the estimates, as Han et al. do: a system still chooses its join methods by its own estimates.")
	}
	return notes
}

func write(run *results.Run, folder string) error {
	if folder == "" {
		return nil
	}
	if err := run.Write(folder); err != nil {
		return err
	}
	return errors.Join(report.Write(run, folder), writeHints(run, filepath.Join(folder, "hints")))
}

func (s *session) setup() results.Setup {
	setup := s.names()
	setup.Seed, setup.Version, setup.Go = s.Seed, build(), runtime.Version()
	setup.Hardware = results.Hardware{
		CPU: cmp.Or(cpuid.CPU.BrandName, "unknown"), Cores: runtime.NumCPU(), MemoryBytes: memory.TotalMemory(), System: runtime.GOOS + "/" + runtime.GOARCH,
	}
	setup.Data = s.Data
	setup.Generated = s.Generated
	setup.Fingerprint = s.data.String()
	setup.Notes = append([]string{}, s.notes...)
	setup.Laws = slice.Join(s.Laws, "\n\n", (*laws.Law).String)
	for _, l := range s.Laws {
		if l.Report.Verdict == verify.Refuted {
			setup.Notes = append(setup.Notes, fmt.Sprintf("The law %s is refuted, so plans may give wrong rows.", l.Name))
		}
	}
	for _, e := range s.Estimators {
		if e.system != "" {
			setup.Systems = append(setup.Systems, fmt.Sprintf("%s; indexes on keys: %s", s.systems[e.system].Description, s.Indexes))
		}
	}
	setup.Aggregates = string(s.Aggregates)
	setup.Warmup = s.Warmup
	setup.Repeats = s.Repeats
	setup.Samples = s.Samples
	setup.Threads = cmp.Or(s.Threads, runtime.GOMAXPROCS(0))
	setup.TimeoutMS = milliseconds(s.Timeout)
	setup.MemoryLimit = s.MemoryLimit
	return setup
}

// build returns the version of rellab's module. A hash
// of the program follows, which tells apart two builds of a researcher's own code too.
func build() string {
	name := version.Module()
	path, _ := os.Executable() // With no path, the read fails.
	program, err := os.ReadFile(path)
	if err != nil {
		return name
	}
	return fmt.Sprintf("%s build %012x", name, xxh3.Hash(program)>>16)
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
