package results

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"github.com/rellab-db/rellab/internal/output"
)

// manifest is the content of run.json.
type manifest struct {
	Setup
	Summary []Summary `json:"summary"`
	// StatisticsAfterInserts are those of [Run.AfterInserts].
	StatisticsAfterInserts []Statistics `json:"statistics_after_inserts,omitempty"`
}

// Write saves results.json, results.csv, subplans.csv and run.json in a folder. Where the run has them, it adds the times on
// each system as systems.csv, and the estimates after inserts as subplans-after-inserts.csv.
func (r *Run) Write(folder string) error {
	files, about := map[string][]byte{"results.csv": r.resultsCSV(), "subplans.csv": r.subPlansCSV()}, manifest{Setup: r.Setup, Summary: r.Summarize()}
	if len(r.Setup.RunOn) > 0 {
		files["systems.csv"] = r.systemsCSV()
	}
	if r.AfterInserts != nil {
		files["subplans-after-inserts.csv"], about.StatisticsAfterInserts = r.AfterInserts.subPlansCSV(), r.AfterInserts.Setup.Statistics
	}
	results, resultsErr := json.MarshalIndent(r.Results(), "", " ")
	setup, setupErr := json.MarshalIndent(about, "", " ")
	files["results.json"], files["run.json"] = append(results, '\n'), append(setup, '\n')
	err := errors.Join(resultsErr, setupErr)
	for name, content := range files {
		if err == nil {
			err = WriteFile(filepath.Join(folder, name), content)
		}
	}
	return err
}

// WriteFile replaces a file only once all of it is written.
func WriteFile(path string, content []byte) error {
	if err := os.WriteFile(path+".part", content, 0o666); err != nil { //nolint:gosec // The user's umask decides who may read it.
		return err
	}
	return os.Rename(path+".part", path)
}

func (r *Run) resultsCSV() []byte {
	var names []string
	var fields [][]int
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Result]()) {
		if !field.Anonymous && field.Type.Kind() != reflect.Slice && field.Type.Kind() != reflect.Map {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			names = append(names, name)
			fields = append(fields, field.Index)
		}
	}
	records := [][]string{names}
	for _, result := range r.Results() {
		record := make([]string, len(fields))
		for i, index := range fields {
			value := reflect.ValueOf(result).FieldByIndex(index).Interface()
			record[i] = fmt.Sprint(value)
			if reflect.TypeOf(value) == reflect.TypeFor[Number]() {
				record[i] = value.(Number).Exact()
			}
		}
		records = append(records, record)
	}
	return encodeCSV(records)
}

func (r *Run) subPlansCSV() []byte {
	records := [][]string{append([]string{"query", "tables", "joins", "true_rows"}, r.Setup.Estimators...)}
	for _, q := range r.Queries {
		for _, s := range q.SubPlans {
			record := []string{q.Name, s.Tables, strconv.Itoa(s.Joins), Number(s.Rows).Exact()}
			for _, estimate := range s.Estimates {
				record = append(record, estimate.Exact())
			}
			records = append(records, record)
		}
	}
	return encodeCSV(records)
}

func (r *Run) systemsCSV() []byte {
	records := [][]string{{"query", "estimator", "enumerator", "cost_model", "rules", "system", "plan_ms", "exec_ms", "slowdown", "other_order", "status", "error"}}
	for _, result := range r.Results() {
		for _, t := range result.Timings() {
			records = append(records, []string{
				result.Query, result.Estimator, result.Enumerator, result.CostModel, result.Rules,
				t.System, t.PlanMS.Exact(), t.ExecMS.Exact(), t.Slowdown.Exact(), strconv.FormatBool(t.OtherOrder), string(t.Status), t.Error,
			})
		}
	}
	return encodeCSV(records)
}

// Exact returns all the digits of the number, or nothing if it is missing.
func (n Number) Exact() string {
	if !n.Known() {
		return ""
	}
	return strconv.FormatFloat(float64(n), 'f', -1, 64)
}

func encodeCSV(records [][]string) []byte {
	for _, record := range records {
		output.AsText(record...)
	}
	var content bytes.Buffer
	_ = csv.NewWriter(&content).WriteAll(records) // A buffer takes any bytes.
	return content.Bytes()
}

// Read returns the setup and the results of a saved run. path is its folder, or its results.json.
// The setup is left empty if there is no run.json beside that file.
func Read(path string) (setup Setup, results []Result, err error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "results.json")
	}
	if err := readJSON(path, &results); err != nil {
		return setup, nil, err
	}
	if err := readJSON(filepath.Join(filepath.Dir(path), "run.json"), &setup); !errors.Is(err, os.ErrNotExist) {
		return setup, results, err
	}
	return setup, results, nil
}

func readJSON[T any](path string, into *T) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(content, into); err != nil {
		return fmt.Errorf("%s was not written by rellab bench: %w", path, err)
	}
	return nil
}
