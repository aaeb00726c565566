package kernel

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// DataFolder returns the folder in which Jupyter looks for the user's kernels.
func DataFolder() (string, error) {
	if folder := os.Getenv("JUPYTER_DATA_DIR"); folder != "" {
		return folder, nil
	}
	home, err := os.UserHomeDir()
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(home, "Library", "Jupyter"), err
	case "windows":
		folder, err := os.UserConfigDir()
		return filepath.Join(folder, "jupyter"), err
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "jupyter"), err
}

// Install registers the kernel "rellab" in one of Jupyter's data folders, and returns the
// file that it wrote. Jupyter will run command with a connection file after it.
func Install(dataFolder string, command []string) (string, error) {
	spec, err := json.MarshalIndent(object{
		"argv": append(slices.Clone(command), "{connection_file}"), "display_name": "rellab", "language": "sql", "interrupt_mode": "message",
	}, "", "  ")
	if err != nil {
		return "", err
	}
	path := filepath.Join(dataFolder, "kernels", "rellab", "kernel.json")
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, append(spec, '\n'), 0o644)
}
