// Prints the type errors of the module in the current folder, tests included, as path:line: message.
// Unlike `go build`, it goes on into the packages that import a broken one.
package main

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var files = token.NewFileSet()
var standard = importer.ForCompiler(files, "source", nil)

type module struct {
	name     string
	packages map[string]*types.Package
}

func (m module) Import(path string) (*types.Package, error) {
	if path != m.name && !strings.HasPrefix(path, m.name+"/") {
		if strings.Contains(strings.Split(path, "/")[0], ".") {
			return nil, fmt.Errorf("a library, which is not read")
		}
		return standard.Import(path)
	}
	if m.packages[path] == nil {
		found, _ := build.ImportDir("."+strings.TrimPrefix(path, m.name), 0)
		m.packages[path] = m.check(path, found.Dir, found.GoFiles, false)
	}
	return m.packages[path], nil
}

func (m module) check(path, folder string, names []string, reports bool) *types.Package {
	var parsed []*ast.File
	for _, name := range names {
		file, err := parser.ParseFile(files, filepath.Join(folder, name), nil, 0)
		if err != nil {
			fmt.Println(err)
		}
		parsed = append(parsed, file)
	}
	report := func(err error) {
		if reports {
			problem := err.(types.Error)
			place := files.Position(problem.Pos)
			fmt.Printf("%s:%d: %s\n", place.Filename, place.Line, strings.ReplaceAll(problem.Msg, "\n", " "))
		}
	}
	config := types.Config{Importer: m, Error: report, IgnoreFuncBodies: !reports}
	checked, _ := config.Check(path, files, parsed, nil)
	return checked
}

func main() {
	manifest, err := os.ReadFile("go.mod")
	if err != nil {
		panic(err)
	}
	m := module{string(regexp.MustCompile(`(?m)^module (\S+)`).FindSubmatch(manifest)[1]), map[string]*types.Package{}}
	filepath.WalkDir(".", func(folder string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			return nil
		}
		if folder != "." && regexp.MustCompile(`^([._]|vendor$|testdata$)`).MatchString(entry.Name()) {
			return filepath.SkipDir
		}
		if found, err := build.ImportDir(folder, 0); err == nil {
			path := filepath.Join(m.name, folder)
			m.check(path, folder, append(found.GoFiles, found.TestGoFiles...), true)
			m.check(path+"_test", folder, found.XTestGoFiles, true)
		}
		return nil
	})
}
