package stats

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/rellab-db/rellab/internal/textfile"
)

// formatVersion is the version of the JSON that [WriteJSON] writes and [ReadJSON] reads.
const formatVersion = 1

type document struct {
	Version int           `json:"version"`
	Tables  []Description `json:"tables"`
}

// WriteJSON writes the descriptions of some tables.
func WriteJSON(w io.Writer, tables []Description) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document{formatVersion, tables})
}

// ReadJSON reads what [WriteJSON] wrote.
func ReadJSON(r io.Reader) ([]Description, error) {
	decoded, err := textfile.Read(r)
	if err != nil {
		return nil, err
	}
	text := []byte(decoded)
	// The version comes first, since another may have other fields.
	var head struct{ Version *int }
	switch err := json.Unmarshal(text, &head); {
	case err != nil:
		return nil, onLine(text, err)
	case head.Version == nil:
		return nil, errors.New(`the statistics have no "version"`)
	case *head.Version != formatVersion:
		return nil, fmt.Errorf("the statistics are of version %d, and only version %d can be read", *head.Version, formatVersion)
	}
	var all document
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&all); err != nil {
		return nil, onLine(text, err)
	}
	return all.Tables, nil
}

// UnmarshalJSON refuses an entry without a value, which would otherwise be read as the empty text.
func (v *ValueShare) UnmarshalJSON(text []byte) error {
	var given struct {
		Value *string
		Share *float64
	}
	if err := json.Unmarshal(text, &given); err != nil || given.Value == nil || given.Share == nil {
		return fmt.Errorf(`the most common value %s needs a text as its "value" and a number as its "share"; the fraction of NULLs is "null_share"`, text)
	}
	*v = ValueShare{*given.Value, *given.Share}
	return nil
}

// onLine adds the line number to a decoding error that has an offset.
func onLine(text []byte, err error) error {
	var offset int64
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = mismatch.Offset
	} else {
		return fmt.Errorf("statistics: %w", err)
	}
	return fmt.Errorf("statistics, line %d: %w", 1+bytes.Count(text[:min(int(offset), len(text))], []byte("\n")), err)
}
