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
)

// manifest is the content of run.json.
type manifest struct {
	Setup
	Summary []Summary `json:"summary"`
}

// Write saves results.json, results.csv, subplans.csv and run.json in a folder.
func (r *Run) Write(folder string) error {
	results, resultsErr := json.MarshalIndent(r.Results(), "", " ")
	setup, setupErr := json.MarshalIndent(manifest{r.Setup, r.Summarize()}, "", " ")
	err := errors.Join(resultsErr, setupErr)
	for name, content := range map[string][]byte{
		"results.json": append(results, '\n'), "run.json": append(setup, '\n'), "results.csv": r.resultsCSV(), "subplans.csv": r.subPlansCSV(),
	} {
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
		if !field.Anonymous && field.Type.Kind() != reflect.Slice {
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

// Exact returns all the digits of the number, or nothing if it is missing.
func (n Number) Exact() string {
	if !n.Known() {
		return ""
	}
	return strconv.FormatFloat(float64(n), 'f', -1, 64)
}

func encodeCSV(records [][]string) []byte {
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
