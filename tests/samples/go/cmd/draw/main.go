package main

import (
	"example.test/draw/shapes"
)

var measure = shapes.Total

func main() {
	square, _ := shapes.NewSquare(2)
	stack := new(shapes.Stack[shapes.Shape])
	stack.Push(square)
	done := make(chan shapes.Kind, 1)
	go func() { done <- shapes.Solid }()
	select {
	case kind := <-done:
		println(kind.Label(), stack.Top().Area())
	}
	measure(map[string]shapes.Shape{"one": square})
}
