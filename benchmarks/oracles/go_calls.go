// Prints each call that go/types binds in one package: path, line, column, name and right target.
// Usage: go run go_calls.go FOLDER
//
// A conversion, or a call of a local variable, has no row. Columns count from 0, and a target is `path:line`, or `-`
// outside the package.
package main

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
)

func main() {
	listed, err := build.ImportDir(os.Args[1], 0)
	if err != nil {
		panic(err)
	}
	positions := token.NewFileSet()
	var files []*ast.File
	for _, name := range append(listed.GoFiles, listed.TestGoFiles...) {
		file, err := parser.ParseFile(positions, filepath.Join(listed.Dir, name), nil, 0)
		if err != nil {
			panic(err)
		}
		files = append(files, file)
	}
	info := types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: importer.ForCompiler(positions, "source", nil), Error: func(error) {}}
	own, _ := config.Check(listed.Name, positions, files, &info) // goes on without the libraries that are missing

	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			name := calledName(node)
			function, isFunction := info.Uses[name].(*types.Func)
			if !isFunction {
				return true
			}
			at, declared, target := positions.Position(name.Pos()), positions.Position(function.Pos()), "-"
			if function.Pkg() == own {
				target = fmt.Sprintf("%s:%d", filepath.Base(declared.Filename), declared.Line)
			}
			fmt.Printf("%s\t%d\t%d\t%s\t%s\n", filepath.Base(at.Filename), at.Line, at.Column-1, name.Name, target)
			return true
		})
	}
}

func calledName(node ast.Node) *ast.Ident {
	call, isCall := node.(*ast.CallExpr)
	if !isCall {
		return nil
	}
	if member, isMember := call.Fun.(*ast.SelectorExpr); isMember {
		return member.Sel
	}
	name, _ := call.Fun.(*ast.Ident)
	return name
}
