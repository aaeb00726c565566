package site

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"os"

	"github.com/rellab-db/rellab/internal/law"
	"github.com/rellab-db/rellab/internal/lawrule"
	"github.com/rellab-db/rellab/internal/position"
	"github.com/rellab-db/rellab/lab/web"
)

// courseFile is the entry of an archive that has its [Course]. No table is named so, since that of a file ends at its first dot.
const courseFile = ".course"

// OpenArchive unpacks the archive of a site into the working folder, and returns its lab. It is how the engine starts.
// The laws were checked when the site was written, so no time goes into their proofs.
func OpenArchive(ctx context.Context, archive []byte) (*web.Lab, error) {
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return nil, err
	}
	var course Course
	described, err := fs.ReadFile(files, courseFile)
	if err == nil {
		err = json.Unmarshal(described, &course)
	}
	if err == nil {
		err = os.CopyFS(".", files)
	}
	if err != nil {
		return nil, err
	}
	lab, err := course.Open(ctx)
	if err != nil {
		return nil, err
	}
	optimizer := lab.DB.Optimizer()
	for _, path := range course.Laws {
		text, err := readText(path)
		if err != nil {
			return nil, err
		}
		laws, err := law.Parse(position.File{Name: path, Text: text})
		if err != nil {
			return nil, err
		}
		for _, each := range laws {
			optimizer.Extra = append(optimizer.Extra, lawrule.Rule(each))
		}
	}
	return lab, lab.DB.SetOptimizer(optimizer)
}
