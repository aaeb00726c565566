package store

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/titanous/json5"

	"github.com/rellab-db/rellab/adapter/database"
	"github.com/rellab-db/rellab/adapter/files"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/position"
)

// Model is Apache Calcite's description of some schemas, usually in a model.json.
type Model struct {
	Version       json5.RawMessage
	DefaultSchema string
	Schemas       []modelSchema
	path          string
}

type modelSchema struct {
	Name, Type, Factory string
	Operand             modelOperand
	Tables              []modelTable
	jdbc
	Functions []json5.RawMessage
}

type jdbc struct{ JdbcURL, JdbcUser, JdbcPassword, JdbcSchema string }

type modelOperand struct {
	Directory, File, Separator string
	jdbc
}

type modelTable struct {
	Name, Type, Factory string
	Operand             modelOperand
	SQL                 modelLines
	Path                []string
}

// modelLines is a text, or a list of its lines.
type modelLines string

func (l *modelLines) UnmarshalJSON(data []byte) error {
	var lines []string
	if json5.Unmarshal(data, &lines) != nil {
		return json5.Unmarshal(data, (*string)(l))
	}
	*l = modelLines(strings.Join(lines, "\n"))
	return nil
}

// ParseModel reads the text of the model at a path. As in Calcite it may have comments, bare keys and single quotes.
func ParseModel(path, text string) (*Model, error) {
	model := &Model{path: path}
	err := json5.Unmarshal([]byte(text), model)
	if syntax, ok := errors.AsType[*json5.SyntaxError](err); ok {
		return nil, position.File{Name: path, Text: text}.Errorf(position.Span{Start: int(syntax.Offset) - 1}, "%v", err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if model.Schemas == nil {
		return nil, fmt.Errorf("%s: a model needs a list of schemas", path)
	}
	return model, nil
}

// OpenModel adds the schemas of a model. It must come before any statement.
func (s *Store) OpenModel(ctx context.Context, model *Model) error {
	for i, described := range model.Schemas {
		if described.Name == "" {
			return fmt.Errorf("%s: schema number %d has no name", model.path, i+1)
		}
		schema, err := s.modelSchema(ctx, model, described)
		if err == nil {
			err = s.addSchema(described.Name, schema)
		}
		if err != nil {
			return fmt.Errorf("%s: schema %s: %w", model.path, described.Name, err)
		}
	}
	if model.DefaultSchema == "" {
		return nil
	}
	found, err := s.Builder.Find("schema", catalog.Name{Text: model.DefaultSchema})
	if err != nil || found.Schema == nil {
		return fmt.Errorf("%s: the defaultSchema %q is none of its schemas", model.path, model.DefaultSchema)
	}
	s.root.AlsoSearch(found.Schema)
	return nil
}

func (s *Store) modelSchema(ctx context.Context, model *Model, described modelSchema) (schema *catalog.Schema, err error) {
	var entries []catalog.Entry
	switch kind := strings.ToLower(described.Type); {
	case len(described.Functions) > 0:
		err = errors.New("its functions are Java classes, which rellab cannot call; register Go functions instead")
	case kind == "jdbc":
		schema, err = model.connect(ctx, described.Name, described.jdbc)
	case kind == "custom" && strings.Contains(described.Factory, "JdbcSchema"):
		schema, err = model.connect(ctx, described.Name, described.Operand.jdbc)
	case kind == "custom" && isFactory(described.Factory, "Schema"):
		schema = catalog.NewSchema()
		entries, err = s.modelFiles(model, "directory", described.Operand.Directory, described.Operand)
	case kind == "" || kind == "map":
		schema = catalog.NewSchema()
	default:
		err = fmt.Errorf("the type %q with the factory %q is not supported; there are map, jdbc, and custom with CsvSchemaFactory", described.Type, described.Factory)
	}
	for i := 0; i < len(entries) && err == nil; i++ {
		err = schema.Add(entries[i])
	}
	for i := 0; i < len(described.Tables) && err == nil; i++ {
		var entry catalog.Entry
		if entry, err = s.modelTable(model, described.Name, described.Tables[i]); err != nil {
			return nil, fmt.Errorf("table %s: %w", described.Tables[i].Name, err)
		}
		schema.Remove(entry.Name) // A table that the model names comes before a file of that name.
		err = schema.Add(entry)
	}
	return schema, err
}

// isFactory reports whether a class is the CSV or the file adapter's factory of schemas or of tables.
func isFactory(class, of string) bool {
	return strings.HasSuffix(class, "Csv"+of+"Factory") || strings.HasSuffix(class, "File"+of+"Factory")
}

func (s *Store) modelTable(model *Model, schema string, table modelTable) (catalog.Entry, error) {
	switch kind := strings.ToLower(table.Type); {
	case table.Name == "":
		return catalog.Entry{}, errors.New("it has no name")
	case kind == "view" && table.SQL == "":
		return catalog.Entry{}, errors.New("a view needs its sql")
	case kind == "view" && len(table.Path) > 0:
		return catalog.Entry{Name: table.Name, View: &catalog.View{SQL: string(table.SQL), Path: table.Path}}, nil
	case kind == "view":
		return catalog.Entry{Name: table.Name, View: &catalog.View{SQL: string(table.SQL), Path: []string{schema}}}, nil
	case kind != "" && kind != "custom" && kind != "table" || !isFactory(table.Factory, "Table"):
		return catalog.Entry{}, fmt.Errorf("the type %q with the factory %q is not supported; there are view, and custom with CsvTableFactory", table.Type, table.Factory)
	}
	entries, err := s.modelFiles(model, "file", table.Operand.File, table.Operand)
	if err == nil && len(entries) != 1 {
		err = fmt.Errorf("%s is not one file", table.Operand.File)
	}
	if err != nil {
		return catalog.Entry{}, err
	}
	entries[0].Name = table.Name
	return entries[0], nil
}

// modelFiles opens the path in one of an operand's fields.
func (s *Store) modelFiles(model *Model, field, path string, operand modelOperand) ([]catalog.Entry, error) {
	if path == "" {
		return nil, fmt.Errorf("the operand needs a %s", field)
	}
	var options files.Options
	if operand.Separator != "" {
		if err := options.Set("delimiter", operand.Separator); err != nil {
			return nil, err
		}
	}
	return s.admitted(model.resolve(path), options)
}

func (m *Model) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(m.path), path)
}

func (m *Model) connect(ctx context.Context, name string, j jdbc) (*catalog.Schema, error) {
	text := strings.TrimPrefix(j.JdbcURL, "jdbc:")
	if file, ok := strings.CutPrefix(text, "sqlite:"); ok {
		text = "sqlite:" + m.resolve(file)
	} else if u, err := url.Parse(text); err == nil && j.JdbcUser != "" {
		u.User = url.UserPassword(j.JdbcUser, j.JdbcPassword)
		text = u.String()
	}
	address, known := database.ParseAddress(text, nil)
	if !known {
		return nil, errors.New("the jdbcUrl must have jdbc:postgresql: or jdbc:sqlite: at its start")
	}
	return address.Open(ctx, name, j.JdbcSchema)
}
