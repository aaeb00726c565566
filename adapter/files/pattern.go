package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func isPattern(path string) bool {
	if !strings.ContainsAny(path, "*?[") {
		return false
	}
	_, err := os.Lstat(path)
	return err != nil
}

// glob is [filepath.Glob] without hidden names, in which the first ** stands for any folders, or none.
func glob(pattern string) ([]string, error) {
	above, below, deep := strings.Cut("/"+filepath.ToSlash(pattern), "/**/")
	if !deep {
		return globVisible(pattern)
	}
	roots, err := globVisible(filepath.Clean(strings.TrimPrefix(above+"/.", "/")))
	if err != nil {
		return nil, err
	}
	var matches []string
	depth := strings.Count(below, "/") + 1
	for _, root := range roots {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			continue
		}
		err := walk(root, func(name string) error {
			parts := strings.Split(name, "/")
			matched, err := filepath.Match(filepath.FromSlash(below), filepath.Join(parts[max(len(parts)-depth, 0):]...))
			if matched {
				matches = append(matches, filepath.Join(root, name))
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return matches, nil
}

// globVisible is [filepath.Glob], in which a hidden name matches only a part of the pattern that begins as it does.
func globVisible(pattern string) ([]string, error) {
	matches, err := filepath.Glob(pattern)
	return slices.DeleteFunc(matches, func(match string) bool {
		match = filepath.Clean(match)
		for rest := filepath.Clean(pattern); rest != filepath.Dir(rest); rest, match = filepath.Dir(rest), filepath.Dir(match) {
			if isHidden(match) && !isHidden(rest) {
				return true
			}
		}
		return false
	}), err
}

// walk calls visit with the path, from root, of each file below it that is not hidden.
// It follows a link to a folder only if that is named as a partition.
func walk(root string, visit func(name string) error) error {
	return fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && isHidden(name):
			return fs.SkipDir
		case entry.IsDir() || isHidden(name):
			return nil
		}
		if path := filepath.Join(root, name); entry.Type() == fs.ModeSymlink && strings.Contains(entry.Name(), "=") {
			if info, err := os.Stat(path); err != nil {
				return err
			} else if info.IsDir() {
				return walk(path, func(below string) error { return visit(name + "/" + below) })
			}
		}
		return visit(name)
	})
}
